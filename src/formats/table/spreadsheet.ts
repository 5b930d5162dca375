import type { CellObject, WorkBook } from "@e965/xlsx";
import type { InputFile } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { openArchive } from "../archive/archive.js";
import { checkLimit, LIMITS } from "../limits.js";
import { HEAD_ROWS, isEmpty, type Row, type Table } from "./table.js";

/** The code of the error #N/A, which people use for a missing value. */
const NOT_AVAILABLE = 0x2a;

/** The sheets of an xlsx or ods file that hold anything. None for another file. */
export async function spreadsheetTables(file: InputFile): Promise<Table[]> {
  const archive = await openArchive(file);
  if (archive === null) return [];
  const ods = Buffer.from(archive.read("mimetype") ?? []).includes("opendocument.spreadsheet");
  if (!ods && !archive.paths.includes("xl/workbook.xml")) return [];
  // The spreadsheet library would unpack a part of any size. The archive refuses one that is larger than it claims.
  let unpacked = 0;
  for (const path of archive.paths) checkLimit(file.name, "sheetBytes", (unpacked += archive.read(path)!.length));
  const { bytes, lostCells } = ods
    ? (await import("./ods.js")).mendedOds(file.name, archive)
    : { ...file, lostCells: 0 };
  const book = await openWorkbook(file.name, bytes, ods);
  const sheets = book.SheetNames.map((sheet) => ({ sheet, rows: rowsOf(file.name, book, sheet) }));
  return sheets
    .filter(({ rows }) => rows.length > 0)
    .map(({ sheet, rows }, _, filled) => ({
      name: filled.length > 1 ? `${file.name} (sheet ${sheet})` : file.name,
      head: rows.slice(0, HEAD_ROWS),
      rowBound: rows.length,
      lostCells,
      forEachRow: (header, visit) => rows.filter((row) => row.number > (header?.number ?? 0)).forEach(visit),
    }));
}

async function openWorkbook(file: string, bytes: Uint8Array, ods: boolean): Promise<WorkBook> {
  const { read } = await import("@e965/xlsx");
  try {
    return read(bytes, {
      dense: true,
      cellDates: true,
      cellHTML: false,
      cellText: false,
      cellNF: true,
      // A formula with no value is a stub, but in ods so is every empty cell up to the sheet's edge.
      sheetStubs: !ods,
      sheetRows: LIMITS.rows + 1,
    });
  } catch {
    throw new FileError(file, null, "the spreadsheet is damaged or has a password. Save it again, or as CSV.");
  }
}

function rowsOf(file: string, book: WorkBook, sheet: string): Row[] {
  const rows: Row[] = [];
  let cellCount = 0;
  book.Sheets[sheet]?.["!data"]?.forEach((cells, index) => {
    const width = cells.findLastIndex((cell) => textOf(cell) !== "") + 1;
    if (width === 0) return;
    checkLimit(file, "rows", index + 1);
    checkLimit(file, "sheetCells", (cellCount += width));
    const row = { number: index + 1, cells: Array.from(cells.slice(0, width), textOf) };
    if (!isEmpty(row.cells)) rows.push(row);
  });
  return rows;
}

function textOf(cell: CellObject | undefined): string {
  if (!cell) return "";
  // Moodle writes an answer that starts with "=" as a formula, which then has no value.
  if (cell.t === "e" && (cell.v === NOT_AVAILABLE || !cell.f)) return cell.v === NOT_AVAILABLE ? "#N/A" : "#ERROR!";
  if (cell.t === "z" || cell.t === "e" || cell.v === undefined) return cell.f ? `=${cell.f}` : "";
  if (cell.v instanceof Date) {
    const seconds = Math.round(cell.v.getTime() / 1000);
    return Number.isNaN(seconds) ? "" : new Date(seconds * 1000).toISOString().slice(0, 19).replace("T", " ");
  }
  if (typeof cell.v !== "number") return String(cell.v);
  const percent = String(cell.z).includes("%");
  return `${Number((percent ? cell.v * 100 : cell.v).toPrecision(15))}${percent ? "%" : ""}`;
}
