import type { EncoderIdentity } from "../runtime/inference.js";

/** Raise it with any change to the features, after which a stored model would give wrong numbers. */
export const MODEL_VERSION = 1;

export interface DifficultyModel {
  /** That of the best predictor here. */
  name: string;
  version: number;
  encoder: EncoderIdentity | null;
  sampleSize: number;
  /** That of the best predictor here. */
  crossValidation: CrossValidation;
  scales: { id: string; sampleSize: number }[];
  /** The spread of the targets about their scales' means. */
  targetSd: number;
  withoutEncoder: Predictor;
  withEncoder: Predictor | null;
}

export interface Predictor {
  name: string;
  /** The regressions whose scores are added. */
  words: StoredRegression;
  meaning: StoredRegression | null;
  /** In the order of the model's `scales`. */
  intercepts: number[];
  /** For a scale that training did not see. */
  intercept: number;
  /** The spread of true difficulties about the predictions. */
  sd: number;
  crossValidation: CrossValidation;
}

/** Each string is a typed array's bytes in base64: a fraction of the size of a list, and quick to pass to a thread. */
export interface StoredRegression {
  buckets: string;
  rarity: string;
  centres: string;
  factors: string;
  lows: string;
  highs: string;
  coefficients: string;
  penalty: number;
}

/** Of held-out predictions against the targets, in logits. */
export interface CrossValidation {
  /** Null where the targets or the predictions do not vary. */
  spearman: number | null;
  rmse: number;
  /** The same for guessing each scale's mean. */
  baselineRmse: number;
  /** The share of the targets inside their 95% interval, which is widened by their own standard error. */
  coverage: number;
}
