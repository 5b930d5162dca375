/** The part that differs among headings made from one template: "1a" and "2" from "Q. 1a" and "Q. 2". */
export function labelsOf(headings: string[]): string[] {
  const [first] = headings;
  const numbered = /^(\P{Nd}*)\p{Nd}/u.exec(first)?.[1] ?? first;
  let prefix = numbered.length;
  while (!headings.every((heading) => heading.startsWith(first.slice(0, prefix)))) prefix--;
  // Some languages put the word after the number.
  const word = headings.length > 1 || prefix === 0 ? (/\P{Nd}*$/u.exec(first)?.[0] ?? "") : "";
  const suffix = headings.every((heading) => heading.endsWith(word)) ? word.length : 0;
  return headings.map((heading, index) => heading.slice(prefix, heading.length - suffix).trim() || String(index + 1));
}
