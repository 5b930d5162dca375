export interface Row {
  /** As a spreadsheet program shows it, from 1. */
  number: number;
  /** Untrimmed. A row can be shorter or longer than the header. */
  cells: string[];
}

/** Empty rows are left out. */
export interface Table {
  /** The file's name, with the sheet's where there are several. */
  name: string;
  /** The first rows: enough to find a header below a title. */
  head: Row[];
  /** No fewer than there are rows. */
  rowBound: number;
  /** Cells whose text the program that wrote the file failed to write. They read as empty. */
  lostCells?: number;
  /** Visits the rows below `header` (every row for null) without holding them all in memory. */
  forEachRow(header: Row | null, visit: (row: Row) => void): void;
}

export const HEAD_ROWS = 100;

export function isEmpty(cells: string[]): boolean {
  return cells.every((cell) => cell.trim() === "");
}

/** Trimmed, and empty where the row is short or the column is absent (-1). */
export function cellAt(row: Row, column: number): string {
  return row.cells[column]?.trim() ?? "";
}

/** The number of cells up to the last that holds anything. */
export function widthOf(row: Row): number {
  return row.cells.findLastIndex((cell) => cell.trim() !== "") + 1;
}

/** The first rows below a header. */
export function sampleBelow(table: Table, header: Row): Row[] {
  return table.head.filter((row) => row.number > header.number);
}

/** What `layoutOf` makes of the first row that it takes for a header. Rows above that are a title. */
export function findHeader<Layout>(table: Table, layoutOf: (header: Row) => Layout | null): Layout | null {
  for (const row of table.head.slice(0, 20)) {
    const layout = layoutOf(row);
    if (layout !== null) return layout;
  }
  return null;
}

/** Whether a row could be a header of short headings. Patterns are tried on no other, as they are slow on long text. */
export function hasShortCells(row: Row): boolean {
  return row.cells.every((cell) => cell.length <= 300);
}

/** "row 4, column C", for a column index from 0. */
export function place(row: Row, column: number): string {
  let letters = "";
  for (let rest = column + 1; rest > 0; rest = Math.floor((rest - 1) / 26)) {
    letters = String.fromCharCode(65 + ((rest - 1) % 26)) + letters;
  }
  return `row ${row.number}, column ${letters}`;
}

/** Equal for "Question ID", "question_id" and "questionId". */
export function headerKey(cell: string): string {
  return cell.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** The column of the first of `keys` that the header has, or -1. */
export function columnOf(header: Row, keys: readonly string[]): number {
  const found = header.cells.map(headerKey);
  return keys.map((key) => found.indexOf(key)).find((column) => column >= 0) ?? -1;
}

/** Whether a cell is empty, or says so as R, pandas, SPSS or a spreadsheet does. */
export function isMissing(cell: string): boolean {
  return cell === "" || /^(NA|#?N\/A|<NA>|NaN|null|\.)?$/i.test(cell.trim());
}
