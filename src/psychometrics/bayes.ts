import type { Normal } from "../domain/difficulty.js";
import { blockStandardErrors, MAX_INVERTED_STEPS, type StandardErrors } from "./information.js";
import { marginalInformation } from "./marginal-information.js";
import { type MarginalEvaluation, MarginalLikelihood } from "./marginal-likelihood.js";
import { difficultiesOf } from "./model.js";
import { posteriorMeans } from "./posterior-means.js";
import { centred, type RaschFit } from "./rasch-fit.js";
import { indices, itemCount, topScore } from "./response-matrix.js";
import { type ScoreGroups, startingSteps } from "./score-groups.js";
import { dot, logSumExp, mean } from "./statistics.js";

/** Of the log of the abilities' standard deviation: most classes lie between 0.55 and 1.8 logits. */
const LOG_SPREAD: Normal = { mean: 0, sd: 0.3 };
/** Of the log of the difficulties' standard deviation. On the wide side, since real tests have outliers that a narrow prior hides. */
const LOG_WIDTH: Normal = { mean: Math.log(1.5), sd: 0.25 };
/** How far the mean difficulty may lie from the mean ability. It matters only when nearly every answer is the same. */
const CENTRE_SD = 2;
/** How closely the centre is tied to the mean difficulty, where items have priors that are measured from it. */
const TIE_SD = 0.03;
/** How far an item's steps lie from their mean. */
export const STEP_SD = 1.2;

/**
 * The hierarchical Rasch model. Difficulties are normal around a common centre, with a width that is learnt from the
 * items, so every estimate is finite. An item with a prior of its own, on the scale that is centred on 0, uses it instead.
 * Estimates are posterior means; their errors are Laplace's, plus what the uncertainty in the width adds.
 */
export function fitBayes(groups: ScoreGroups, priors: readonly (Normal | null)[] = []): RaschFit {
  const likelihood = new MarginalLikelihood(groups);
  const prior = new Prior(groups.stepStart, priors);
  const steps = startingSteps(groups);
  let point: Float64Array = Float64Array.from([...steps, 1, mean(steps)]);
  let evaluation: MarginalEvaluation;
  let width: WidthPosterior;
  let means: Float64Array;
  for (let round = 0; ; round++) {
    ({ point, evaluation } = likelihood.maximise(point, (at, result) => prior.penalise(at, result)));
    means = posteriorMeans(point, likelihood.posteriors, evaluation.blocks);
    width = prior.widthPosterior(means, evaluation);
    if (width.largestMove < Math.max(5e-6, 2 * likelihood.tolerance) || round === 30) break;
    prior.width = width.estimate;
  }

  const errors = laplaceErrors(likelihood, prior, evaluation);
  const { stepStart } = groups;
  for (let item = 0; item < itemCount(groups); item++) {
    const widen = (se: number): number => Math.sqrt(se * se + width.addedVariance[item]);
    errors.se[item] = widen(errors.se[item]);
    for (let step = stepStart[item]; step < stepStart[item + 1]; step++)
      errors.stepSe[step] = widen(errors.stepSe[step]);
  }
  const { origin, ...items } = centred(stepStart, means);
  return {
    ...items,
    se: errors.se,
    stepSe: errors.stepSe,
    population: { mean: -origin, sd: point[likelihood.spread] },
    logLikelihood: evaluation.logLikelihood,
  };
}

function laplaceErrors(likelihood: MarginalLikelihood, prior: Prior, evaluation: MarginalEvaluation): StandardErrors {
  const { groups, spread } = likelihood;
  if (spread > MAX_INVERTED_STEPS) return blockStandardErrors(evaluation.blocks);
  const information = marginalInformation(likelihood.posteriors, evaluation);
  const centre = spread + 1;
  information.add(centre, centre, 1 / CENTRE_SD ** 2);
  for (let item = 0; item < itemCount(groups); item++) {
    information.add(centre, centre, prior.precision(item));
    for (let step = groups.stepStart[item]; step < groups.stepStart[item + 1]; step++) {
      information.add(centre, step, -prior.precision(item) / topScore(groups, item));
    }
  }
  if (prior.tie > 0) {
    prior.tieGradient().forEach((share, row, shares) => {
      for (let column = 0; column <= row; column++) information.add(row, column, prior.tie * share * shares[column]);
    });
  }
  return information.standardErrors() ?? blockStandardErrors(evaluation.blocks);
}

interface WidthPosterior {
  estimate: number;
  /** How far any difficulty would move if the estimate were adopted. */
  largestMove: number;
  /** By item: the variance of its estimate over the posterior of the width. */
  addedVariance: Float64Array;
}

/** The prior over a point of steps, spread and centre. */
class Prior {
  width = Math.exp(LOG_WIDTH.mean);
  /** The precision of the tie between the centre and the mean difficulty. */
  readonly tie: number;
  private readonly own: (Normal | null)[];

  constructor(
    readonly stepStart: Uint32Array,
    own: readonly (Normal | null)[],
  ) {
    // Where every item has a prior, only their differences say anything.
    const offset = own.length > 0 && own.every(Boolean) ? mean(own.map((prior) => prior!.mean)) : 0;
    this.own = own.map((prior) => prior && { mean: prior.mean - offset, sd: prior.sd });
    this.tie = own.some(Boolean) ? 1 / TIE_SD ** 2 : 0;
  }

