import { calibrateCourse } from "../../src/analysis/calibration/calibrate-course.js";
import { answerVariation } from "../../src/analysis/evidence/variation.js";
import { Random } from "../../src/psychometrics/random.js";
import { rankCorrelation } from "../../src/psychometrics/rank-correlation.js";
import { indices } from "../../src/psychometrics/response-matrix.js";
import { mean, median } from "../../src/psychometrics/statistics.js";
import { textbookTiling } from "../../test/ml/text/textbook-tiling.js";
import { type Course, datasetOf, loadCourse, logitWrong } from "./corpora.js";

const FOLDERS = ["beetle", "scientsbank", "digiklausur", "ads-zh", "saf-en", "saf-de"];

export function variationFigures(): void {
  const courses = new Map(FOLDERS.map((folder) => [folder, loadCourse(folder)]));
  console.log("Spearman's ρ of answer similarity with difficulty");
  console.table(Object.fromEntries([...courses].map(([folder, course]) => [folder, correlations(course)])));

  const random = new Random(1);
  const words = courses.get("saf-en")![0].answers.flatMap(({ text }) => text.split(/\s+/));
  const answers = indices(1000).map(() =>
    words
      .slice(random.int(words.length - 50))
      .slice(0, 50)
      .join(" "),
  );
  const cases: Record<string, string[]> = {
    "1,000 answers of 50 words": answers,
    "with one of a million words": [...answers, words.slice(0, 1000).join(" ").repeat(1000)],
    "with one of a million a's": [...answers, "a".repeat(1e6)],
    "1,000 long, repetitive answers": answers.map((_, at) => `${at} ${"ab".repeat(5000)}`),
    "100,000 answers of 50 words": indices(100).flatMap((copy) => answers.map((answer) => `${copy} ${answer}`)),
  };
  const rows = Object.entries(cases).map(([name, texts]) => {
    const times = indices(3).map(() => timed(() => answerVariation(texts, [answers[0]])));
    return [
      name,
      {
        "median ms": Math.round(median(times)),
        "standard error": answerVariation(texts, [])!.standardError.toFixed(4),
      },
    ];
  });
  const textbook = timed(() => indices(100).map((at) => textbookTiling([...answers[at]], [...answers[at + 1]], 4)));
  console.table(Object.fromEntries(rows));
  console.log(`The textbook algorithm would take ${Math.round(20 * textbook)} ms for the same 1,000 pairs, both ways.`);
}

function correlations(course: Course): Record<string, number | string> {
  const rho = (difficulties: number[], measure: "similarity" | "referenceSimilarity"): string => {
    const values = course.map(({ variation }) => variation![measure]);
    return values.includes(null) ? "" : rankCorrelation(difficulties, values as number[])!.rho.toFixed(2);
  };
  const answers = course.map((question) => question.answers);
  const wrong = answers[0][0].studentId === null ? answers.map(logitWrong) : raschDifficulties(course);
  const lost = answers.map((own) => 1 - mean(own.map(({ credit }) => credit)));
  return {
    questions: course.length,
    "right or wrong": rho(wrong, "similarity"),
    "marks lost": rho(lost, "similarity"),
    "to the reference, right or wrong": rho(wrong, "referenceSimilarity"),
  };
}

function raschDifficulties(course: Course): number[] {
  const byStudent = course.map(({ answers }) => [...answers].sort((a, b) => a.studentId!.localeCompare(b.studentId!)));
  const { questions } = calibrateCourse(datasetOf(course, byStudent), { method: "BAYES", attemptRule: "FIRST" });
  return questions.map(({ measure }) => measure!.logit);
}

function timed(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}
