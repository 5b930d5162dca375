import { readFileSync } from "node:fs";
import type { Normal } from "../../domain/difficulty.js";
import type { QuestionContent } from "../../domain/question.js";
import type { Example } from "./design.js";
import { surfaceOf } from "./features.js";
import type { StoredRegression } from "./model.js";
import type { PredictedDifficulty } from "./predict.js";
import { questionParts } from "./question-parts.js";
import { scorerOf } from "./stored-regression.js";

export const SHIPPED_MODEL_FILE = new URL("../../../models/difficulty/model.json", import.meta.url);
export const SHIPPED_MODEL_NAME = "shipped-surface";

export interface ShippedModel {
  regression: StoredRegression;
  /** The share of the variance that it explained in subjects that it had not seen. */
  explained: number;
}

let shipped: ShippedModel | undefined;

/** Words do not carry over between subjects, so it reads only lengths, overlaps and the like. */
export function surfaceExample(question: QuestionContent): Example {
  return { surface: surfaceOf(question), ngrams: new Int32Array(), tags: new Int32Array(), encoding: null };
}

/** For a course with no model of its own, whose difficulties are taken to have that spread. */
export function predictWithoutHistory(
  question: QuestionContent,
  spread: Normal,
  { regression, explained } = (shipped ??= JSON.parse(readFileSync(SHIPPED_MODEL_FILE, "utf8")) as ShippedModel),
): PredictedDifficulty {
  // It has seen nothing but single-choice questions.
  const familiar = question.type === "SINGLE_CHOICE" && questionParts(question).distractors.length > 0;
  if (!familiar) return { ...spread, model: SHIPPED_MODEL_NAME };
  const mean = spread.mean + scorerOf("words", regression, 0)(surfaceExample(question));
  return { mean, sd: spread.sd * Math.sqrt(1 - explained), model: SHIPPED_MODEL_NAME };
}
