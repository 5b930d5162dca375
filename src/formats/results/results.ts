import type { Ability, CourseCalibration, QuestionStatistics } from "../../domain/calibration.js";
import { LEVEL_NAMES, type Difficulty } from "../../domain/difficulty.js";
import type { QuestionEvidence } from "../../domain/evidence.js";
import type { QuestionType } from "../../domain/question.js";
import type { ExportedQuestion, QuestionExport } from "../question-export.js";

/** All that any export holds. */
export interface Results extends QuestionExport {
  questions: ResultQuestion[];
  createdAt: Date;
  /** Null before the first calibration. */
  summary: Omit<CourseCalibration, "questions" | "abilities"> | null;
  /** Only the workbook lists them. */
  students: ResultStudent[];
}

export interface ResultQuestion extends ExportedQuestion {
  difficulty: Difficulty | null;
  statistics: QuestionStatistics | null;
  evidence: QuestionEvidence | null;
}

export interface ResultStudent {
  id: string;
  name: string | null;
  sections: string[];
  ability: Ability;
}

export const TYPE_NAMES: Record<QuestionType, string> = {
  SINGLE_CHOICE: "Single choice",
  MULTIPLE_CHOICE: "Multiple choice",
  TRUE_FALSE: "True or false",
  SHORT_ANSWER: "Short answer",
  ESSAY: "Essay",
  NUMERIC: "Numeric",
  MATCHING: "Matching",
  CLOZE: "Cloze",
  OTHER: "Other",
};

/** Null where nothing is known yet, since the estimate is then only the middle of the scale. */
export function informed({ difficulty }: ResultQuestion): Difficulty | null {
  return difficulty?.basis === "UNINFORMED" ? null : difficulty;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();
}

export function levelName(level: number): string {
  return capitalised(LEVEL_NAMES[level - 1]);
}

export function titleOf({ id, content }: ResultQuestion): string {
  return content.name || id;
}

export function methodOf({ method, attemptRule }: NonNullable<Results["summary"]>): string {
  const estimator = {
    BAYES: "Bayesian estimates",
    MML: "marginal maximum likelihood",
    CML: "conditional maximum likelihood",
    JML: "joint maximum likelihood",
  };
  const attempts =
    attemptRule === "ALL" ? "all finished attempts" : `each student's ${attemptRule.toLowerCase()} finished attempt`;
  return `Rasch model with partial credit, ${estimator[method]}, from ${attempts}`;
}

export const GLOSSARY: [term: string, meaning: string][] = [
  ["Error rate", "The share of the marks that this course's students are expected to lose on the question."],
  ["Level", "The error rate in five bands, from 1 (very easy) to 5 (very hard)."],
  ["Logit", "Difficulty on the Rasch scale, where higher is harder. Logits compare only within one scale."],
  ["Interval", "The range that holds the true difficulty with 95% probability. It narrows as more students answer."],
  ["Basis", "Measured from marks, predicted from the question itself, or stated in a file."],
  ["Item-rest correlation", "How far students who do well on the other questions also do well on this one."],
  [
    "Bloom level",
    "The kind of thinking that a question asks for, inferred from its wording unless an instructor set it.",
  ],
  ["Answer similarity", "How alike the students' written answers are, from 0 to 1."],
  ["Reliability", "How consistently the questions tell students apart, from 0 to 1."],
];
