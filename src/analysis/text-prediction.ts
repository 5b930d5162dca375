import type { TextPrediction } from "../domain/analysis.js";
import { cached } from "../domain/collections.js";
import type { Normal } from "../domain/difficulty.js";
import type { PredictedDifficulty } from "../ml/difficulty/index.js";
import { logitOfErrorRate } from "../psychometrics/error-rate.js";
import { normalCdf, sum } from "../psychometrics/statistics.js";

const thresholds = new WeakMap<Normal, Map<number, number>>();

/** Adds each level's chance for those students, and the best guess. */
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
  return { ...prediction, levelProbabilities, level: bestGuess(levelProbabilities) };
}

/** A wrong level costs 1, and 1 more for each level that it is off. The likeliest alone would favour the two open ends. */
function bestGuess(chances: number[]): number {
  const costs = chances.map(
    (own, guess) => sum(chances.map((chance, level) => chance * Math.abs(level - guess))) - own,
  );
  return 1 + costs.indexOf(Math.min(...costs));
}
