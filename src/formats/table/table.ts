export interface Row {
  /** As a spreadsheet program shows it, from 1. */
  number: number;
  /** Untrimmed. A row can be shorter or longer than the header. */
  cells: string[];
}

/** Empty rows are left out. */
export interface Table {
  /** The first rows: enough to find a header below a title. */
  head: Row[];
  /** No fewer than there are rows. */
  rowBound: number;
  /** Visits the rows below `header` (every row for null) without holding them all in memory. */
  forEachRow(header: Row | null, visit: (row: Row) => void): void;
}

export const HEAD_ROWS = 40;

export function isEmpty(cells: string[]): boolean {
  return cells.every((cell) => cell.trim() === "");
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
