import { normalCdf } from "../../psychometrics/statistics.js";

export interface Belief {
  mean: number;
  variance: number;
}

/** An observation's effect, as a normal likelihood: its precision, and its mean times that. */
type Site = [precision: number, shift: number];
/** The site of observation `at`, given what all the others say of its value. */
type Likelihood = (at: number, others: Belief) => Site;

/**
 * A zero-mean Gaussian process, conditioned by expectation propagation (Rasmussen and Williams 2006, §3.6). It takes no
 * Newton steps, which diverge on a handful of separable answers.
 */
export class Posterior {
  private readonly weights: Float64Array;
  /** The lower triangle of the inverse of the kernel plus the sites' variances, row by row. */
  private readonly inverse: Float64Array[];

  private constructor(kernel: Float64Array[], likelihood: Likelihood, sweeps: number) {
    const size = kernel.length;
    const covariance = kernel.map((row, at) => row.slice(0, at + 1));
    const [mean, precision, shift, column] = [0, 0, 0, 0].map(() => new Float64Array(size));
    for (let step = 0; step < sweeps * size; step++) {
      const at = step % size;
      for (let other = 0; other < size; other++)
        column[other] = other < at ? covariance[at][other] : covariance[other][at];
      const variance = 1 / (1 / column[at] - precision[at]);
      const site = likelihood(at, { mean: variance * (mean[at] / column[at] - shift[at]), variance });
      const [tighter, moved] = [site[0] - precision[at], site[1] - shift[at]];
      [precision[at], shift[at]] = site;
      const scale = 1 + tighter * column[at];
      const pull = (moved - tighter * mean[at]) / scale;
      for (let row = 0; row < size; row++) {
        mean[row] += pull * column[row];
        subtractMultiple(covariance[row], column, (tighter / scale) * column[row]);
      }
    }
    this.weights = shift.map((value, at) => value - precision[at] * mean[at]);
    this.inverse = covariance.map((row, i) =>
      row.map((value, j) => precision[i] * (Number(i === j) - value * precision[j])),
    );
  }

  /** From outcomes that are true with chance Φ(offset + value). */
  static ofOutcomes(kernel: Float64Array[], offsets: number[], outcomes: boolean[]): Posterior {
    const likelihood: Likelihood = (at, { mean, variance }) => {
      const sign = outcomes[at] ? 1 : -1;
      const spread = Math.sqrt(1 + variance);
      const z = (sign * (offsets[at] + mean)) / spread;
      const hazard = z < -20 ? -z - 1 / z : Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI) / normalCdf(z);
      const curvature = (hazard * (z + hazard)) / (1 + variance);
      const scale = 1 - variance * curvature;
      return [curvature / scale, ((sign * hazard) / spread + mean * curvature) / scale];
    };
    return new Posterior(kernel, likelihood, 3);
  }

  /** From values seen through normal noise of that variance. */
  static ofValues(kernel: Float64Array[], values: number[], noise: number): Posterior {
    return new Posterior(kernel, (at) => [1 / noise, values[at] / noise], 1);
  }

  /** Of a point with these covariances with the observations, and this variance of its own. */
  at(covariances: Float64Array, variance: number): Belief {
    let mean = 0;
    for (let i = 0; i < covariances.length; i++) {
      const row = this.inverse[i];
      let sum = 0;
      for (let j = 0; j < i; j++) sum += row[j] * covariances[j];
      variance -= covariances[i] * (2 * sum + row[i] * covariances[i]);
      mean += this.weights[i] * covariances[i];
    }
    return { mean, variance: Math.max(0, variance) };
  }
}

function subtractMultiple(target: Float64Array, source: Float64Array, factor: number): void {
  for (let at = 0; at < target.length; at++) target[at] -= factor * source[at];
}
