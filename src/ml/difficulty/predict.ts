import type { Normal } from "../../domain/difficulty.js";
import type { QuestionContent } from "../../domain/question.js";
import type { Example } from "./design.js";
import type { QuestionEncodings } from "./encodings.js";
import { questionFeatures } from "./features.js";
import type { DifficultyModel } from "./model.js";
import { predictionSd } from "./spread.js";
import { scorerOf } from "./stored-regression.js";

export interface PredictedDifficulty extends Normal {
  /** The name of the predictor that made it. */
  model: string;
}

/** Logits on that scale. Without encodings from the encoder that it was trained with, the model uses words alone. */
export function predictDifficulty(
  model: DifficultyModel,
  questions: QuestionContent[],
  encodings: QuestionEncodings | null,
  scale: string,
): PredictedDifficulty[] {
  const usable = encodings?.encoder.revision === model.encoder?.revision ? encodings : null;
  const predictor = (usable && model.withEncoder) ?? model.withoutEncoder;
  const words = scorerOf("words", predictor.words, model.sampleSize);
  const meaning = predictor.meaning && scorerOf("meaning", predictor.meaning, model.sampleSize);
  const group = model.scales.findIndex(({ id }) => id === scale);
  const intercept = predictor.intercepts[group] ?? predictor.intercept;
  const sd = predictionSd(predictor.sd, model.targetSd, model.scales[group]?.sampleSize ?? 0);
  const blankSd = predictionSd(predictor.sd, model.targetSd, 0);
  return questions.map((question, at) => {
    const example = exampleOf(question, usable, at);
    const mean = intercept + words(example) + (meaning?.(example) ?? 0);
    return { mean, sd: question.text.trim() === "" ? blankSd : sd, model: predictor.name };
  });
}

export function exampleOf(question: QuestionContent, encodings: QuestionEncodings | null, row: number): Example {
  const encoding = encodings && encodings.values.subarray(row * encodings.width, (row + 1) * encodings.width);
  return { ...questionFeatures(question), encoding };
}
