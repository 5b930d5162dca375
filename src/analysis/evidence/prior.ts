import { groupBy } from "../../domain/collections.js";
import { type CoursePrior, PRIOR_SOURCES, type PriorSource, type SourceRecord } from "../../domain/evidence.js";
import { dot, mean, sum } from "../../psychometrics/statistics.js";
import type { Scores } from "./scores.js";
import type { Target } from "./targets.js";
import { type Observation, WeightedRegression } from "./weighted-regression.js";

export interface PriorCase {
  scores: Scores;
  target: Target | null;
  /** Equal for a question and its copies. */
  copyKey: string;
}

/** What the rest of the course says of one question that has a target. */
export interface HeldOut {
  target: Target;
  /** Measured from the scale's mean score. */
  scores: Scores;
  sources: CoursePrior["sources"];
}

/** How much a source's weight differs between courses. The larger it is, the sooner a course's own marks decide. */
const WEIGHT_SD = 0.6;

interface Row extends Observation, Omit<HeldOut, "sources"> {
  index: number;
  copyKey: string;
  /** From 0 to 1: the share of its target's variance that is real. */
  reliability: number;
}

/** Fits the sources' weights to a course. Each question is also given the fit that saw neither it nor its copies. */
export function fitPrior(
  cases: PriorCase[],
  shipped: Record<PriorSource, number>,
): { prior: CoursePrior; heldOut: (HeldOut | null)[] } {
  const known = cases.flatMap(({ target, ...rest }, index) => (target ? { ...rest, target, index } : []));
  const rows = [...groupBy(known, ({ target }) => target.scale).values()].flatMap(rowsOfScale);
  const regression = new WeightedRegression(
    PRIOR_SOURCES.map((source) => ({ mean: shipped[source], sd: WEIGHT_SD })),
    rows,
  );
  const folds = [...groupBy(rows, ({ copyKey }) => copyKey).values()].map((copies) => {
    const weights = regression.solve(copies);
    return { copies, weights, tallies: talliesOf(copies, weights) };
  });
  const total = (pick: (tally: Tally) => number, term: number): number =>
    sum(folds.map(({ tallies }) => pick(tallies[term])));
  const totals = PRIOR_SOURCES.map((_, term) => ({
    questions: total(({ questions }) => questions, term),
    information: total(({ information }) => information, term),
    explained: total(({ explained }) => explained, term),
  }));
  const courseScores = PRIOR_SOURCES.map((source) => cases.flatMap(({ scores }) => scores[source] ?? []));
  const centres = courseScores.map((scores) => (scores.length > 0 ? mean(scores) : null));
  const spreads = courseScores.map(
    (scores, term) => sum(scores.map((score) => (score - centres[term]!) ** 2)) / (scores.length || 1),
  );

  const recordsOf = (weights: number[], left?: Tally[]): CoursePrior["sources"] => {
    const entries = PRIOR_SOURCES.map((source, term): [PriorSource, SourceRecord] => [
      source,
      {
        weight: weights[term],
        centre: centres[term],
        variance: spreads[term],
        questions: totals[term].questions - (left?.[term].questions ?? 0),
        information: totals[term].information - (left?.[term].information ?? 0),
        explained: totals[term].explained - (left?.[term].explained ?? 0),
      },
    ]);
    return Object.fromEntries(entries) as CoursePrior["sources"];
  };

  const heldOut: (HeldOut | null)[] = cases.map(() => null);
  for (const { copies, weights, tallies } of folds) {
    const sources = recordsOf(weights, tallies);
    for (const { index, target, scores } of copies) heldOut[index] = { target, scores, sources };
  }
  return {
    prior: { sources: recordsOf(regression.solve()), scales: [...new Set(rows.map(({ target }) => target.scale))] },
    heldOut,
  };
}

type Tally = Pick<SourceRecord, "questions" | "information" | "explained">;

/** A prediction p of an outcome y lowers the squared error by p(2y − p), which each source shares by its part of p. */
function talliesOf(rows: Row[], weights: number[]): Tally[] {
  return PRIOR_SOURCES.map((source, term) => {
    const heard = rows.filter(({ scores, reliability }) => source in scores && reliability > 0);
    const gains = heard.map(
      ({ values, outcome, reliability }) =>
        reliability * weights[term] * values[term] * (2 * outcome - dot(weights, values)),
    );
    return {
      questions: heard.length,
      information: sum(heard.map(({ reliability }) => reliability)),
      explained: sum(gains),
    };
  });
}

function rowsOfScale(cases: (PriorCase & { target: Target; index: number })[]): Row[] {
  const centres = PRIOR_SOURCES.map((source) => mean(cases.flatMap(({ scores }) => scores[source] ?? [])));
  return cases.map(({ index, copyKey, target, scores: raw }) => {
    const scores: Scores = {};
    PRIOR_SOURCES.forEach((source, term) => source in raw && (scores[source] = raw[source]! - centres[term]));
    const { logit, se, scale } = target;
    // A question that is alone on its scale lies at that scale's origin, whatever its responses.
    const precision = cases.length > 1 ? 1 / (scale.sd ** 2 + se ** 2) : 0;
    const values = PRIOR_SOURCES.map((source) => scores[source] ?? 0);
    const reliability = precision * scale.sd ** 2;
    return { index, copyKey, target, scores, values, outcome: logit - scale.mean, precision, reliability };
  });
}
