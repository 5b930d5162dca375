import type { TextPrediction } from "../domain/analysis.js";
import { cached } from "../domain/collections.js";
import type { Normal } from "../domain/difficulty.js";
import type { PredictedDifficulty } from "../ml/difficulty/index.js";
import { logitOfErrorRate } from "../psychometrics/error-rate.js";
import { normalCdf } from "../psychometrics/statistics.js";

const thresholds = new WeakMap<Normal, Map<number, number>>();

/** Adds each level's chance for those students, and the likeliest level (Wu et al. 2020, eq. 1). */
export function withLevels(
  prediction: PredictedDifficulty,
  population: Normal,
  levelCuts: readonly number[],
): TextPrediction {
  const known = cached(thresholds, population, () => new Map<number, number>());
  const below = levelCuts.map((cut) => {
    const logit = cached(known, cut, () => logitOfErrorRate(cut, population));
    return normalCdf((logit - prediction.mean) / prediction.sd);
  });
  const levelProbabilities = [...below, 1].map((chance, at) => chance - (below[at - 1] ?? 0));
  return { ...prediction, levelProbabilities, level: 1 + levelProbabilities.indexOf(Math.max(...levelProbabilities)) };
}
