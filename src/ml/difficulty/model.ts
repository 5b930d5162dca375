import type { Normal } from "../../domain/difficulty.js";
import type { EncoderIdentity } from "../runtime/inference.js";
import type { StoredGramIndex } from "./gram-index.js";
import type { StoredNeighbours } from "./kernel/neighbours.js";
import type { StoredNetwork } from "./orms/serve.js";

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
  scales: { id: string; sampleSize: number; mean: number }[];
  withoutEncoder: Predictor;
  withEncoder: Predictor | null;
  /** What a training run adds to the regressions, which a calibration fits. It needs the model's encoder, if any. */
  ensemble: Ensemble | null;
  known: KnownQuestion[];
  /** Of the known questions' n-grams. */
  index: StoredGramIndex;
}

/** A question that the model was trained on. */
export interface KnownQuestion {
  id: string;
  /** The start of its stem. */
  text: string;
  logit: number;
  se: number;
  scale: string;
  /** The start of its `copyKey`, and its `contentHash`. */
  copies: string;
  content: string;
  /** From a fit that saw neither it nor its copies. */
  heldOut: Normal;
}

export const MEMBERS = ["ridge", "neighbours", "orms-bert"] as const;
export type Member = (typeof MEMBERS)[number];

export interface Ensemble {
  /** What each member's deviation from the scale's mean is multiplied by. One with no share is not stored. */
  shares: Record<Member, number>;
  neighbours: StoredNeighbours | null;
  network: StoredNetwork | null;
  /** The spread of true difficulties about the predictions, for a question of a novelty of 1. */
  sd: number;
  /** The held-out RMSE of each member that was tried, on its own. */
  tried: Partial<Record<Member, number>>;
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

/** Each string is packed. */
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
