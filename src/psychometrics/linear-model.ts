import type { LinearModel } from "../domain/evidence.js";
import { dot, logGamma } from "./statistics.js";

export interface Term {
  name: string;
  values: number[];
}

/** As in R: a term with less than this share of its length left, once the earlier ones are taken out, adds nothing. */
const ALIASED = 1e-7;

/** Least squares with no intercept, by QR. Null where there is no term, or no residual to test it against. */
export function linearModel(outcomes: number[], terms: Term[]): LinearModel | null {
  const basis: number[][] = [];
  /** For each term that is kept, the multiples of the kept terms that make up its basis vector: a column of R⁻¹. */
  const recipes: number[][] = [];
  const kept = terms.filter(({ values }) => {
    const { rest, loadings } = project(values, basis);
    const length = Math.sqrt(dot(rest, rest));
    if (length <= ALIASED * Math.sqrt(dot(values, values))) return false;
    const earlier = recipes.map((_, term) => -dot(rowOf(recipes, term), loadings) / length);
    basis.push(rest.map((value) => value / length));
    recipes.push([...earlier, 1 / length]);
    return true;
  });

  const residualDf = outcomes.length - kept.length;
  const { rest, loadings } = project(outcomes, basis);
  const [explained, unexplained] = [dot(loadings, loadings), dot(rest, rest)];
  if (kept.length === 0 || residualDf < 1 || unexplained <= 1e-12 * (explained + 1)) return null;
  const residualVariance = unexplained / residualDf;
  const coefficients = kept.map(({ name }, term) => {
    const row = rowOf(recipes, term);
    const estimate = dot(row, loadings);
    const standardError = Math.sqrt(residualVariance * dot(row, row));
    const t = estimate / standardError;
    return { term: name, estimate, standardError, t, p: fTail(t * t, 1, residualDf) };
  });
  const rSquared = explained / (explained + unexplained);
  const f = explained / kept.length / residualVariance;
  return {
    observations: outcomes.length,
    coefficients,
    residualDf,
    rSquared,
    adjustedRSquared: 1 - ((1 - rSquared) * outcomes.length) / residualDf,
    f,
    p: fTail(f, kept.length, residualDf),
  };
}

function rowOf(columns: number[][], row: number): number[] {
  return columns.map((column) => column[row] ?? 0);
}

/** Modified Gram-Schmidt. */
function project(values: number[], basis: number[][]): { rest: number[]; loadings: number[] } {
  const rest = [...values];
  const loadings = basis.map((direction) => {
    const loading = dot(rest, direction);
    direction.forEach((value, at) => (rest[at] -= loading * value));
    return loading;
  });
  return { rest, loadings };
}

/** The chance that an F variable exceeds `f`. With one degree of freedom above, that is Student's two-sided test of √f. */
export function fTail(f: number, numeratorDf: number, denominatorDf: number): number {
  return incompleteBeta(denominatorDf / (denominatorDf + numeratorDf * f), denominatorDf / 2, numeratorDf / 2);
}

/** The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22). */
export function incompleteBeta(x: number, a: number, b: number): number {
  if (x <= 0) return 0;
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(1 - x, b, a);
  let fraction = 1;
  for (let m = 50 + Math.ceil(4 * Math.sqrt(a + b)); m >= 0; m--) {
    fraction = 1 - ((a + m) * (a + b + m) * x) / ((a + 2 * m) * (a + 2 * m + 1)) / fraction;
    if (m > 0) fraction = 1 + (m * (b - m) * x) / ((a + 2 * m - 1) * (a + 2 * m)) / fraction;
  }
  const logFront = a * Math.log(x) + b * Math.log1p(-x) + logGamma(a + b) - logGamma(a) - logGamma(b);
  return Math.exp(logFront) / (a * fraction);
}
