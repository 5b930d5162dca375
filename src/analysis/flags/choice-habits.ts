import type { Normal } from "../../domain/difficulty.js";
import { USUAL_EASINESS } from "../../psychometrics/response-curve.js";
import { logGamma, logSumExp, sum } from "../../psychometrics/statistics.js";

/** Dirichlet concentrations for how wrong answers divide among distractors: from any split at all to nearly even. */
const EVENNESS = [1, 2, 4, 8, 25];
/** However evenly an author's distractors draw, this share of questions has one that traps a misconception. */
const TRAPS = 0.08;
/** The usual easiness counts for as much as this many of the course's own questions. */
const USUAL_WEIGHT = 6;

/** How many chose a question's key, then how many chose each distractor. */
export type ChoiceCounts = readonly number[];

/** What a course's choice questions are like, against which one of them can look wrongly keyed. */
export class ChoiceHabits {
  /** The log odds that an average student chooses the right answer. */
  readonly easiness: Normal;
  private readonly logChances: number[];

  constructor(questions: readonly ChoiceCounts[]) {
    // Averaging over abilities flattens log odds by about this factor.
    const logOdds = questions.map(([keyed, ...wrong]) => 1.15 * Math.log((keyed + 0.5) / (sum(wrong) + 0.5)));
    const weight = USUAL_WEIGHT + logOdds.length;
    const mean = (USUAL_WEIGHT * USUAL_EASINESS.mean + sum(logOdds)) / weight;
    const squares = USUAL_WEIGHT * USUAL_EASINESS.sd ** 2 + sum(logOdds.map((own) => (own - mean) ** 2));
    this.easiness = { mean, sd: Math.sqrt(squares / weight) };
    this.logChances = EVENNESS.map((evenness) => sum(questions.map((counts) => logSplit(counts.slice(1), evenness))));
  }

  /** The log chance of wrong answers in these numbers, going by every question but the one whose counts are `own`. */
  logSplitChance(wrong: ChoiceCounts, own: ChoiceCounts): number {
    const weights = EVENNESS.map((evenness, index) => this.logChances[index] - logSplit(own.slice(1), evenness));
    return (
      logSumExp(EVENNESS.map((evenness, index) => weights[index] + logSplit(wrong, evenness))) - logSumExp(weights)
    );
  }
}

function logSplit(wrong: ChoiceCounts, evenness: number): number {
  return logSumExp([
    Math.log(1 - TRAPS) + logDirichletMultinomial(wrong, evenness),
    Math.log(TRAPS) + logDirichletMultinomial(wrong, 1),
  ]);
}

/** Of one sequence of choices with these counts. */
function logDirichletMultinomial(counts: ChoiceCounts, concentration: number): number {
  const whole = concentration * counts.length;
  const parts = counts.map((count) => logGamma(count + concentration) - logGamma(concentration));
  return sum(parts) + logGamma(whole) - logGamma(whole + sum(counts));
}
