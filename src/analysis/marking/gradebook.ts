import { groupBy } from "../../domain/collections.js";
import type { DatasetQuiz } from "../../domain/dataset.js";
import type { Notice } from "../../domain/errors.js";
import { canvasGradebook, moodleGradebook, type GradebookRow } from "../../formats/gradebook.js";
import { counted } from "../../domain/phrases.js";

export interface GradebookFile {
  csv: string;
  students: number;
  instructions: string;
  warnings: Notice[];
}

/**
 * Each student's best total, as both LMSs keep by default. A student who still has an answer awaiting a mark is left
 * out, since any total would be too low.
 */
export function gradebookOf(
  { name, source }: Pick<DatasetQuiz, "name" | "source">,
  attempts: (GradebookRow & { awaiting: boolean })[],
  givenOutOf: number | null,
): GradebookFile {
  const fullMarks = attempts.reduce((most, { maxScore }) => Math.max(most, maxScore), 0);
  const outOf = givenOutOf ?? Number(fullMarks.toFixed(5));
  const students = [...groupBy(attempts, ({ student }) => student.id).values()];
  const rows = students
    .filter((own) => !own.some(({ awaiting }) => awaiting))
    .map((own) => {
      const best = Math.max(0, ...own.map(({ total }) => total));
      return {
        student: own[0].student,
        total: Number(((best * outOf) / (fullMarks || 1)).toFixed(5)),
        maxScore: outOf,
      };
    });
  const { csv, written, instructions } = (source === "CANVAS" ? canvasGradebook : moodleGradebook)(name, rows, outOf);
  const warnings: Notice[] = [];
  if (rows.length < students.length) {
    const message = `The file leaves out ${counted(students.length - rows.length, "student")} with an answer that still awaits a mark.`;
    warnings.push({ code: "AWAITING_MARKS", message });
  }
  if (written < rows.length) {
    const message = `The file leaves out ${counted(rows.length - written, "student")} with no email address or id by which the gradebook could find them.`;
    warnings.push({ code: "UNIDENTIFIED_STUDENTS", message });
  }
  return { csv, students: written, instructions, warnings };
}
