import { dot } from "../text/vectors.js";
import type { Row } from "./design.js";

/** Strongest first, so that a tie goes to the plainer model. The first leaves only the intercepts. */
export const PENALTIES = [1e9, 100, 30, 10, 5, 3, 2, 1, 0.5, 0.25];
const MAX_STEPS = 32;
const TOLERANCE = 1e-3;

export interface Regression {
  rows: Row[];
  columnCount: number;
  targets: Float64Array;
  /** Each row's group, from 0. Every group has an intercept, which is not penalised. */
  groups: Int32Array;
  groupCount: number;
}

export interface RidgeFit {
  /** For every row, those of weight 0 included, without its intercept. */
  scores: Float64Array;
  coefficients(): Float64Array;
}

/**
 * Weighted ridge regression for each of `PENALTIES`. Lanczos steps on the rows' kernel span one space that serves every
 * penalty, and each step is a pass over the rows, so time and memory grow only linearly with their number.
 */
export function ridgePath(regression: Regression, weights: Float64Array): RidgeFit[] {
  const { rows, targets } = regression;
  const roots = weights.map(Math.sqrt);
  const project = (values: Float64Array): Float64Array => {
    const means = groupMeans(regression, weights, values);
    return values.map((value, row) => roots[row] * (value - (means[regression.groups[row]] ?? 0)));
  };

  const basis: Float64Array[] = [];
  const images: Float64Array[] = [];
  const diagonal: number[] = [];
  const below: number[] = [];
  let next = project(targets);
  const size = Math.sqrt(dot(next, next));
  for (let length = size; length > 1e-9 && basis.length < MAX_STEPS;) {
    const direction = next.map((value) => value / length);
    const coefficients = combineRows(
      regression,
      direction.map((value, row) => value * roots[row]),
    );
    const image = Float64Array.from(rows, (row) => score(row, coefficients));
    basis.push(direction);
    images.push(image);
    next = project(image);
    diagonal.push(dot(direction, next));
    for (const earlier of basis) addScaled(next, earlier, -dot(earlier, next));
    // Rounding lets the group means back in, and a later step would magnify them.
    next = project(next.map((value, row) => (roots[row] > 0 ? value / roots[row] : 0)));
    below.push((length = Math.sqrt(dot(next, next))));
    if (Math.abs(length * solveTridiagonal(diagonal, below, PENALTIES.at(-1)!).at(-1)!) < TOLERANCE) break;
  }

  return PENALTIES.map((penalty) => {
    const solution = solveTridiagonal(diagonal, below, penalty);
    const mix = (vectors: Float64Array[]): Float64Array => {
      const sum = new Float64Array(rows.length);
      vectors.forEach((vector, step) => addScaled(sum, vector, size * solution[step]));
      return sum;
    };
    return {
      scores: mix(images),
      coefficients: () =>
        combineRows(
          regression,
          mix(basis).map((value, row) => value * roots[row]),
        ),
    };
  });
}

/** Null for a group with no weight. */
export function groupMeans(
  { groups, groupCount }: Pick<Regression, "groups" | "groupCount">,
  weights: Float64Array,
  values: Float64Array,
): (number | null)[] {
  const sums = new Float64Array(groupCount);
  const totals = new Float64Array(groupCount);
  for (let row = 0; row < values.length; row++) {
    sums[groups[row]] += weights[row] * values[row];
    totals[groups[row]] += weights[row];
  }
  return Array.from(sums, (sum, group) => (totals[group] > 0 ? sum / totals[group] : null));
}

export function score({ columns, values, dense }: Row, coefficients: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < columns.length; at++) sum += values[at] * coefficients[columns[at]];
  const offset = coefficients.length - dense.length;
  for (let at = 0; at < dense.length; at++) sum += dense[at] * coefficients[offset + at];
  return sum;
}

function combineRows({ rows, columnCount }: Regression, amounts: Float64Array): Float64Array {
  const sum = new Float64Array(columnCount);
  for (let row = 0; row < rows.length; row++) {
    const amount = amounts[row];
    if (amount === 0) continue;
    const { columns, values, dense } = rows[row];
    for (let at = 0; at < columns.length; at++) sum[columns[at]] += amount * values[at];
    const offset = columnCount - dense.length;
    for (let at = 0; at < dense.length; at++) sum[offset + at] += amount * dense[at];
  }
  return sum;
}

function addScaled(sum: Float64Array, vector: Float64Array, factor: number): void {
  for (let at = 0; at < sum.length; at++) sum[at] += factor * vector[at];
}

/** Solves (T + shift) x = (1, 0, 0…) for the symmetric tridiagonal T, by Thomas's algorithm. */
function solveTridiagonal(diagonal: number[], below: number[], shift: number): number[] {
  const ratios: number[] = [];
  const solution: number[] = [];
  diagonal.forEach((value, at) => {
    const pivot = value + shift - (at > 0 ? below[at - 1] * ratios[at - 1] : 0);
    ratios.push(below[at] / pivot);
    solution.push((at > 0 ? -below[at - 1] * solution[at - 1] : 1) / pivot);
  });
  for (let at = solution.length - 2; at >= 0; at--) solution[at] -= ratios[at] * solution[at + 1];
  return solution;
}
