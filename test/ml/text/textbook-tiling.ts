/** Greedy String Tiling as Wise (1996) states it, with no care for speed: how many characters of `a` get tiled. */
export function textbookTiling(a: string[], b: string[], minMatch: number): number {
  const markedA = a.map(() => false);
  const markedB = b.map(() => false);
  let tiled = 0;
  let maxMatch: number;
  do {
    maxMatch = minMatch;
    let matches: [number, number][] = [];
    for (let p = 0; p < a.length; p++) {
      for (let t = 0; t < b.length; t++) {
        let j = 0;
        while (p + j < a.length && a[p + j] === b[t + j] && !markedA[p + j] && !markedB[t + j]) j++;
        if (j > maxMatch) [maxMatch, matches] = [j, []];
        if (j === maxMatch) matches.push([p, t]);
      }
    }
    for (const [p, t] of matches) {
      if (markedA.slice(p, p + maxMatch).includes(true) || markedB.slice(t, t + maxMatch).includes(true)) continue;
      markedA.fill(true, p, p + maxMatch);
      markedB.fill(true, t, t + maxMatch);
      tiled += maxMatch;
    }
  } while (maxMatch > minMatch);
  return tiled;
}
