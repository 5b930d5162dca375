import type { InputFile } from "../../domain/dataset.js";
import { HEAD_ROWS, isEmpty, type Table } from "./table.js";

export async function spreadsheetTable({ bytes }: InputFile): Promise<Table | null> {
  const { unzipSync } = await import("fflate");
  if (bytes[0] !== 0x50 || bytes[1] !== 0x4b) return null;
  const entries: string[] = [];
  unzipSync(bytes, { filter: (entry) => entries.push(entry.name) < 0 });
  if (!entries.includes("xl/workbook.xml") && !entries.includes("content.xml")) return null;
  const xlsx = await import("@e965/xlsx");
  const book = xlsx.read(bytes, { dense: true });
  const rows = xlsx.utils
    .sheet_to_json<unknown[]>(book.Sheets[book.SheetNames[0]], { header: 1, defval: "", blankrows: true })
    .map((cells, index) => ({ number: index + 1, cells: cells.map(String) }))
    .filter((row) => !isEmpty(row.cells));
  return {
    head: rows.slice(0, HEAD_ROWS),
    rowBound: rows.length,
    forEachRow: (header, visit) => rows.filter((row) => row.number > (header?.number ?? 0)).forEach(visit),
  };
}
