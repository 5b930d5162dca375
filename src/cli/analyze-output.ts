import type { Analysis, AnalyzedQuestion, PredictionReasons } from "../domain/analysis.js";
import type { Dataset } from "../domain/dataset.js";
import { type DifficultyBasis, LEVEL_NAMES } from "../domain/difficulty.js";
import { counted } from "../domain/phrases.js";
import {
  calibrationDocument,
  fieldColumns,
  fieldDifficulties,
  fieldsFor,
  list,
  signed,
} from "./support/calibration-output.js";
import type { StudentGroups } from "./support/calibration-options.js";
import { formatTable } from "./support/terminal.js";

const BASES: Record<Exclude<DifficultyBasis, "MEASURED">, string> = {
  PREDICTED: "predicted",
  STATED: "as stated",
  UNINFORMED: "nothing yet",
};

const BLOOM_COLUMN = {
  title: "Asks to",
  cell: ({ evidence }: AnalyzedQuestion) => evidence.bloom?.process.toLowerCase() ?? "",
};

/** By question index, for those that are not measured. */
type Reasons = (PredictionReasons | null)[];

export function analysisJson(dataset: Dataset, analysis: Analysis, groups: StudentGroups, reasons: Reasons): string {
  const fields = fieldsFor(groups, analysis.abilities);
  const questions = current(analysis.questions).map(
    ({ id, content, statistics, difficulty, prediction, evidence, row }) => {
      const { name, text, type } = content;
      const { sources, variation } = evidence;
      const answerSimilarity = variation?.similarity ?? null;
      // A bare column of marks has no wording to read its levels from.
      const bloom = evidence.bloom ?? { process: null, knowledge: null };
      const fieldDifficulty = fieldDifficulties(fields, statistics.measure);
      const estimate = { difficulty, sources, prediction, reasons: reasons[row], bloom, answerSimilarity, variation };
      return { id, name, text, type, ...estimate, ...statistics, fieldDifficulty };
    },
  );
  return calibrationDocument(dataset, analysis, { study: analysis.study, questions });
}

export function analysisText(analysis: Analysis, groups: StudentGroups, reasons: Reasons): string {
  const questions = current(analysis.questions);
  const table = formatTable(questions, [
    { title: "Question", cell: nameAndText, maxWidth: 44 },
    {
      title: "Difficulty",
      cell: ({ difficulty: { level, basis } }) => (basis === "UNINFORMED" ? "unknown" : LEVEL_NAMES[level - 1]),
    },
    { title: "Marks lost", cell: ({ difficulty }) => `${Math.round(100 * difficulty.errorRate)}%`, align: "right" },
    { title: "Logit", cell: ({ difficulty }) => signed(difficulty.logit), align: "right" },
    { title: "95% interval", cell: ({ difficulty: { low, high } }) => `${signed(low)} to ${signed(high)}` },
    {
      title: "From",
      cell: ({ difficulty: { basis }, statistics }) =>
        basis === "MEASURED" ? counted(statistics.responses, "response") : BASES[basis],
    },
    ...(questions.some(({ evidence }) => evidence.bloom) ? [BLOOM_COLUMN] : []),
    ...fieldColumns(fieldsFor(groups, analysis.abilities), ({ statistics }: AnalyzedQuestion) => statistics.measure),
  ]);
  const presented = questions.flatMap((question) => {
    const places =
      question.evidence.bloom?.context?.passages.map(({ material, page }) => `${material}, page ${page}`) ?? [];
    return places.length > 0 ? `${title(question)}: ${[...new Set(places)].join("; ")}` : [];
  });
  const flags = questions.flatMap((question) =>
    question.statistics.flags.map(({ message }) => `${title(question)}: ${message}`),
  );
  const compared = questions.flatMap((question) => {
    const { similar = [], confusable = [] } = (question.difficulty.basis !== "STATED" && reasons[question.row]) || {};
    const remarks = [
      ...similar.slice(0, 1).map(({ text, logit }) => `It is most like “${text}” (${signed(logit)}).`),
      ...confusable.slice(0, 1).map(({ key, distractor }) => `“${distractor}” is easily confused with “${key}”.`),
    ];
    return remarks.length > 0 ? `${title(question)}: ${remarks.join(" ")}` : [];
  });

  return [
    `${counted(questions.length, "question")}, ${counted(analysis.studentCount, "student")}`,
    table,
    ...list("Needs attention", flags),
    ...list("Behind the predictions", compared),
    ...list("Answered in the teaching material", presented),
    ...list(
      "Keep in mind",
      analysis.warnings.map(({ message }) => message),
    ),
  ].join("\n\n");
}

function current(questions: AnalyzedQuestion[]): (AnalyzedQuestion & { row: number })[] {
  return questions.map((question, row) => ({ ...question, row })).filter(({ superseded }) => !superseded);
}

/** A name can be as bare as "q1", so the text fills what room is left. */
function nameAndText({ id, content: { name, text } }: AnalyzedQuestion): string {
  return [name, text].filter(Boolean).join(": ") || id;
}

function title({ id, content }: AnalyzedQuestion): string {
  return content.name || content.text || id;
}
