import { type Evaluation, minimize, type Minimum } from "./minimize.js";
import { Cumulants, MAX_STEPS } from "./model.js";
import { nodeSpacing, Posteriors } from "./posteriors.js";
import { itemCount, topScore } from "./response-matrix.js";
import { type ScoreGroups, stepTotals } from "./score-groups.js";
import { dot, sum } from "./statistics.js";
import { StepBlocks } from "./step-blocks.js";

export interface MarginalEvaluation extends Evaluation {
  logLikelihood: number;
  /** The information about the steps, and about the spread, if abilities were known. */
  blocks: StepBlocks;
  spreadInformation: number;
}

/** A population wider than this, in logits, means that the likelihood has no maximum. */
export const WIDEST_SPREAD = 12;

/**
 * The negative log-likelihood with normal abilities of mean 0 integrated out. A point holds the steps, then the
 * abilities' standard deviation (the spread), then any parameters of the caller's, which are taken to move with the steps.
 */
export class MarginalLikelihood {
  /** As of the last evaluation. */
  posteriors!: Posteriors;
  /** The spread's place in a point. */
  readonly spread: number;
  /** The point that the posteriors are for. A search that resumes there need not work them out again. */
  private current: Float64Array | null = null;
  private readonly totals: Float64Array;
  private readonly persons: number;

  constructor(readonly groups: ScoreGroups) {
    this.totals = stepTotals(groups);
    this.spread = this.totals.length;
    this.persons = sum(groups.size);
  }

  /** Runs `search` on a grid fine enough for `point`, and again whenever the point it finds needs a finer one. */
  onFineGrid(
    point: Float64Array,
    search: (from: Float64Array) => Minimum<MarginalEvaluation>,
  ): Minimum<MarginalEvaluation> {
    const needed = (at: Float64Array): number =>
      nodeSpacing(this.groups, { stepStart: this.groups.stepStart, steps: at }, Math.abs(at[this.spread]));
    for (let spacing = needed(point); ;) {
      if (!this.posteriors || spacing < 0.9 * this.posteriors.spacing) {
        this.posteriors = new Posteriors(this.groups, spacing);
        this.current = null;
      }
      const minimum = search(point);
      point = minimum.point;
      if (Math.abs(point[this.spread]) > WIDEST_SPREAD) return { ...minimum, converged: false };
      spacing = needed(point);
      if (spacing >= 0.9 * this.posteriors.spacing) return minimum;
    }
  }

  /** `penalise` adds a prior to each evaluation. */
  maximise(
    start: Float64Array,
    penalise?: (point: Float64Array, evaluation: MarginalEvaluation) => void,
  ): Minimum<MarginalEvaluation> {
    const evaluate = (point: Float64Array): MarginalEvaluation => {
      const evaluation = this.evaluate(point);
      penalise?.(point, evaluation);
      return evaluation;
    };
    return this.onFineGrid(start, (from) => minimize(evaluate, from, this.tolerance));
  }

  /** In logits. Far under any standard error, and looser only where each pass is costly. */
  get tolerance(): number {
    return this.groups.score.length > 5000 ? 2e-4 : 1e-7;
  }

  evaluate(point: Float64Array): MarginalEvaluation {
    const { groups, totals, spread, persons } = this;
    const sd = point[spread];
    const { posteriors } = this;
    if (point !== this.current) posteriors.update(point, { mean: 0, sd });
    this.current = point;
    const items = itemCount(groups);
    const blocks = new StepBlocks(groups.stepStart);
    const gradient = new Float64Array(point.length);
    const probabilities = new Float64Array(MAX_STEPS + 1);
    const cumulants = new Cumulants();
    let spreadInformation = 1e-9;
    let spreadGradient = -this.scoreByAbility();
    for (let node = 0; node < posteriors.z.length; node++) {
      const z = posteriors.z[node];
      for (let item = 0; item < items; item++) {
        const count = posteriors.responsesAt(node, item);
        if (count === 0) continue;
        blocks.addResponses(item, posteriors.probabilitiesAt(node, item, probabilities), count, gradient);
        cumulants.clear().add(probabilities, topScore(groups, item));
        spreadGradient += count * z * cumulants.mean;
        spreadInformation += count * z * z * cumulants.variance;
      }
    }
    for (let step = 0; step < spread; step++) gradient[step] = totals[step] - gradient[step];
    gradient[spread] = spreadGradient;
    const logLikelihood = posteriors.logNormaliser - dot(totals, point);

    const evaluation: MarginalEvaluation = {
      value: -logLikelihood,
      logLikelihood,
      gradient,
      blocks,
      spreadInformation,
      // The step of parameter-expanded EM (Liu, Rubin and Wu 1998). Plain EM crawls along a shift of the whole scale.
      precondition(vector) {
        const shift = ((sum(vector) - vector[spread]) * sd * sd) / persons;
        const stretch = vector[spread] * (1 / evaluation.spreadInformation + (sd * sd) / (2 * persons));
        blocks.solve(vector);
        vector.fill(0, spread);
        for (let index = 0; index < vector.length; index++) vector[index] += shift;
        vector[spread] = stretch;
      },
    };
    return evaluation;
  }

  /** The sum over persons of raw score × posterior mean of z. */
  private scoreByAbility(): number {
    const { start, firstNode, weight, z } = this.posteriors;
    const { score, size } = this.groups;
    let total = 0;
    for (let group = 0; group < score.length; group++) {
      let mean = 0;
      for (let place = start[group], node = firstNode[group]; place < start[group + 1]; place++) {
        mean += weight[place] * z[node++];
      }
      total += size[group] * score[group] * mean;
    }
    return total;
  }
}
