import type { Normal } from "../domain/difficulty.js";
import { blockStandardErrors, MAX_INVERTED_STEPS } from "./information.js";
import { marginalInformation } from "./marginal-information.js";
import { type MarginalEvaluation, MarginalLikelihood, WIDEST_SPREAD } from "./marginal-likelihood.js";
import { minimize } from "./minimize.js";
import { centred, ranAway, type RaschFit } from "./rasch-fit.js";
import { type ScoreGroups, startingSteps } from "./score-groups.js";
import { sum } from "./statistics.js";

export interface MarginalFit extends RaschFit {
  /** Of the abilities' variance; null where the information matrix was too large to invert. */
  varianceSe: number | null;
}

/** In logits. The search approaches a spread of 0 slowly, since the likelihood is level there. */
const NO_SPREAD = 0.02;

/** Marginal maximum likelihood with normal abilities (Bock and Aitkin 1981). Null where no finite maximum exists. */
export function fitMml(groups: ScoreGroups): MarginalFit | null {
  const likelihood = new MarginalLikelihood(groups);
  const { spread } = likelihood;
  const { point, evaluation, converged } = likelihood.maximise(Float64Array.from([...startingSteps(groups), 1]));
  if (!converged) return null;
  const sd = Math.abs(point[spread]) < NO_SPREAD ? 0 : Math.abs(point[spread]);
  // On that boundary the spread has no information of its own to invert, and counts as known.
  if (sd === 0) evaluation.spreadInformation *= 1e6;
  const errors =
    spread > MAX_INVERTED_STEPS
      ? { ...blockStandardErrors(evaluation.blocks), variances: null }
      : marginalInformation(likelihood.posteriors, evaluation).standardErrors();
  const { origin, ...items } = centred(groups.stepStart, point);
  if (!errors || ranAway(items.steps, errors.stepSe)) return null;
  return {
    ...items,
    se: errors.se,
    stepSe: errors.stepSe,
    population: { mean: -origin, sd },
    varianceSe: errors.variances && 2 * sd * Math.sqrt(errors.variances[spread]),
    logLikelihood: evaluation.logLikelihood,
  };
}

/** The normal population that best explains the scores, for methods that estimate the steps without one. */
export function fitPopulation(groups: ScoreGroups, steps: Float64Array): Normal {
  const likelihood = new MarginalLikelihood(groups);
  const { spread } = likelihood;
  const persons = sum(groups.size);
  // The steps move only together, which is the population's mean moving the other way.
  const evaluate = (point: Float64Array): MarginalEvaluation => {
    const evaluation = likelihood.evaluate(point);
    const { blocks, spreadInformation } = evaluation;
    const slack = point[spread] ** 2 / persons;
    evaluation.precondition = (vector) => {
      vector.fill(sum(vector.subarray(0, spread)) * (1 / sum(blocks.values) + slack), 0, spread);
      vector[spread] *= 1 / spreadInformation + slack / 2;
    };
    return evaluation;
  };
  const { point } = likelihood.onFineGrid(Float64Array.from([...steps, 1]), (from) =>
    minimize(evaluate, from, likelihood.tolerance),
  );
  const sd = Math.min(Math.abs(point[spread]), WIDEST_SPREAD);
  return { mean: steps[0] - point[0], sd: sd < NO_SPREAD ? 0 : sd };
}
