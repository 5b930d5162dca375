import { MAX_STEPS } from "./model.js";
import type { Posteriors } from "./posteriors.js";
import { indices, itemCount, topScore } from "./response-matrix.js";
import { dot } from "./statistics.js";
import type { StepBlocks } from "./step-blocks.js";

/**
 * Moves each item's steps from their posterior mode to their mean, by the third derivative of the log posterior
 * (Lindley 1980). The two differ where few students got a question wrong, or few right: the data then say little
 * about how far out it lies, and the mode sits too close to the middle.
 */
export function posteriorMeans(mode: Float64Array, posteriors: Posteriors, blocks: StepBlocks): Float64Array {
  const means = mode.slice();
  const items = itemCount(blocks);
  const probabilities = new Float64Array(MAX_STEPS + 1);
  for (let item = 0; item < items; item++) {
    const top = topScore(blocks, item);
    const covariance = indices(top).map((step) => blocks.inverseColumn(item, step));
    const [skew, passing, deviation] = [0, 1, 2].map(() => new Float64Array(top));
    for (let node = 0; node < posteriors.z.length; node++) {
      const count = posteriors.responsesAt(node, item);
      if (count === 0) continue;
      posteriors.probabilitiesAt(node, item, probabilities);
      for (let step = top - 1, tail = 0; step >= 0; step--) passing[step] = tail += probabilities[step + 1];
      for (let score = 0; score <= top; score++) {
        let distance = 0;
        for (let step = 0; step < top; step++) deviation[step] = Number(score > step) - passing[step];
        for (let step = 0; step < top; step++) distance += deviation[step] * dot(covariance[step], deviation);
        for (let step = 0; step < top; step++) skew[step] += count * probabilities[score] * distance * deviation[step];
      }
    }
    covariance.forEach((row, step) => (means[blocks.stepStart[item] + step] += 0.5 * dot(row, skew)));
  }
  return means;
}
