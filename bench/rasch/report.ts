/** Prints a Markdown table, as the docs hold them. */
export function printTable(title: string, header: string[], rows: (string | number)[][]): void {
  const line = (cells: (string | number)[]): string => `| ${cells.join(" | ")} |`;
  console.log([`\n${title}\n`, line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n"));
}

export const percent = (share: number, digits = 1): string => `${(100 * share).toFixed(digits)}%`;

export const seconds = (value: number): string => (value < 10 ? value.toPrecision(2) : value.toFixed(0));
