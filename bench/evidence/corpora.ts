import { readFileSync } from "node:fs";
import { bloomOf } from "../../src/analysis/evidence/bloom.js";
import { answerVariation } from "../../src/analysis/evidence/variation.js";
import { groupBy } from "../../src/domain/collections.js";
import { DatasetBuilder } from "../../src/domain/dataset-builder.js";
import { type Dataset, ResponseStatus } from "../../src/domain/dataset.js";
import type { QuestionEvidence } from "../../src/domain/evidence.js";
import { type QuestionContent, questionContent } from "../../src/domain/question.js";
import { referenceData } from "../../test/support/reference-data.js";

export interface Answer {
  studentId: string | null;
  text: string;
  correct: boolean;
  /** The share of the marks that it earned. */
  credit: number;
}

export interface CorpusQuestion extends QuestionEvidence {
  content: QuestionContent;
  answers: Answer[];
}

/** One folder, taken as one course. */
export type Course = CorpusQuestion[];

export const CORPORA: Record<string, string[]> = {
  Beetle: ["beetle"],
  SciEntsBank: ["scientsbank"],
  DigiKlausur: ["digiklausur"],
  SAF: ["saf-en", "saf-de"],
};

interface AnswerRecord {
  questionId: string;
  studentId?: string;
  text: string | null;
  score: number;
  label?: string;
  count?: number;
  split: string;
}

/** With `trainingOnly`, the corpus's own training split, or all of one that has no splits. */
export function loadCourse(folder: string, trainingOnly = false): Course {
  const read = <Row>(name: string): Row[] =>
    readFileSync(referenceData("grading", folder, name), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line) as Row);
  const records = read<AnswerRecord>("answers.jsonl").filter(
    ({ split }) => !trainingOnly || ["train", "all"].includes(split),
  );
  const answersOf = groupBy(records, ({ questionId }) => questionId);
  return read<QuestionContent & { id: string }>("questions.jsonl").flatMap(({ id, ...fields }) => {
    const content = questionContent(fields);
    const answers = (answersOf.get(id) ?? []).flatMap(({ studentId, text, score, label, count }) =>
      new Array<Answer>(count ?? 1).fill({
        // Only these students each answered every question once.
        studentId: folder === "digiklausur" ? studentId! : null,
        text: text ?? "",
        correct: label ? label.toLowerCase() === "correct" : score >= 0.8 * content.maxScore,
        credit: score / content.maxScore,
      }),
    );
    if (answers.length === 0) return [];
    const texts = answers.map(({ text }) => text);
    return { content, answers, bloom: bloomOf(content), variation: answerVariation(texts, content.referenceAnswers) };
  });
}

/** Half an answer on each side keeps it finite. */
export function logitWrong(answers: Answer[]): number {
  const right = answers.filter(({ correct }) => correct).length;
  return Math.log((answers.length - right + 0.5) / (right + 0.5));
}

export function centred(values: number[]): number[] {
  const centre = values.reduce((sum, value) => sum + value, 0) / values.length;
  return values.map((value) => value - centre);
}

/** Student `k` gives the `k`th answer to every question, marked right or wrong. */
export function datasetOf(course: Course, answers: Answer[][]): Dataset {
  const builder = new DatasetBuilder();
  const quiz = builder.addQuiz({ name: "Corpus", source: "FILE" });
  course.forEach(({ content }, index) => {
    builder.addItem(quiz, { question: builder.addQuestion({ id: String(index), content }), maxScore: 1 });
  });
  for (let student = 0; answers.some((own) => student < own.length); student++) {
    const attempt = builder.addAttempt({ quiz, student: builder.addStudent({ id: String(student) }) });
    answers.forEach((own, question) => {
      if (own[student]) builder.responses.add(attempt, question, ResponseStatus.MARKED, Number(own[student].correct));
    });
  }
  return builder.build();
}
