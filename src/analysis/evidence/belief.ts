import type { Measure } from "../../domain/calibration.js";
import type { DatasetQuestion } from "../../domain/dataset.js";
import type { Normal } from "../../domain/difficulty.js";
import { type CoursePrior, PRIOR_SOURCES, type SourceEstimate } from "../../domain/evidence.js";
import { logitOfErrorRate } from "../../psychometrics/error-rate.js";
import { sum } from "../../psychometrics/statistics.js";
import type { Scores } from "./scores.js";
import type { Target } from "./targets.js";

/** A belief about a difficulty, with the part that each source has in it. */
export interface Belief extends Normal {
  sources: SourceEstimate[];
}

/** How many well-measured questions it takes for a course's record of a source to count as much as what was expected. */
const EXPECTATION_QUESTIONS = 10;
/** However well the sources did, this share of the variance is left to the responses. */
const LEAST_RESIDUAL = 0.15;
/** How far a rewrite or a new class is taken to move a difficulty, in logits. */
const CHANGE_SD = 0.7;

/**
 * The regression's prediction, with its residual as the spread. `scores` are measured from the course's mean scores,
 * and `textSd` is the residual that the text model found for itself, which stands until the course has tried the model.
 */
export function priorBelief(
  scale: Normal,
  scores: Scores,
  records: CoursePrior["sources"],
  textSd: number | null,
): Belief {
  const heard = PRIOR_SOURCES.filter((source) => source in scores);
  const sources = heard.map((source) => {
    const { weight } = records[source];
    return { source, logit: scale.mean + scores[source]!, weight, shift: weight * scores[source]! };
  });
  const explainedBy = heard.map((source) => {
    const { weight, variance, information, explained } = records[source];
    if (source === "TEXT_MODEL" && information === 0) return scale.sd ** 2 - textSd! ** 2;
    const expected = weight ** 2 * variance;
    return (EXPECTATION_QUESTIONS * expected + explained) / (EXPECTATION_QUESTIONS + information);
  });
  const least = LEAST_RESIDUAL * Math.min(scale.sd, textSd ?? Infinity) ** 2;
  const residual = Math.max(scale.sd ** 2 - sum(explainedBy), least);
  return { mean: scale.mean + sum(sources.map(({ shift }) => shift)), sd: Math.sqrt(residual), sources };
}

/** Responses that were given to a question before it was rewritten, or in the course that it was copied from. */
export interface EarlierResponses {
  previous: Measure | null;
  inherited?: DatasetQuestion["inherited"];
}

/** They say more than any reading of the text, and so take the regression's place. Null where there are none. */
export function earlierBelief(
  { previous, inherited }: EarlierResponses,
  scale: { id: string | null; population: Normal; difficulties: Normal },
): Belief | null {
  const earlier = previous ?? inherited;
  if (!earlier) return null;
  const logit = previous?.scale === scale.id ? previous.logit : logitOfErrorRate(earlier.errorRate, scale.population);
  const source: SourceEstimate = {
    source: "EARLIER_RESPONSES",
    logit,
    weight: 1,
    shift: logit - scale.difficulties.mean,
  };
  return { mean: logit, sd: Math.hypot(earlier.se, CHANGE_SD), sources: [source] };
}

/** Bayes' rule, with the responses' likelihood taken as normal. `measured` is the Rasch estimate that they gave alone. */
export function updated(prior: Belief, { logit, se, scale }: Target, measured: number): Belief {
  const precision = 1 / se ** 2;
  const total = precision + 1 / prior.sd ** 2;
  const weight = precision / total;
  const sources: SourceEstimate[] = [
    ...prior.sources.map((each) => ({ ...each, weight: (1 - weight) * each.weight, shift: (1 - weight) * each.shift })),
    { source: "RESPONSES", logit: measured, weight, shift: weight * (logit - scale.mean) },
  ];
  return { mean: scale.mean + sum(sources.map(({ shift }) => shift)), sd: 1 / Math.sqrt(total), sources };
}
