import type { CourseCalibration, QuestionStatistics, Scale } from "../domain/calibration.js";
import type { Dataset } from "../domain/dataset.js";
import { counted } from "../domain/phrases.js";
import type { StudentGroups } from "./support/calibration-options.js";
import {
  calibrationDocument,
  fieldColumns,
  fieldDifficulties,
  fieldsFor,
  list,
  percentage,
  signed,
} from "./support/calibration-output.js";
import { type Column, formatTable } from "./support/terminal.js";

type Item = QuestionStatistics & { id: string; name: string };

function itemsOf({ questions }: Dataset, calibration: CourseCalibration): Item[] {
  return questions.flatMap(({ id, content, supersededBy }, index) =>
    supersededBy === null ? { id, name: content.name, ...calibration.questions[index] } : [],
  );
}

export function calibrationJson(dataset: Dataset, calibration: CourseCalibration, groups: StudentGroups): string {
  const fields = fieldsFor(groups, calibration.abilities);
  const unmeasured = {
    logit: null,
    se: null,
    low: null,
    high: null,
    errorRate: null,
    scale: null,
    steps: [],
    stepSe: [],
    credits: [],
  };
  const items = itemsOf(dataset, calibration).map(({ id, name, measure, ...statistics }) => {
    const { logit: difficulty, ...estimate } = measure ?? unmeasured;
    return { id, name, difficulty, ...estimate, ...statistics, fieldDifficulty: fieldDifficulties(fields, measure) };
  });
  return calibrationDocument(dataset, calibration, { items });
}

const fixed = (value: number | null | undefined): string => value?.toFixed(2) ?? "–";

export function calibrationText(dataset: Dataset, calibration: CourseCalibration, groups: StudentGroups): string {
  const { scales, quizzes, studentCount, method, warnings } = calibration;
  const items = itemsOf(dataset, calibration);
  const title = ({ id, name }: Item): string => name || id;
  const figure = (title: string, cell: (item: Item) => string): Column<Item> => ({ title, cell, align: "right" });
  const partial = items.some(({ measure }) => measure && measure.steps.length > 1);
  const columns: Column<Item>[] = [
    { title: "Question", cell: title, maxWidth: 30 },
    figure("Responses", ({ responses }) => String(responses)),
    figure("Logit", ({ measure }) => (measure ? signed(measure.logit) : "–")),
    figure("SE", ({ measure }) => fixed(measure?.se)),
    figure("Infit", ({ infit }) => fixed(infit)),
    figure("Outfit", ({ outfit }) => fixed(outfit)),
    figure("Facility", ({ facility }) => percentage(facility)),
    figure("Item-rest", ({ itemRest }) => fixed(itemRest)),
    ...fieldColumns(fieldsFor(groups, calibration.abilities), ({ measure }: Item) => measure),
  ];
  if (scales.length > 1) columns.push({ title: "Scale", cell: ({ measure }) => measure?.scale ?? "–" });
  if (partial)
    columns.push({
      title: "Steps",
      cell: ({ measure }) => (measure && measure.steps.length > 1 ? measure.steps.map(signed).join(" ") : ""),
    });

  const about = (notices: (item: Item) => { message: string }[]): string[] =>
    items.flatMap((item) => notices(item).map(({ message }) => `${title(item)}: ${message}`));
  const alphas = quizzes.flatMap(({ alpha, completeAttempts }, quiz) =>
    alpha === null
      ? []
      : `${dataset.quizzes[quiz].name}: alpha ${fixed(alpha)}, from ${counted(completeAttempts, "complete attempt")}.`,
  );
  const rule =
    "Each different mark on a question is a category of the partial credit model, in order. A negative mark counts as 0.";
  return [
    `${counted(items.length, "question")}, ${counted(studentCount, "student")}, method ${method.toLowerCase()}`,
    formatTable(items, columns),
    ...list("Measurement", [...scales.map(scaleSummary), ...alphas]),
    ...list(
      "Needs attention",
      about(({ flags }) => flags),
    ),
    ...list(
      "Notes",
      about(({ notes }) => notes),
    ),
    ...list("Keep in mind", [...warnings.map(({ message }) => message), ...(partial ? [rule] : [])]),
  ].join("\n\n");
}

function scaleSummary({ id, population, reliability, andersen }: Scale): string {
  const p = andersen && (andersen.p < 0.001 ? "< 0.001" : `= ${andersen.p.toFixed(3)}`);
  const test = andersen ? ` Andersen's test: ${andersen.likelihoodRatio.toFixed(1)} on ${andersen.df} df, p ${p}.` : "";
  return `Scale ${id}: mean ability ${signed(population.mean).trim()}, spread ${fixed(population.sd)}, reliability ${fixed(reliability)}.${test}`;
}
