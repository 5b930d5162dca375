import { minimize } from "../../psychometrics/minimize.js";
import { dot, mean, variance } from "../../psychometrics/statistics.js";
import type { Features } from "./features/paper.js";
import type { Logistic } from "./prior.js";

export interface Example {
  features: Features;
  /** The share of its copies that are positive. */
  outcome: number;
  weight: number;
}

/** `penalty` is the precision of a normal prior on each standardised weight. A missing feature stands at its mean. */
export function fitLogistic(examples: Example[], names: string[], penalty: number): Logistic {
  const columns = names.map((name) => examples.map(({ features }) => features[name]));
  const known = columns.map((column) => column.filter((value) => value !== undefined));
  const [centres, spreads] = [known.map(mean), known.map((column) => Math.sqrt(variance(column)) || 1)];
  const rows = examples.map((_, row) => {
    const standardized = new Float64Array(names.length + 1).fill(1);
    columns.forEach((column, at) => (standardized[at] = ((column[row] ?? centres[at]) - centres[at]) / spreads[at]));
    return standardized;
  });
  const curvature = examples.reduce((sum, { weight }) => sum + weight / 4, penalty);

  const evaluate = (
    point: Float64Array,
  ): { value: number; gradient: Float64Array; precondition(vector: Float64Array): void } => {
    // The intercept is held back only enough to stay finite where every outcome is the same.
    const gradient = point.map((weight, at) => (at < names.length ? penalty : 0.01) * weight);
    let value = dot(gradient, point) / 2;
    examples.forEach(({ outcome, weight }, index) => {
      const row = rows[index];
      const logit = dot(row, point);
      value += weight * (Math.max(logit, 0) + Math.log1p(Math.exp(-Math.abs(logit))) - outcome * logit);
      const error = weight * (1 / (1 + Math.exp(-logit)) - outcome);
      for (let at = 0; at < row.length; at++) gradient[at] += error * row[at];
    });
    return { value, gradient, precondition: (vector) => vector.forEach((part, at) => (vector[at] = part / curvature)) };
  };
  const { point } = minimize(evaluate, new Float64Array(names.length + 1), 5e-4);
  const weights = names.map((_, at) => Number((point[at] / spreads[at]).toPrecision(5)));
  return {
    intercept: Number((point[names.length] - dot(weights, centres)).toPrecision(6)),
    weights: Object.fromEntries(names.map((name, at) => [name, weights[at]])),
  };
}
