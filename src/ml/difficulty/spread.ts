/** How far the origin of an unknown scale may lie from those that training saw, in logits. */
const ORIGIN_SD = 0.5;
/** Questions' difficulties typically spread by about this, in logits, and their errors of prediction by that. */
const TYPICAL_SPREAD = 1.2;
const TYPICAL_SD = 1;
/** What that belief is worth, in questions. */
const TYPICAL_WEIGHT = 1;

/**
 * The spread of true difficulties about their predictions, from held-out errors and the targets' standard errors.
 * Few errors say little about their spread, so the result then leans to the typical one and widens as Student's t does.
 */
export function residualSd(errors: number[], standardErrors: number[], weights: number[]): number {
  const total = weights.reduce((a, b) => a + b, 0);
  const mean = (values: number[]): number =>
    values.reduce((sum, value, at) => sum + weights[at] * value ** 2, 0) / total;
  const count = total ** 2 / weights.reduce((sum, weight) => sum + weight ** 2, 0);
  const observed = mean(errors);
  // The difference of two variances is known no better than the larger one's own standard error.
  const variance = Math.max(observed - mean(standardErrors), observed * Math.min(1, Math.sqrt(2 / count)));
  const pooled = (count * variance + TYPICAL_WEIGHT * TYPICAL_SD ** 2) / (count + TYPICAL_WEIGHT);
  return Math.sqrt(pooled) * (1 + 1.5 / count);
}

/**
 * The spread of one prediction, on a scale of which training saw `scaleSize` questions. Text models transfer badly, so
 * on a scale that it never saw the model claims to explain nothing.
 */
export function predictionSd(residual: number, scaleSize: number): number {
  if (scaleSize === 0) return Math.hypot(Math.max(residual, TYPICAL_SPREAD), ORIGIN_SD);
  return residual * Math.sqrt(1 + 1 / scaleSize);
}

/** A target's weight. It misses any prediction by its own error, and by what text cannot tell. */
export function precisionOf(se: number): number {
  return 1 / (se ** 2 + 0.6 ** 2);
}

/** A question with a near twin is predicted more closely, though never exactly. */
export function noveltyFactor(novelty: number): number {
  return Math.sqrt(0.15 + 0.85 * novelty);
}
