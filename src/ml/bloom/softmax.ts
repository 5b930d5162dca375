import type { Feature } from "./features.js";

/** For each feature, a weight for each level. */
export type Weights = Map<string, number[]>;

export function probabilities(weights: Weights, features: Feature[], levelCount: number): number[] {
  const scores = new Array<number>(levelCount).fill(0);
  for (const { name, value } of features) {
    weights.get(name)?.forEach((weight, level) => (scores[level] += weight * value));
  }
  const largest = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - largest));
  const total = odds.reduce((sum, each) => sum + each);
  return odds.map((each) => each / total);
}

const ROUNDS = 150;
const STEP = 0.5;

/** Multinomial logistic regression with a ridge penalty, by full-batch AdaGrad, which needs no random numbers. */
export function fitSoftmax(
  examples: { features: Feature[]; level: number }[],
  levelCount: number,
  penalty: number,
): Weights {
  const names = [...new Set(examples.flatMap(({ features }) => features.map(({ name }) => name)))].sort();
  const zeros = (): Weights => new Map(names.map((name) => [name, new Array<number>(levelCount).fill(0)]));
  const [weights, gradients, squares] = [zeros(), zeros(), zeros()];
  for (let round = 0; round < ROUNDS; round++) {
    for (const { features, level } of examples) {
      const errors = probabilities(weights, features, levelCount);
      errors[level] -= 1;
      for (const { name, value } of features) {
        const gradient = gradients.get(name)!;
        errors.forEach((error, at) => (gradient[at] += error * value));
      }
    }
    for (const [name, weight] of weights) {
      const [gradient, square] = [gradients.get(name)!, squares.get(name)!];
      for (let at = 0; at < levelCount; at++) {
        const slope = gradient[at] + penalty * weight[at];
        square[at] += slope * slope;
        weight[at] -= (STEP * slope) / Math.sqrt(square[at] + 1e-8);
        gradient[at] = 0;
      }
    }
  }
  return weights;
}
