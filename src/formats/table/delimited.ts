import Papa from "papaparse";
import { FileError } from "../../domain/errors.js";
import { checkLimit, LIMITS } from "../limits.js";
import { HEAD_ROWS, isEmpty, type Row, type Table } from "./table.js";

const SAMPLE_CHARACTERS = 1 << 21;

export function delimitedTable(name: string, source: string): Table {
  const text = (source.includes("\r") ? source.replace(/\r\n?/g, "\n") : source).normalize("NFC");
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  const { delimiter } = Papa.parse(belowTitle(sample), {
    preview: 1,
    skipEmptyLines: "greedy",
    delimitersToGuess: ["\t", ";", ",", "|"],
  }).meta;
  const rows = Papa.parse<string[]>(sample, { delimiter, preview: 4 * HEAD_ROWS, fastMode: false }).data;
  if (text.length > sample.length && rows.length > 1) rows.pop();
  const head = rows
    .map((cells, index) => ({ number: index + 1, cells }))
    .filter((row) => !isEmpty(row.cells))
    .slice(0, HEAD_ROWS);

  let rowBound = 0;
  for (let start = 0, end = 0; end >= 0; start = end + 1) {
    end = text.indexOf("\n", start);
    checkLimit(name, "lineBytes", (end < 0 ? text.length : end) - start);
    rowBound++;
  }

  function forEachRow(header: Row | null, visit: (row: Row) => void): void {
    let number = 0;
    let cellCount = 0;
    Papa.parse<string[]>(text, {
      delimiter,
      // Text without quotes is split quickest all at once, where its lines are few enough to hold.
      fastMode: rowBound <= LIMITS.rows && !text.includes('"'),
      step({ data: cells, errors }) {
        checkLimit(name, "rows", ++number);
        checkLimit(name, "columns", cells.length);
        checkLimit(name, "cells", (cellCount += cells.length));
        if (errors.length > 0) {
          throw new FileError(name, `row ${number}`, "a quotation mark is out of place, or the file is cut short.");
        }
        if (number > (header?.number ?? 0) && !isEmpty(cells)) visit({ number, cells });
      },
    });
  }
  return { name, head, rowBound, forEachRow };
}

/** The separator is guessed from how evenly it splits the first rows, and a title is no such row. */
function belowTitle(text: string): string {
  const lines = text.split("\n", 12);
  const separators = lines.map((line) => line.replace(/[^\t;,|]+/g, "").length);
  const first = separators.findIndex((count) => count > Math.max(...separators) / 3);
  return text.slice(lines.slice(0, Math.max(first, 0)).reduce((length, line) => length + line.length + 1, 0));
}
