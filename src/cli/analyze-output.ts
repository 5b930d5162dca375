import type { Analysis, AnalyzedQuestion } from "../domain/analysis.js";
import { type DifficultyBasis, LEVEL_NAMES } from "../domain/difficulty.js";
import { counted } from "../domain/phrases.js";
import { formatTable, printable } from "./support/terminal.js";

const BASES: Record<Exclude<DifficultyBasis, "MEASURED">, string> = {
  PREDICTED: "predicted",
  STATED: "as stated",
  UNINFORMED: "nothing yet",
};

const BLOOM_COLUMN = {
  title: "Asks to",
  cell: ({ evidence }: AnalyzedQuestion) => evidence.bloom?.process.toLowerCase() ?? "",
};

export function analysisJson({
  questions,
  studentCount,
  warnings,
  method,
  attemptRule,
  scales,
  study,
}: Analysis): object {
  return {
    students: studentCount,
    method,
    attemptRule,
    scales,
    study,
    warnings: warnings.map(({ message }) => message),
    questions: current(questions).map(
      ({ id, content: { name, text, type }, statistics, difficulty, prediction, evidence }) => {
        const { responses, flags, notes } = statistics;
        const { sources, bloom, variation } = evidence;
        const answerSimilarity = variation?.similarity ?? null;
        // A bare column of marks has no wording to read its levels from.
        const levels = bloom ?? { process: null, knowledge: null };
        return {
          id,
          name,
          text,
          type,
          responses,
          difficulty,
          sources,
          prediction,
          bloom: levels,
          answerSimilarity,
          variation,
          flags,
          notes,
        };
      },
    ),
  };
}

export function analysisText(analysis: Analysis): string {
  const questions = current(analysis.questions);
  const table = formatTable(questions, [
    { title: "Question", cell: title, maxWidth: 36 },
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
  ]);
  const presented = questions.flatMap((question) => {
    const places =
      question.evidence.bloom?.context?.passages.map(({ material, page }) => `${material}, page ${page}`) ?? [];
    return places.length > 0 ? `${title(question)}: ${[...new Set(places)].join("; ")}` : [];
  });
  const flags = questions.flatMap((question) =>
    question.statistics.flags.map(({ message }) => `${title(question)}: ${message}`),
  );
  const list = (heading: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : [[heading, ...lines.map((line) => `- ${printable(line)}`)].join("\n")];
  return [
    `${counted(questions.length, "question")}, ${counted(analysis.studentCount, "student")}`,
    table,
    ...list("Needs attention", flags),
    ...list("Answered in the teaching material", presented),
    ...list(
      "Keep in mind",
      analysis.warnings.map(({ message }) => message),
    ),
  ].join("\n\n");
}

function current(questions: AnalyzedQuestion[]): AnalyzedQuestion[] {
  return questions.filter(({ superseded }) => !superseded);
}

function title({ id, content }: AnalyzedQuestion): string {
  return (content.name !== id && content.name) || content.text || id;
}

function signed(logit: number): string {
  return logit
    .toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2, signDisplay: "exceptZero" })
    .padStart(5);
}
