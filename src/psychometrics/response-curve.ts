import type { Normal } from "../domain/difficulty.js";
import { probabilityCorrect } from "./model.js";
import { indices } from "./response-matrix.js";
import { dot, logSumExp, sum } from "./statistics.js";

/** In logits. Narrow enough to lose nothing that a smooth curve could show. */
const BIN_WIDTH = 0.2;
/** Odd, so that 0 lies in the middle of one. */
const BINS = 201;

/** Responses gathered by ability, so that fitting a curve takes the same time for any number of students. */
export class AbilityBins {
  /** Each bin's mean ability, from the mean of all, in rising order. */
  readonly ability: number[];
  readonly size: number[];
  private readonly binOf: Uint8Array;
  private readonly filled: number[];

  constructor(abilities: Float64Array) {
    const sizes = new Uint32Array(BINS);
    const totals = new Float64Array(BINS);
    const binOf = (this.binOf = new Uint8Array(abilities.length));
    for (let index = 0; index < abilities.length; index++) {
      const bin = Math.max(0, Math.min(BINS - 1, (abilities[index] / BIN_WIDTH + BINS / 2) | 0));
      binOf[index] = bin;
      sizes[bin]++;
      totals[bin] += abilities[index];
    }
    const centre = sum(totals) / abilities.length;
    this.filled = indices(BINS).filter((bin) => sizes[bin] > 0);
    this.size = this.filled.map((bin) => sizes[bin]);
    this.ability = this.filled.map((bin) => totals[bin] / sizes[bin] - centre);
  }

  /** The sum of `outcomes`, each 0 or 1, in each bin. */
  successes(outcomes: Uint8Array): number[] {
    const { binOf } = this;
    const counts = new Uint32Array(BINS);
    for (let index = 0; index < outcomes.length; index++) counts[binOf[index]] += outcomes[index];
    return this.filled.map((bin) => counts[bin]);
  }
}

/** A prior over the slope of a response curve, where 1 is the Rasch model's. */
export type SlopePrior = readonly { slope: number; logWeight: number }[];

/** Discriminations in real tests are about log-normal, with this spread. */
const LOG_SLOPE_SD = 0.5;
const soundGrid = indices(15).map((node) => ({ z: (node - 8) / 2, logWeight: -0.5 * ((node - 8) / 2) ** 2 }));
const soundTotal = logSumExp(soundGrid.map(({ logWeight }) => logWeight));

export const RISING: SlopePrior = soundGrid.map(({ z, logWeight }) => ({
  slope: Math.exp(LOG_SLOPE_SD * z),
  logWeight: logWeight - soundTotal,
}));
export const FALLING: SlopePrior = RISING.map(({ slope, logWeight }) => ({ slope: -slope, logWeight }));
export const FLAT: SlopePrior = [{ slope: 0, logWeight: 0 }];

/** The log odds that an average student gets a sound question right: about 65%, and seldom under 10%. */
export const USUAL_EASINESS: Normal = { mean: 0.6, sd: 1.4 };

/** The log chance of these successes under a logistic curve, averaged over its slope and, by Laplace, its easiness. */
export function logEvidence(
  bins: AbilityBins,
  successes: readonly number[],
  slopes: SlopePrior,
  prior = USUAL_EASINESS,
): number {
  const right = sum(successes);
  const precision = 1 / prior.sd ** 2;
  let easiness = Math.log((right + 0.5) / (sum(bins.size) - right + 0.5));
  return logSumExp(
    slopes.map(({ slope, logWeight }) => {
      let information = precision;
      for (let round = 0, move = 1; round < 50 && Math.abs(move) > 1e-4; round++) {
        let excess = right - precision * (easiness - prior.mean);
        information = precision;
        for (let bin = 0; bin < successes.length; bin++) {
          const chance = probabilityCorrect(slope * bins.ability[bin], -easiness);
          excess -= bins.size[bin] * chance;
          information += bins.size[bin] * chance * (1 - chance);
        }
        easiness += move = Math.max(-1, Math.min(1, excess / information));
      }
      const fit = logLikelihood(bins, successes, (bin) => easiness + slope * bins.ability[bin]);
      return logWeight + fit - 0.5 * precision * (easiness - prior.mean) ** 2 - 0.5 * Math.log(information / precision);
    }),
  );
}

function logLikelihood(bins: AbilityBins, successes: readonly number[], logOdds: (bin: number) => number): number {
  let total = 0;
  for (let bin = 0; bin < successes.length; bin++) {
    const odds = logOdds(bin);
    total += successes[bin] * odds - bins.size[bin] * Math.log1p(Math.exp(odds));
  }
  return total;
}

export interface Curve {
  /** The fitted chance of success in each bin. */
  chances: number[];
  logLikelihood: number;
}

/** Logistic regression on a polynomial in ability. A faint ridge keeps it finite when the outcomes separate. */
export function fitCurve(bins: AbilityBins, successes: readonly number[], degree: number): Curve {
  const RIDGE = 0.25;
  const powers = bins.ability.map((ability) => indices(degree + 1).map((power) => ability ** power));
  const weights = new Array<number>(degree + 1).fill(0);
  for (let round = 0, longest = 1; round < 50 && longest > 1e-5; round++) {
    const rows = weights.map((weight, row) => [
      ...weights.map((_, column) => (row === column ? RIDGE : 0)),
      -RIDGE * weight,
    ]);
    powers.forEach((x, bin) => {
      const chance = probabilityCorrect(dot(weights, x), 0);
      for (let row = 0; row <= degree; row++) {
        for (let column = 0; column <= degree; column++) {
          rows[row][column] += bins.size[bin] * chance * (1 - chance) * x[row] * x[column];
        }
        rows[row][degree + 1] += (successes[bin] - bins.size[bin] * chance) * x[row];
      }
    });
    rows.forEach((pivotRow, pivot) => {
      for (const row of rows) {
        const factor = row === pivotRow ? 0 : row[pivot] / pivotRow[pivot];
        for (let column = pivot; column < row.length; column++) row[column] -= factor * pivotRow[column];
      }
    });
    const moves = rows.map((row, index) => row[degree + 1] / row[index]);
    longest = Math.max(...moves.map(Math.abs));
    moves.forEach((move, index) => (weights[index] += move / Math.max(1, longest)));
  }
  const logOdds = powers.map((x) => dot(weights, x));
  return {
    chances: logOdds.map((odds) => probabilityCorrect(odds, 0)),
    logLikelihood: logLikelihood(bins, successes, (bin) => logOdds[bin]),
  };
}
