import { covariances, TERM_COUNT } from "./library.js";
import { inverse, times } from "./symmetric.js";

const ROUNDS = 6;
/** How firmly a weight is held to an equal share. A few dozen questions cannot tell two dozen weights apart. */
const PRIOR_STRENGTH = 4;
/** No question is as hard as its twin to within much less than this, as a variance in logits. */
const LEAST_NUGGET = 0.02;

export interface KernelWeights {
  terms: number[];
  /** The variance that is a question's own. */
  nugget: number;
}

/** A few hundred questions, which are taken to be independent of the others. */
export interface Patch {
  /** For each question, its terms with those up to and including itself. */
  terms: Float32Array[];
  deviations: Float64Array;
  /** The targets' own variances. */
  noises: Float64Array;
}

/** The weights under which the targets are likeliest, by the fixed point of the marginal likelihood's gradient. */
export function learnWeights(patches: Patch[], totalVariance: number): KernelWeights {
  const share = Math.max(totalVariance, 0.1) / (TERM_COUNT + 1);
  let weights = new Array<number>(TERM_COUNT + 1).fill(share);
  for (let round = 0; round < ROUNDS; round++) {
    const fits = new Float64Array(TERM_COUNT + 1).fill(PRIOR_STRENGTH);
    const costs = Float64Array.from(weights, (weight) => (PRIOR_STRENGTH * weight) / share);
    for (const patch of patches) addGradient(patch, weights, fits, costs);
    weights = weights.map((weight, term) => (weight * Math.max(fits[term], 0)) / costs[term]);
    weights[TERM_COUNT] = Math.max(weights[TERM_COUNT], LEAST_NUGGET);
  }
  return { terms: weights.slice(0, TERM_COUNT), nugget: weights[TERM_COUNT] };
}

/** For each kernel K: αᵀKα, which is what more of it would gain, and the trace of K over the covariance, its cost. */
function addGradient(
  { terms, deviations, noises }: Patch,
  weights: number[],
  fits: Float64Array,
  costs: Float64Array,
): void {
  const matrix = terms.map((row) => covariances(row, weights));
  matrix.forEach((row, at) => (row[at] += weights[TERM_COUNT] + noises[at]));
  const precision = inverse(matrix);
  const pulls = times(precision, deviations);
  terms.forEach((values, row) => {
    for (let other = 0, at = 0; other <= row; other++) {
      const count = other === row ? 1 : 2;
      const fit = count * pulls[row] * pulls[other];
      const cost = count * precision[row][other];
      for (let term = 0; term < TERM_COUNT; term++, at++) {
        fits[term] += fit * values[at];
        costs[term] += cost * values[at];
      }
    }
    fits[TERM_COUNT] += pulls[row] ** 2;
    costs[TERM_COUNT] += precision[row][row];
  });
}
