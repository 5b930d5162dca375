import { Field, type FieldDifficulty } from "../../analysis/calibration/field-difficulty.js";
import type { Ability, CourseCalibration, Measure } from "../../domain/calibration.js";
import { cached } from "../../domain/collections.js";
import type { Dataset } from "../../domain/dataset.js";
import type { StudentGroups } from "./calibration-options.js";
import { type Column, printable } from "./terminal.js";

type Fields = [name: string, field: Field][];

export function fieldsFor(groups: StudentGroups, abilities: (Ability | null)[]): Fields {
  return [...groups].map(([name, students]) => [name, new Field(students.map((student) => abilities[student]))]);
}

export function fieldDifficulties(fields: Fields, measure: Measure | null): (FieldDifficulty & { for: string })[] {
  return fields.flatMap(([name, field]) => {
    const difficulty = measure && field.difficultyOf(measure);
    return difficulty ? { for: name, ...difficulty } : [];
  });
}

export function fieldColumns<Row>(fields: Fields, measureOf: (row: Row) => Measure | null): Column<Row>[] {
  return fields.map((field) => ({
    title: printable(`Lost by ${field[0]}`),
    cell: (row) => percentage(fieldDifficulties([field], measureOf(row))[0]?.errorRate),
    align: "right",
  }));
}

/** The JSON of what `analyze` and `calibrate` share, around the fields that are the command's own. */
export function calibrationDocument(
  dataset: Dataset,
  results: Omit<CourseCalibration, "questions">,
  own: object,
): string {
  const { studentCount: students, method, attemptRule, scales, abilities } = results;
  const quizzes = results.quizzes.map((statistics, quiz) => ({ name: dataset.quizzes[quiz].name, ...statistics }));
  const warnings = results.warnings.map(({ message }) => message);
  const head = JSON.stringify({ students, method, attemptRule, scales, quizzes, warnings, ...own });
  // A million students have a few dozen abilities between them, and writing numbers out is the slow part.
  const written = new Map<Ability, string>();
  const persons: string[] = [];
  abilities.forEach((ability, student) => {
    if (!ability) return;

    const { wle, wleSe, eap, eapSe, scale } = ability;
    const rest = cached(written, ability, () =>
      JSON.stringify({ ability: wle, se: wleSe, eap, eapSe, scale }).slice(1),
    );
    persons.push(`{"id":${JSON.stringify(dataset.students[student].id)},${rest}`);
  });
  return `${head.slice(0, -1)},"persons":[${persons.join(",")}]}`;
}

/** A heading with its lines, or nothing where there are none. */
export function list(heading: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [[heading, ...lines.map((line) => `- ${printable(line)}`)].join("\n")];
}

export function signed(logit: number): string {
  const digits = Math.abs(logit).toFixed(2);
  return `${Number(digits) === 0 ? " " : logit < 0 ? "-" : "+"}${digits}`;
}

export function percentage(share: number | null | undefined): string {
  return typeof share === "number" ? `${Math.round(100 * share)}%` : "–";
}
