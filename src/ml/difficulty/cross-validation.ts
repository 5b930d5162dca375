import { groupMeans, PENALTIES, ridgePath, type Regression, type RidgeFit } from "./ridge.js";
import { precisionOf, residualSd } from "./spread.js";

export const FOLD_COUNT = 5;
/** The shares of a prediction that the second view may get. Neither is ever dropped: two noisy guesses beat one. */
const MIXES = [0.5, 0.3, 0.7];

/** What is fitted: a penalty and a share of the prediction for each view that is used. */
export interface Choice {
  penalties: number[];
  shares: number[];
}

/** The regressions of every view and penalty, trained without some folds. */
export interface Trained {
  weights: Float64Array;
  /** By view, then by penalty. */
  fits: RidgeFit[][];
  /** By view, then by penalty, then by row: scores with their intercepts. */
  predictions: Float64Array[][];
}

/**
 * Nested cross-validation. A fold's predictions come from a choice made on the other folds alone, each predicted by a
 * fit that saw neither it nor the first. One fit serves both orders of a pair of folds.
 */
export class CrossValidator {
  private readonly trained = new Map<string, Trained>();

  constructor(
    private readonly views: Regression[],
    private readonly standardErrors: number[],
    readonly folds: number[],
  ) {}

  without(...folds: number[]): Trained {
    const key = folds.sort().join();
    if (!this.trained.has(key)) this.trained.set(key, this.train(folds));
    return this.trained.get(key)!;
  }

  /** The best choice among the first `viewCount` views, and the spread of its errors, all without those folds. */
  choose(viewCount: number, ...excluded: number[]): Choice & { sd: number } {
    const rows = this.folds.flatMap((fold, row) => (excluded.includes(fold) ? [] : [row]));
    const inner = Array.from({ length: FOLD_COUNT }, (_, fold) =>
      excluded.includes(fold) ? null : this.without(fold, ...excluded),
    );
    const { targets } = this.views[0];
    const all = this.weightsWithout(excluded);
    const weights = rows.map((row) => all[row]);
    const errors = this.views
      .slice(0, viewCount)
      .map((_, view) =>
        PENALTIES.map((_, penalty) =>
          rows.map((row) => inner[this.folds[row]]!.predictions[view][penalty][row] - targets[row]),
        ),
      );
    const errorsOf = ({ penalties, shares }: Choice): number[] =>
      rows.map((_, at) => shares.reduce((sum, share, view) => sum + share * errors[view][penalties[view]][at], 0));
    const best = (choices: Choice[]): Choice => {
      const losses = choices.map((choice) =>
        errorsOf(choice).reduce((sum, error, at) => sum + weights[at] * error ** 2, 0),
      );
      return choices[losses.indexOf(Math.min(...losses))];
    };

    const penalties = errors.map((_, view) => {
      const shares = errors.map((_, other) => Number(other === view));
      return best(PENALTIES.map((_, penalty) => ({ penalties: shares.map(() => penalty), shares }))).penalties[view];
    });
    const choice = best(
      viewCount === 1 ? [{ penalties, shares: [1] }] : MIXES.map((mix) => ({ penalties, shares: [1 - mix, mix] })),
    );
    const standardErrors = rows.map((row) => this.standardErrors[row]);
    return { ...choice, sd: residualSd(errorsOf(choice), standardErrors, weights) };
  }

  private train(excluded: number[]): Trained {
    const weights = this.weightsWithout(excluded);
    const fits = this.views.map((view) => ridgePath(view, weights));
    const predictions = fits.map((path) =>
      path.map(({ scores }) => {
        const { intercepts, intercept } = interceptsOf(this.views[0], weights, scores);
        return scores.map((score, row) => score + (intercepts[this.views[0].groups[row]] ?? intercept));
      }),
    );
    return { weights, fits, predictions };
  }

  /** Precisions, with a mean of 1. */
  private weightsWithout(excluded: number[]): Float64Array {
    const weights = Float64Array.from(this.standardErrors, (se, row) =>
      excluded.includes(this.folds[row]) ? 0 : precisionOf(se),
    );
    const used = weights.filter((weight) => weight > 0);
    const mean = used.reduce((a, b) => a + b) / used.length;
    return weights.map((weight) => weight / mean);
  }
}

/** Each group's intercept, null where it has no weight, and the one that fits all the groups together. */
export function interceptsOf(
  regression: Regression,
  weights: Float64Array,
  scores: Float64Array,
): { intercepts: (number | null)[]; intercept: number } {
  const residuals = regression.targets.map((target, row) => target - scores[row]);
  const together = { groups: new Int32Array(scores.length), groupCount: 1 };
  return {
    intercepts: groupMeans(regression, weights, residuals),
    intercept: groupMeans(together, weights, residuals)[0]!,
  };
}
