import Papa from "papaparse";
import type { Results } from "./results.js";
import { QUESTION_COLUMNS, tabulate, type Cell } from "./tables.js";

/** What a spreadsheet would run, wide forms included. */
const FORMULA = /^[\t\r]|^\s*[=+\-@＝＋－＠]/;

/** UTF-8 with the byte order mark that Excel needs. */
export function writeCsv(rows: Cell[][]): Uint8Array {
  return Buffer.from(`\ufeff${csvText(rows)}`);
}

/** Text that looks like a formula gets an apostrophe before it. */
export function csvText(rows: Cell[][]): string {
  const csv = Papa.unparse(rows, { quotes: (cell) => typeof cell === "string", escapeFormulae: FORMULA });
  return `${csv}\r\n`;
}

export function resultsCsv({ questions }: Results): Uint8Array {
  return writeCsv(tabulate(QUESTION_COLUMNS, questions));
}
