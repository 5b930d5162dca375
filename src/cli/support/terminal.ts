import stringWidth from "string-width";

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

/** The library takes about 10 µs a character, which for a large bank is longer than the fit. */
function widthOf(text: string): number {
  return /^[ -~À-ɏ–…]*$/.test(text) ? text.length : stringWidth(text);
}

function cut(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const characters = [...text].slice(0, width);
  while (widthOf(characters.join("")) >= width) characters.pop();
  return `${characters.join("")}…`;
}
