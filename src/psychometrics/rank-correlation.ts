import type { RankCorrelation } from "../domain/evidence.js";
import { fTail } from "./linear-model.js";
import { chiSquareTail, sum } from "./statistics.js";

/** R's `cor.test` counts permutations up to the first size, and uses a series up to the second. */
const MOST_COUNTED = 9;
const MOST_IN_SERIES = 1290;

/** Spearman's ρ with its two-sided p. Null with fewer than three pairs, or where either side does not vary. */
export function rankCorrelation(a: number[], b: number[]): RankCorrelation | null {
  const n = a.length;
  const rho = n >= 3 ? spearman(a, b) : null;
  if (rho === null) return null;
  if (n > MOST_IN_SERIES || new Set(a).size < n || new Set(b).size < n) {
    return { observations: n, rho, p: fTail(((n - 2) * rho * rho) / Math.max(0, 1 - rho * rho), 1, n - 2) };
  }
  // The sum of squared rank differences is symmetric about its mean, so either tail is this upper one.
  const squares = Math.round(((n ** 3 - n) * (1 + Math.abs(rho))) / 6);
  const tail = n <= MOST_COUNTED ? countedTail(squares, n) : seriesTail(squares, n);
  return { observations: n, rho, p: Math.min(1, Math.max(0, 2 * tail)) };
}

/** Null where either list does not vary. */
export function spearman(a: number[], b: number[]): number | null {
  const [x, y] = [a, b].map(centredRanks);
  const product = (p: number[], q: number[]): number => p.reduce((sum, value, at) => sum + value * q[at], 0);
  const scale = Math.sqrt(product(x, x) * product(y, y));
  return scale > 0 ? product(x, y) / scale : null;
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

/** Builds the permutations place by place, keeping for each set of used ranks how many give each sum. */
function countedTail(squares: number, n: number): number {
  const counts = Array.from({ length: 1 << n }, () => new Float64Array((n ** 3 - n) / 3 + 1));
  counts[0][0] = 1;
  counts.forEach((bySum, used) => {
    const place = used.toString(2).replaceAll("0", "").length;
    for (let rank = 0; rank < n; rank++) {
      if (used & (1 << rank)) continue;
      bySum.forEach((count, total) => count && (counts[used | (1 << rank)][total + (rank - place) ** 2] += count));
    }
  });
  return sum(counts.at(-1)!.subarray(squares)) / sum(counts.at(-1)!);
}

/** The Edgeworth series of Best and Roberts (1975, algorithm AS 89). */
function seriesTail(squares: number, n: number): number {
  const b = 1 / n;
  const x = ((6 * (squares - 1)) / (n ** 3 - n) - 1) * Math.sqrt(n - 1);
  const y = x * x;
  const inner = 0.0879 + 0.0151 * b - y * (0.0072 - 0.0831 * b + y * b * (0.0131 - 0.00046 * y));
  const series = 0.2274 + b * (0.2531 + 0.1745 * b) + y * (-0.0758 + b * (0.1033 + 0.3932 * b) - y * b * inner);
  const normalTail = chiSquareTail(y, 1) / 2;
  return x * b * series * Math.exp(-y / 2) + (x > 0 ? normalTail : 1 - normalTail);
}
