import type { Normal } from "../../domain/difficulty.js";

export function rootMeanSquare(values: number[]): number {
  return Math.sqrt(values.reduce((sum, value) => sum + value ** 2, 0) / values.length);
}

/** The share of the targets inside their predictions' 95% intervals, allowing for the targets' own error. */
export function coverage(predictions: Normal[], targets: { logit: number; se: number }[]): number {
  const inside = targets.filter(
    ({ logit, se }, at) => Math.abs(logit - predictions[at].mean) <= 1.96 * Math.hypot(predictions[at].sd, se),
  );
  return inside.length / targets.length;
}
