import type { DatasetBuilder } from "../../domain/dataset-builder.js";
import { FileError } from "../../domain/errors.js";
import { counted, listed, quoted } from "../../domain/phrases.js";
import { checkLimit } from "../limits.js";
import { digest, idKey, nameAfterFile } from "../reports.js";
import { cellAt, headerKey, isMissing, place, sampleBelow, widthOf, type Row, type Table } from "../table/table.js";
import { isKeyLabel, type MatrixLayout } from "./matrix-layout.js";
import { studentAlias } from "./students.js";

const SUMMARY_ROW = /^(total|sum|mean|average|overallaverage|median|sd|facility|mittelwert|summe)s?$/;
const MAXIMUM_ROW = /^(maximum|maxscore|maxmarks?|maxpoints|pointspossible|outof)$/;

/** Reads what matrices of marks and of options share: a quiz, and a student and an attempt for each row. */
export function readMatrixRows(
  table: Table,
  layout: MatrixLayout,
  builder: DatasetBuilder,
  readRow: (row: Row, attempt: number) => void,
  readMaximumRow: (row: Row) => void = () => {},
): void {
  const { header } = layout;
  const width = Math.max(widthOf(header), header.cells.length);
  const students = new Map<string, number>();
  const attemptCounts: number[] = [];
  const summaries: string[] = [];
  const rowPrefix = rowNumberPrefix(table, layout);
  table.forEachRow(header, (row) => {
    const label = cellAt(row, layout.student);
    if (row.cells.length === 1) return void summaries.push(String(row.number));
    // The test of the last character spares most ids the slower ones.
    if (/\D$/.test(label)) {
      if (isKeyLabel(label) || row.cells.join() === header.cells.join()) return;
      if (MAXIMUM_ROW.test(headerKey(label))) return readMaximumRow(row);
      if (SUMMARY_ROW.test(headerKey(label))) return void summaries.push(String(row.number));
    }
    if (row.cells.length > width && widthOf(row) > width) {
      throw new FileError(table.name, place(row, width), "this row has more cells than the header.");
    }
    if (label === "" && layout.student >= 0) {
      throw new FileError(table.name, place(row, layout.student), "the student's id is missing.");
    }
    const id = label || String(builder.attempts.length + 1);
    const alias = studentAlias(rowPrefix + id);
    const key = idKey(alias.value);
    let student = students.get(key);
    if (student === undefined) {
      const section = cellAt(row, layout.section);
      const sections = isMissing(section) ? [] : [section];
      student = builder.addStudent({ id, aliases: [alias], name: cellAt(row, layout.name) || null, sections });
      students.set(key, student);
    }
    attemptCounts[student] = (attemptCounts[student] ?? 0) + 1;
    readRow(row, builder.addAttempt({ quiz: 0, student, number: attemptCounts[student] }));
  });

  const repeats = builder.attempts.length - builder.students.length;
  if (builder.attempts.length === 0) throw new FileError(table.name, null, "it has a header but no students.");
  if (repeats > 0) {
    builder.warn(
      "REPEATED_STUDENTS",
      `${table.name} repeats a student in ${counted(repeats, "row")}, read as later attempts.`,
    );
  }
  if (summaries.length > 0)
    builder.warn("LEFT_OUT", `${table.name}: left out row ${listed(summaries)}, as a total or a note.`);
}

export function startMatrix(table: Table, { header, questions, leftOut }: MatrixLayout, builder: DatasetBuilder): void {
  const seen = new Set<string>();
  for (const { id, column } of questions) {
    const fault = id === "" ? "this column has no heading" : seen.has(id) ? `${quoted(id)} heads two columns` : null;
    if (fault) {
      throw new FileError(
        table.name,
        place(header, column),
        `${fault}. The first row must give each question its own id.`,
      );
    }
    seen.add(id);
  }
  checkLimit(table.name, "rows", table.rowBound - 1);
  checkLimit(table.name, "cells", (table.rowBound - 1) * questions.length);
  builder.addQuiz({ ...nameAfterFile(table.name), source: "FILE" });
  builder.responses.reserve(table.rowBound * questions.length);
  if (leftOut.length > 0) {
    builder.warn("LEFT_OUT", `${table.name}: left out the column ${listed(leftOut.map(quoted))}, as not a question.`);
  }
}

/** Row 1 of one table is not row 1 of another, so row numbers identify a student only within a table that starts alike. */
function rowNumberPrefix(table: Table, { header, student, questions }: MatrixLayout): string {
  const rows = sampleBelow(table, header);
  const first = Number(cellAt(rows[0], student));
  const unnamed = student < 0 || /^(x|unnamed0|row|no|nr)?$/.test(headerKey(cellAt(header, student)));
  const counting = student < 0 || (first <= 1 && rows.every((row, at) => cellAt(row, student) === String(first + at)));
  if (!unnamed || !counting) return "";
  const start = [header, ...rows.slice(0, 10)].map((row) => questions.map(({ column }) => cellAt(row, column)));
  return `row:${digest(start)}:`;
}
