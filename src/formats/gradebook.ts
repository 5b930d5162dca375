import type { DatasetStudent, StudentAliasKind } from "../domain/dataset.js";
import { csvText } from "./results/csv.js";

export interface GradebookRow {
  student: Pick<DatasetStudent, "id" | "name" | "aliases">;
  total: number;
  maxScore: number;
}

export interface WrittenGradebook {
  csv: string;
  /** The rows that the file holds: those whose student it can identify. */
  written: number;
  /** How to import it. */
  instructions: string;
}

/** Moodle's import matches every row by one kind of identifier, which goes by these names in its form. */
const MOODLE_IDENTIFIERS: [StudentAliasKind, string][] = [
  ["EMAIL", "Email address"],
  ["SIS_ID", "ID number"],
  ["LMS_ID", "User ID"],
  ["FILE_ID", "Student"],
];

function aliasOf({ student }: GradebookRow, kind: StudentAliasKind): string | undefined {
  return student.aliases.find((alias) => alias.kind === kind)?.value;
}

/** Canvas wants exactly these first columns, and finds the assignment by its title. */
export function canvasGradebook(name: string, rows: GradebookRow[], outOf: number): WrittenGradebook {
  const known = rows.filter((row) => aliasOf(row, "LMS_ID") ?? aliasOf(row, "SIS_ID"));
  const csv = csvText([
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", name],
    ["Points Possible", "", "", "", "", outOf],
    ...known.map((row) => [
      row.student.name ?? "Student",
      aliasOf(row, "LMS_ID") ?? "",
      aliasOf(row, "SIS_ID") ?? "",
      "",
      "",
      row.total,
    ]),
  ]);
  return { csv, written: known.length, instructions: "In Canvas, open Grades, choose Import, and upload this file." };
}

export function moodleGradebook(name: string, rows: GradebookRow[], outOf: number): WrittenGradebook {
  const having = (kind: StudentAliasKind): GradebookRow[] => rows.filter((row) => aliasOf(row, kind));
  const [[kind, title]] = MOODLE_IDENTIFIERS.toSorted(([a], [b]) => having(b).length - having(a).length);
  return {
    csv: csvText([[title, name], ...having(kind).map((row) => [aliasOf(row, kind)!, row.total])]),
    written: having(kind).length,
    instructions:
      `In Moodle, open Grades, then Import, and upload this file as CSV. Map from and to “${title}”, and map the second ` +
      `column to the quiz. The totals are out of ${outOf}, which must be the quiz's maximum grade.`,
  };
}
