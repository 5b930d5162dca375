/** Cohen's κ for two raters' labels of the same things. Null where chance alone would make them agree on all. */
export function cohensKappa<Label>(pairs: readonly (readonly [Label, Label])[]): number | null {
  const share = (test: (pair: readonly [Label, Label]) => boolean): number => pairs.filter(test).length / pairs.length;
  const labels = new Set(pairs.flat() as Label[]);
  if (labels.size < 2) return null;
  let chance = 0;
  for (const label of labels) chance += share(([first]) => first === label) * share(([, second]) => second === label);
  return (share(([first, second]) => first === second) - chance) / (1 - chance);
}
