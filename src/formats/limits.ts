import { FileError } from "../domain/errors.js";

const MEGABYTE = 1024 * 1024;

/** Far above real use. They are there so that a huge or crafted file is refused quickly. */
export const LIMITS = {
  files: 200,
  fileBytes: 256 * MEGABYTE,
  unpackedBytes: 500 * MEGABYTE,
  archiveEntries: 100_000,
  /** Of XML elements. */
  nesting: 100,
  /** Held in memory at once. A backup's questions and attempts are read one by one. */
  xmlElements: 2_000_000,
  rows: 2_000_000,
  columns: 16_384,
  lineBytes: 16 * MEGABYTE,
  /** Rows times columns of a text table. */
  cells: 100_000_000,
  /** An xlsx or ods file is held in memory whole. */
  sheetBytes: 200 * MEGABYTE,
  sheetCells: 5_000_000,
  questions: 100_000,
  /** Of one file of teaching material. */
  pages: 5_000,
  materialCharacters: 5_000_000,
} as const;

const UNITS: Record<keyof typeof LIMITS, string> = {
  files: "files in one import",
  fileBytes: "MB",
  unpackedBytes: "MB once unpacked",
  archiveEntries: "files in one archive",
  nesting: "levels of nesting",
  xmlElements: "XML elements",
  rows: "rows",
  columns: "columns",
  lineBytes: "MB in one line",
  cells: "cells",
  sheetBytes: "MB in an unpacked spreadsheet (CSV may hold more)",
  sheetCells: "cells in a spreadsheet (CSV may hold more)",
  questions: "questions",
  pages: "pages",
  materialCharacters: "characters of text",
};

export function checkLimit(file: string, limit: keyof typeof LIMITS, count: number): void {
  if (count <= LIMITS[limit]) return;
  const most = (limit.endsWith("Bytes") ? LIMITS[limit] / MEGABYTE : LIMITS[limit]).toLocaleString("en");
  throw new FileError(file, null, `this is over the limit of ${most} ${UNITS[limit]}. Export it in smaller parts.`);
}
