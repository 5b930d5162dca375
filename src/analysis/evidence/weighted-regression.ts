import type { Normal } from "../../domain/difficulty.js";

export interface Observation {
  values: number[];
  outcome: number;
  precision: number;
}

const MOST_SWEEPS = 200;

/** Bayesian linear regression on sufficient statistics, so that leaving a few observations out costs next to nothing. */
export class WeightedRegression {
  private readonly products: number[][];
  private readonly moments: number[];

  constructor(
    private readonly priors: Normal[],
    observations: Observation[],
  ) {
    this.products = priors.map(() => priors.map(() => 0));
    this.moments = priors.map(() => 0);
    this.add(observations, 1);
  }

  /** The likeliest coefficients of those that are not negative: a source may say nothing, but never its opposite. */
  solve(without: Observation[] = []): number[] {
    this.add(without, -1);
    const coefficients = this.priors.map(({ mean }) => mean);
    for (let sweep = 0, moved = Infinity; sweep < MOST_SWEEPS && moved > 1e-10; sweep++) {
      moved = 0;
      this.priors.forEach(({ mean, sd }, term) => {
        const row = this.products[term];
        const others = row.reduce(
          (sum, product, other) => (other === term ? sum : sum + product * coefficients[other]),
          0,
        );
        const best = Math.max(0, (mean / sd ** 2 + this.moments[term] - others) / (1 / sd ** 2 + row[term]));
        moved += Math.abs(best - coefficients[term]);
        coefficients[term] = best;
      });
    }
    this.add(without, 1);
    return coefficients;
  }

  private add(observations: Observation[], sign: number): void {
    for (const { values, outcome, precision } of observations) {
      values.forEach((value, term) => {
        this.moments[term] += sign * precision * value * outcome;
        values.forEach((second, other) => (this.products[term][other] += sign * precision * value * second));
      });
    }
  }
}
