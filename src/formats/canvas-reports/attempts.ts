import { cached } from "../../domain/collections.js";
import type { DatasetBuilder } from "../../domain/dataset-builder.js";
import type { StudentAlias } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { counted, quoted } from "../../domain/phrases.js";
import { questionContent, type QuestionType } from "../../domain/question.js";
import { anonymousAlias, numberAttempts } from "../reports.js";
import { parseMark } from "../table/numbers.js";
import { cellAt, isMissing, place, widthOf, type Row, type Table } from "../table/table.js";
import { parseTimes } from "../table/times.js";

export class NoAttemptsError extends FileError {}

/** Columns, each -1 where the report lacks it. */
export interface StudentColumns {
  header: Row;
  name: number;
  id: number;
  sisId: number;
  sections: number;
  submitted: number;
  attempt: number;
}

/** Reads what both kinds of Student Analysis share: each row is a finished attempt. */
export function readAttempts(
  table: Table,
  columns: StudentColumns,
  builder: DatasetBuilder,
  readRow: (row: Row, attempt: number) => void,
): void {
  const students = new Map<string, number>();
  const submitted: string[] = [];
  const alike = new Map<string, number>();
  let anonymous = 0;
  table.forEachRow(columns.header, (row) => {
    const [name, id, sisId, sections, time] = [
      columns.name,
      columns.id,
      columns.sisId,
      columns.sections,
      columns.submitted,
    ].map((column) => textAt(row, column));
    if ((id === "" && time === "") || time === cellAt(columns.header, columns.submitted)) return;
    if (widthOf(row) > widthOf(columns.header)) {
      throw new FileError(
        table.name,
        `row ${row.number}`,
        "it has more cells than the header. Download the report again.",
      );
    }
    const aliases: StudentAlias[] = [];
    if (id !== "") aliases.push({ kind: "LMS_ID", value: id });
    if (sisId !== "") aliases.push({ kind: "SIS_ID", value: sisId });
    if (aliases.length === 0) {
      alike.set(time, (alike.get(time) ?? 0) + 1);
      aliases.push(anonymousAlias(time, alike.get(time)!));
      anonymous++;
    }
    const [{ value }] = aliases;
    const student = cached(students, value, () =>
      builder.addStudent({ id: value, aliases, name: name || null, sections: sections.split(", ").filter(Boolean) }),
    );
    submitted.push(time);
    const number = Math.min(Math.max(1, Math.round(parseMark(cellAt(row, columns.attempt)) ?? 1)), 10_000);
    readRow(row, builder.addAttempt({ quiz: 0, student, number }));
  });
  if (submitted.length === 0) {
    throw new NoAttemptsError(
      table.name,
      null,
      "this report holds no attempts. Download it once students have submitted.",
    );
  }

  // Canvas gives no start, so the time of submission stands in for it.
  parseTimes(submitted)?.forEach(({ at, zoneless }, index) => {
    Object.assign(builder.attempts[index], { startedAt: at, zoneless });
  });
  numberAttempts(builder.attempts);
  if (anonymous > 0) {
    const attempts = counted(anonymous, "attempt");
    builder.warn("NO_STUDENT_IDS", `${table.name} does not say who made ${attempts}, so each counts as a student.`);
  }
}

export function addQuestion(builder: DatasetBuilder, alias: string, stem: string, type: QuestionType): number {
  const id = alias.slice(alias.lastIndexOf(":") + 1);
  const text = stem.replace(/\s+/g, " ").trim();
  const content = questionContent({ name: `Question ${id}`, text, type });
  return builder.addQuestion({ id, aliases: [alias], content, placeholder: text === "", provisional: text !== "" });
}

export function textAt(row: Row, column: number): string {
  const cell = cellAt(row, column);
  return cell === "NA" ? "" : cell;
}

/** Null for an empty cell. */
export function pointsAt(table: Table, row: Row, column: number): number | null {
  const cell = cellAt(row, column);
  const points = parseMark(cell);
  if (points !== null || isMissing(cell)) return points;
  throw new FileError(table.name, place(row, column), `${quoted(cell)} is not a number of points.`);
}
