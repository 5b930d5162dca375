import type { CalibrationSettings } from "../../src/domain/calibration.js";
import { DatasetBuilder } from "../../src/domain/dataset-builder.js";
import { type Dataset, ResponseStatus } from "../../src/domain/dataset.js";
import { questionContent } from "../../src/domain/question.js";
import { offsets, type ResponseMatrix } from "../../src/psychometrics/response-matrix.js";

/** A row for each student; null where the question was not shown. */
export type ScoreRows = (number | null)[][];

export const DEFAULTS: CalibrationSettings = { method: "BAYES", attemptRule: "FIRST" };

function topScores(rows: ScoreRows): number[] {
  return rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column] ?? 0), 1));
}

/** One quiz, taken once by each student. */
export function datasetOfRows(
  rows: ScoreRows,
  {
    maxScores = topScores(rows),
    ids = maxScores.map((_, index) => `q${index + 1}`),
  }: { maxScores?: number[]; ids?: string[] } = {},
): Dataset {
  const builder = new DatasetBuilder();
  const quiz = builder.addQuiz({ name: "Quiz", source: "FILE" });
  maxScores.forEach((maxScore, index) => {
    builder.addItem(quiz, {
      question: builder.addQuestion({ id: ids[index], content: questionContent({ maxScore }) }),
    });
  });
  rows.forEach((row, index) => {
    const attempt = builder.addAttempt({ quiz, student: builder.addStudent({ id: `s${index + 1}` }) });
    row.forEach(
      (score, question) => score !== null && builder.responses.add(attempt, question, ResponseStatus.MARKED, score),
    );
  });
  return builder.build();
}

/** For whole-number scores. */
export function matrixOfRows(rows: ScoreRows): ResponseMatrix {
  const { start, question, score } = datasetOfRows(rows).responses;
  return { stepStart: offsets(topScores(rows)), start, item: question, score: Uint8Array.from(score), origin: null };
}