  /** How the gap between the mean difficulty and the centre changes with each parameter. */
  tieGradient(): Float64Array {
    const items = itemCount(this);
    const shares = indices(items).flatMap((item) =>
      new Array<number>(topScore(this, item)).fill(1 / items / topScore(this, item)),
    );
    return Float64Array.from([...shares, 0, -1]);
  }

  precision(item: number, width = this.width): number {
    return 1 / (this.own[item]?.sd ?? width) ** 2;
  }

  penalise(point: Float64Array, evaluation: MarginalEvaluation): void {
    const { stepStart } = this;
    const { gradient, blocks } = evaluation;
    const spread = point.length - 2;
    const centre = point.length - 1;
    let centreInformation = 1 / CENTRE_SD ** 2;
    difficultiesOf({ stepStart, steps: point }).forEach((difficulty, item) => {
      const top = topScore(this, item);
      const precision = this.precision(item);
      const gap = difficulty - point[centre] - (this.own[item]?.mean ?? 0);
      evaluation.value += 0.5 * precision * gap * gap;
      gradient[centre] -= precision * gap;
      centreInformation += precision;
      for (let row = 0; row < top; row++) {
        const offset = point[stepStart[item] + row] - difficulty;
        evaluation.value += 0.5 * (offset / STEP_SD) ** 2;
        gradient[stepStart[item] + row] += (precision * gap) / top + offset / STEP_SD ** 2;
        for (let column = 0; column < top; column++) {
          blocks.values[blocks.start[item] + row * top + column] +=
            precision / top ** 2 + (Number(row === column) - 1 / top) / STEP_SD ** 2;
        }
      }
    });
    evaluation.value += 0.5 * (point[centre] / CENTRE_SD) ** 2;
    gradient[centre] += point[centre] / CENTRE_SD ** 2;

    if (this.tie > 0) {
      const direction = this.tieGradient();
      const gap = dot(direction, point);
      evaluation.value += 0.5 * this.tie * gap * gap;
      direction.forEach((share, index) => (gradient[index] += this.tie * gap * share));
      centreInformation += this.tie;
    }

    const sd = point[spread];
    const deviation = (Math.log(sd) - LOG_SPREAD.mean) / LOG_SPREAD.sd;
    evaluation.value += sd > 0 ? 0.5 * deviation * deviation : Infinity;
    gradient[spread] += deviation / (LOG_SPREAD.sd * sd);
    evaluation.spreadInformation += 1 / (LOG_SPREAD.sd * sd) ** 2;

    const { precondition } = evaluation;
    evaluation.precondition = (vector) => {
      const own = vector[centre] / centreInformation;
      precondition(vector);
      vector[centre] += own;
    };
  }

  /** Integrates over the width, with each item's likelihood replaced by the normal curve that fits it at the mode. */
  widthPosterior(point: Float64Array, { blocks }: MarginalEvaluation): WidthPosterior {
    const { stepStart } = this;
    const centre = point[point.length - 1];
    const gaps = difficultiesOf({ stepStart, steps: point }).map(
      (at, item) => at - centre - (this.own[item]?.mean ?? 0),
    );
    const evidence = blockStandardErrors(blocks).se.map((se, item) =>
      Math.max(1e-6, 1 / se ** 2 - this.precision(item)),
    );
    const observed = gaps.map((gap, item) => gap * (1 + this.precision(item) / evidence[item]));
    const shrunk = (item: number, width: number): number =>
      observed[item] / (1 + this.precision(item, width) / evidence[item]);

    // The posterior narrows as items are added, and the grid must keep up.
    const nodes = 40 + 10 * Math.ceil(Math.sqrt(gaps.length));
    const logWidths = indices(nodes + 1).map((node) => LOG_WIDTH.mean + LOG_WIDTH.sd * (12 * (node / nodes) - 6));
    const logDensities = logWidths.map((logWidth) => {
      const width = Math.exp(logWidth);
      let deviance = ((logWidth - LOG_WIDTH.mean) / LOG_WIDTH.sd) ** 2;
      let centreInformation = 1 / CENTRE_SD ** 2;
      for (let item = 0; item < gaps.length; item++) {
        const variance = 1 / this.precision(item, width) + 1 / evidence[item];
        deviance += Math.log(variance) + observed[item] ** 2 / variance;
        centreInformation += 1 / variance;
      }
      return -0.5 * (deviance + Math.log(centreInformation));
    });
    const total = logSumExp(logDensities);
    const weights = logDensities.map((density) => Math.exp(density - total));
    const widths = logWidths.map(Math.exp);
    const estimate = Math.exp(dot(weights, logWidths));
    let largestMove = 0;
    const addedVariance = gaps.map((gap, item) => {
      const adopted = shrunk(item, estimate);
      largestMove = Math.max(largestMove, Math.abs(adopted - gap));
      return weights.reduce(
        (variance, weight, node) => variance + weight * (shrunk(item, widths[node]) - adopted) ** 2,
        0,
      );
    });
    return { estimate, largestMove, addedVariance };
  }
}
