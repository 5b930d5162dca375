import { readFileSync } from "node:fs";
import { questionContent, type QuestionContent } from "../../src/domain/question.js";
import { classAnswers, NO_ENCODINGS, type ClassAnswers, type Encodings } from "../../src/ml/grading/class.js";
import { extractFeatures, type Extraction } from "../../src/ml/grading/features/extract.js";
import { GradingModels } from "../../src/ml/grading/models.js";
import type { TrainingQuestion } from "../../src/ml/grading/train-prior.js";
import { Inference } from "../../src/ml/runtime/inference.js";
import { inferenceSettings, type Precision } from "../../src/ml/runtime/settings.js";
import { referenceData } from "../../test/support/reference-data.js";

export const CORPORA = ["scientsbank", "beetle", "saf-en", "saf-de", "digiklausur", "ads-zh"];
/** The other two are held out whole. */
const TRAINING_CORPORA = ["scientsbank", "beetle", "saf-de", "ads-zh"];

export interface MarkedAnswer {
  text: string;
  score: number;
  correct: boolean;
  split: string;
  studentId: string | null;
}

export interface CorpusQuestion {
  corpus: string;
  id: string;
  content: QuestionContent;
  answers: MarkedAnswer[];
}

interface AnswerLine {
  questionId: string;
  studentId?: string;
  text: string;
  score: number;
  label?: string;
  split: string;
}

/** An answer is correct where its label says so or, with no label, where it has 80% of the marks. */
export function readCorpus(corpus: string): CorpusQuestion[] {
  const lines = <Line>(name: string): Line[] =>
    readFileSync(referenceData("grading", corpus, `${name}.jsonl`), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line) as Line);
  const answers = lines<AnswerLine>("answers");
  return lines<QuestionContent & { id: string }>("questions").map(({ id, ...fields }) => ({
    corpus,
    id,
    content: questionContent(fields),
    answers: answers
      .filter(({ questionId }) => questionId === id)
      .map(({ text, score, label, split, studentId = null }) => {
        const correct = label ? label.toLowerCase() === "correct" : score >= 0.8 * fields.maxScore;
        return { text, score, correct, split, studentId };
      }),
  }));
}

/** Each question with the answers of that split alone. */
export function inSplit(questions: CorpusQuestion[], split: string): CorpusQuestion[] {
  return questions
    .map((question) => ({ ...question, answers: question.answers.filter((answer) => answer.split === split) }))
    .filter(({ answers }) => answers.length > 0);
}

export interface EncodedQuestion extends CorpusQuestion {
  given: ClassAnswers;
  encodings: Encodings;
}

/** Runs both models on each question, by default as a CPU does for users. The runtime keeps their output on disk, so only the first run is slow. */
export async function encoded(questions: CorpusQuestion[], precision: Precision = "int8"): Promise<EncodedQuestion[]> {
  const settings = { ...inferenceSettings(process.env), precision };
  const encoder = new Inference(settings);
  const models = new GradingModels(encoder, settings);
  try {
    const results: EncodedQuestion[] = [];
    for (const question of questions) {
      const { given } = unencoded(question);
      const encodings = await models.encode(given, true);
      if (encodings === NO_ENCODINGS) throw new Error(`This needs the default encoder. ${encoder.status().message}`);
      results.push({ ...question, given, encodings });
    }
    return results;
  } finally {
    await Promise.all([models.close(), encoder.close()]);
  }
}

export function unencoded(question: CorpusQuestion): EncodedQuestion {
  const texts = question.answers.map(({ text }) => text);
  return { ...question, given: classAnswers(question.content, texts), encodings: NO_ENCODINGS };
}

export interface ExtractedQuestion extends EncodedQuestion {
  extraction: Extraction;
}

export function extracted(question: EncodedQuestion): ExtractedQuestion {
  return { ...question, extraction: extractFeatures(question.given, question.encodings, true) };
}

export function trainingQuestion({ corpus, given, answers, extraction }: ExtractedQuestion): TrainingQuestion {
  const rows = extraction.answers.map(({ features }) => ({ features, correct: [] as boolean[] }));
  answers.forEach(({ correct }, at) => rows[given.indexOf[at]].correct.push(correct));
  return { corpus, answers: rows };
}

/** The `train` splits, which are all that any prior learns from. In fp32, since one prior serves every device. */
export async function trainingSplits(): Promise<ExtractedQuestion[]> {
  return (await encoded(inSplit(TRAINING_CORPORA.flatMap(readCorpus), "train"), "fp32")).map(extracted);
}

export function percent(share: number): string {
  return Number.isNaN(share) ? "-" : `${(100 * share).toFixed(1)}%`;
}
