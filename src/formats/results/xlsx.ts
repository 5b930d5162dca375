import { utils, write, type WorkSheet } from "@e965/xlsx";
import { GLOSSARY, methodOf, type Results } from "./results.js";
import { QUESTION_COLUMNS, STUDENT_COLUMNS, tabulate, type Cell, type Column } from "./tables.js";

const LONGEST_CELL = 32_767;

/** Text goes in string cells, which a spreadsheet never evaluates. */
export function resultsXlsx({ name, createdAt, questions, students, summary }: Results): Uint8Array {
  const book = utils.book_new();
  utils.book_append_sheet(book, table(QUESTION_COLUMNS, questions), "Questions");
  if (students.length > 0) utils.book_append_sheet(book, table(STUDENT_COLUMNS, students), "Students");
  const about: Cell[][] = [
    ["Results of", name],
    ["Made by", `Itemwise, ${createdAt.toISOString().slice(0, 10)}`],
    ["Students counted", summary?.studentCount ?? 0],
    ...(summary?.scales.length ? [["Method", methodOf(summary)]] : []),
    ...(summary?.scales ?? []).map(({ id, reliability }) => [
      `Reliability of scale ${id}`,
      reliability && Number(reliability.toFixed(2)),
    ]),
    ...(summary?.warnings ?? []).map((warning) => ["Keep in mind", warning.message]),
    [],
    ...GLOSSARY,
  ];
  utils.book_append_sheet(book, sheet(about, [26, 110]), "About");
  return write(book, { type: "buffer", bookType: "xlsx", bookSST: true, compression: true });
}

function table<Row>(columns: Column<Row>[], rows: Row[]): WorkSheet {
  const written = sheet(
    tabulate(columns, rows),
    columns.map((column) => column.width),
  );
  return { ...written, "!autofilter": { ref: written["!ref"]! } };
}

function sheet(rows: Cell[][], widths: number[]): WorkSheet {
  const fitted = rows.map((row) => row.map((cell) => (typeof cell === "string" ? cell.slice(0, LONGEST_CELL) : cell)));
  return { ...utils.aoa_to_sheet(fitted, { dense: true }), "!cols": widths.map((wch) => ({ wch })) };
}
