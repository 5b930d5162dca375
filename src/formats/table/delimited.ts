import Papa from "papaparse";
import { FileError } from "../../domain/errors.js";
import { checkLimit } from "../limits.js";
import { HEAD_ROWS, isEmpty, type Row, type Table } from "./table.js";

export function delimitedTable(name: string, text: string): Table {
  const start = Papa.parse<string[]>(text.slice(0, 1 << 22), { preview: 10 * HEAD_ROWS, skipEmptyLines: "greedy" });
  const { delimiter } = start.meta;
  const head = Papa.parse<string[]>(text.slice(0, 1 << 22), { delimiter, preview: 10 * HEAD_ROWS })
    .data.map((cells, index) => ({ number: index + 1, cells }))
    .filter((row) => !isEmpty(row.cells))
    .slice(0, HEAD_ROWS);
  let rowBound = 1;
  const lineEnd = start.meta.linebreak.slice(-1);
  for (let at = text.indexOf(lineEnd); at >= 0; at = text.indexOf(lineEnd, at + 1)) rowBound++;

  function forEachRow(header: Row | null, visit: (row: Row) => void): void {
    let number = 0;
    let cellCount = 0;
    Papa.parse<string[]>(text, {
      delimiter,
      step({ data: cells, errors }) {
        checkLimit(name, "rows", ++number);
        checkLimit(name, "columns", cells.length);
        checkLimit(name, "cells", (cellCount += cells.length));
        if (errors.length > 0) throw new FileError(name, `row ${number}`, "a quotation mark is not closed.");
        if (number > (header?.number ?? 0) && !isEmpty(cells)) visit({ number, cells });
      },
    });
  }
  return { head, rowBound, forEachRow };
}
