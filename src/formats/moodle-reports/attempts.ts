import { cached, groupBy } from "../../domain/collections.js";
import type { DatasetBuilder } from "../../domain/dataset-builder.js";
import type { StudentAlias } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { counted, quoted } from "../../domain/phrases.js";
import { anonymousAlias, nameAfterFile, numberAttempts } from "../reports.js";
import { cellAt, headerKey, isMissing, place, widthOf, type Row, type Table } from "../table/table.js";
import { looksLikeTime, parseTimes } from "../table/times.js";
import { ID_NUMBER, isDash, isIdle, type ReportLayout } from "./layout.js";

/**
 * Reads what the Grades and Responses reports share: a quiz, its students, and an attempt for each row. `readRow` gets
 * the finished ones. `isFinished` adds to what the date of completion says.
 */
export function readAttempts(
  table: Table,
  layout: ReportLayout,
  builder: DatasetBuilder,
  rules: { isFinished?: (row: Row) => boolean; readRow: (row: Row, attempt: number) => void },
): void {
  const { header, started } = layout;
  const width = widthOf(header);
  const rows: Row[] = [];
  table.forEachRow(header, (row) => {
    if (isIdle(row, started) || cellAt(row, started) === cellAt(header, started)) return;
    if (!looksLikeTime(cellAt(row, started))) {
      throw new FileError(table.name, place(row, started), `${quoted(cellAt(row, started))} is not a date and time.`);
    }
    const completed = looksLikeTime(cellAt(row, started + 1));
    // A spreadsheet drops an empty last cell.
    if (widthOf(row) > width || row.cells.length < width - 1) {
      const cause = `it has ${row.cells.length} cells where the header has ${width}. Download the report again.`;
      throw new FileError(table.name, `row ${row.number}`, cause);
    }
    const attempt = rows.push({ number: row.number, cells: row.cells.slice(0, started + 2) }) - 1;
    const finished = completed && (rules.isFinished?.(row) ?? true);
    builder.addAttempt({ quiz: 0, student: -1, finished, zoneless: true });
    if (finished) rules.readRow(row, attempt);
  });
  if (rows.length === 0) {
    throw new FileError(table.name, null, "this report holds no attempts. Download it once students have submitted.");
  }

  const croatian = headerKey(cellAt(header, layout.names[0])) === "prezime";
  const times = parseTimes(
    rows.map((row) => cellAt(row, started)),
    croatian ? ["hr"] : [],
  );
  if (times === null) {
    builder.warn(
      "UNREADABLE_DATES",
      `${table.name}: dates such as ${quoted(cellAt(rows[0], started))} could not be read, so each student's ` +
        "attempts are taken in the order of the rows.",
    );
  }
  builder.attempts.forEach((attempt, index) => (attempt.startedAt = times?.[index].at ?? null));
  addStudents(table.name, layout, rows, builder);
  numberAttempts(builder.attempts);
}

export function addReportQuiz(table: Table, builder: DatasetBuilder): number {
  return builder.addQuiz({ ...nameAfterFile(table.name), source: "MOODLE" });
}

function addStudents(file: string, layout: ReportLayout, rows: Row[], builder: DatasetBuilder): void {
  const nameOf = (row: Row): string =>
    layout.names
      .map((column) => cellAt(row, column))
      .reverse()
      .join(" ")
      .trim();
  const aliases = aliasesByRow(layout, rows, nameOf);
  const students = new Map<string, number>();
  const alike = new Map<string, number>();
  let anonymous = 0;
  rows.forEach((row, index) => {
    const attempt = builder.attempts[index];
    if (aliases[index].length === 0) {
      const facts = `${nameOf(row)} ${attempt.startedAt ?? cellAt(row, layout.started)}`;
      alike.set(facts, (alike.get(facts) ?? 0) + 1);
      aliases[index].push(anonymousAlias(facts, alike.get(facts)!));
      anonymous++;
    }
    const [{ value }] = aliases[index];
    const student = { id: value, aliases: aliases[index], name: nameOf(row) || null };
    attempt.student = cached(students, value, () => builder.addStudent(student));
  });
  if (anonymous > 0) {
    builder.warn(
      "NO_STUDENT_IDS",
      `${file} gives no email or ID number for ${counted(anonymous, "attempt")}. Two students can share a name, so ` +
        "each of those counts as a student of its own. A Moodle admin can add one under Show user identity.",
    );
  }
}

/** An identity column may as well hold a department, so it counts only where no two names share its value. */
function aliasesByRow(layout: ReportLayout, rows: Row[], nameOf: (row: Row) => string): StudentAlias[][] {
  const aliases = rows.map((): StudentAlias[] => []);
  const columns = [];
  for (const column of layout.identities) {
    const values = rows.map((row) => cellAt(row, column)).map((cell) => (isMissing(cell) || isDash(cell) ? "" : cell));
    const key = headerKey(cellAt(layout.header, column));
    const email = values.some((value) => value.includes("@"));
    const holders = groupBy(rows.keys(), (index) => values[index].toLowerCase());
    holders.delete("");
    const own = [...holders].filter(([, list]) => list.every((at) => nameOf(rows[at]) === nameOf(rows[list[0]])));
    const kind = email ? "EMAIL" : ID_NUMBER.test(key) ? "SIS_ID" : "FILE_ID";
    const telling = own.length === holders.size && own.every(([value]) => !/\s/.test(value));
    if (kind !== "FILE_ID" || telling) columns.push({ kind, values, own } as const);
  }
  const identified = columns.filter(({ kind }) => kind !== "FILE_ID");
  for (const { kind, values, own } of identified.length > 0 ? identified : columns.slice(0, 1)) {
    for (const [lowerCase, list] of own) {
      for (const at of list) aliases[at].push({ kind, value: kind === "EMAIL" ? lowerCase : values[at] });
    }
  }
  return aliases;
}
