import { zipSync } from "fflate";
import type { Archive } from "../archive/archive.js";
import { checkLimit } from "../limits.js";

/** Moodle breaks off in mid-tag at a cell that starts with "=", after which the rest of the row would slip left. */
const BROKEN_CELL = /(<table:table-cell [^<>]{0,200}")(?=<)/g;
const ROW_OR_CELL = /<(?:\w+:)?(table-row|table-cell|covered-table-cell)\b([^<>]*)>/g;

/** An ods file as the spreadsheet library can safely read it, and the number of cells that Moodle failed to write. */
export function mendedOds(file: string, archive: Archive): { bytes: Uint8Array; lostCells: number } {
  let lostCells = 0;
  const content = Buffer.from(archive.read("content.xml") ?? [])
    .toString()
    .replace(BROKEN_CELL, (tag) => (lostCells++, `${tag}/>`));
  checkRepeats(file, content);
  const parts = ["mimetype", "META-INF/manifest.xml", "styles.xml"].filter((path) => archive.paths.includes(path));
  const entries = Object.fromEntries(parts.map((path) => [path, archive.read(path)!]));
  // The format lets a file do without styles, but the library does not.
  const mended = { "styles.xml": new Uint8Array(), ...entries, "content.xml": Buffer.from(content) };
  return { bytes: zipSync(mended, { level: 0 }), lostCells };
}

/** A few bytes can ask for a cell to be repeated a billion times. */
function checkRepeats(file: string, content: string): void {
  let [rowRepeats, columns, cells] = [1, 0, 0];
  for (const [, element, attributes] of content.matchAll(ROW_OR_CELL)) {
    const repeats = Number(/number-(?:rows|columns)-repeated=["'](\d+)/.exec(attributes)?.[1] ?? 1);
    if (element === "table-row") {
      [rowRepeats, columns] = [repeats, 0];
      continue;
    }
    columns += repeats;
    if (attributes.endsWith("/") && !attributes.includes("value")) continue;
    checkLimit(file, "columns", columns);
    checkLimit(file, "sheetCells", (cells += repeats * rowRepeats));
  }
}
