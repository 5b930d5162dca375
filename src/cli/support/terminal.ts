import { createRequire } from "node:module";

let library: typeof import("string-width") | undefined;

export interface Column<Row> {
  title: string;
  cell(row: Row): string;
  align?: "right";
  /** Longer cells are cut. */
  maxWidth?: number;
}

/** Text from a file must not be able to move the cursor, recolour the terminal or reverse the line. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ");
}

export function formatTable<Row>(rows: Row[], columns: Column<Row>[]): string {
  const lines = [
    columns.map(({ title }) => title),
    ...rows.map((row) => columns.map((column) => cut(printable(column.cell(row)), column.maxWidth ?? Infinity))),
  ];
  const widths = columns.map((_, index) => lines.reduce((most, line) => Math.max(most, widthOf(line[index])), 0));
  const pad = (cell: string, index: number): string => {
    const gap = " ".repeat(widths[index] - widthOf(cell));
    return columns[index].align === "right" ? gap + cell : cell + gap;
  };
  return lines.map((line) => line.map(pad).join("  ").trimEnd()).join("\n");
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** The library is slow to load, and measures a large bank for longer than it takes to fit. */
function widthOf(text: string): number {
  if (/^[ -~À-ɏ–…]*$/.test(text)) return text.length;
  return (library ??= createRequire(import.meta.url)("string-width") as typeof import("string-width")).default(text);
}

function cut(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const characters = [...text].slice(0, width);
  while (widthOf(characters.join("")) >= width) characters.pop();
  return `${characters.join("")}…`;
}
