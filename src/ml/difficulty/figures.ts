import type { Normal } from "../../domain/difficulty.js";

/** Null where either list does not vary. */
export function spearman(a: number[], b: number[]): number | null {
  const [x, y] = [a, b].map(centredRanks);
  const product = (p: number[], q: number[]): number => p.reduce((sum, value, at) => sum + value * q[at], 0);
  const scale = Math.sqrt(product(x, x) * product(y, y));
  return scale > 0 ? product(x, y) / scale : null;
}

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

/** Ties share their mean rank. */
function centredRanks(values: number[]): number[] {
  const order = values.map((_, at) => at).sort((a, b) => values[a] - values[b]);
  const ranks = new Array<number>(values.length);
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && values[order[end]] === values[order[start]]) end++;
    for (let at = start; at < end; at++) ranks[order[at]] = (start + end - order.length) / 2;
  }
  return ranks;
}
