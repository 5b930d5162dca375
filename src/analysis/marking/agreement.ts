import { isCorrect, isPartial } from "../../ml/grading/partial-credit.js";
import type { Suggestion } from "../../ml/grading/question-grader.js";
import { incompleteBeta } from "../../psychometrics/linear-model.js";
import { Z_95 } from "../../psychometrics/statistics.js";

/** An answer drawn at random: what the grader said before it was marked, and the mark. Both are shares of the marks. */
export interface SpotCheck {
  suggested: number;
  confidence: number;
  given: number;
}

export interface Agreement {
  checks: number;
  /** On correct or incorrect. */
  agreed: number;
  /** On the exact mark. */
  exact: number;
  wronglyPassed: number;
  wronglyFailed: number;
  /** With `high`, the 95% interval of the agreement on correct or incorrect. */
  low: number;
  high: number;
  /** Whether enough partial marks have been checked, and found exact, for one to be called confident. */
  partialMarksProven: boolean;
}

const CONFIDENT = 0.9;
const EXACT_ENOUGH = 0.8;
const FEWEST_PARTIAL_CHECKS = 10;
/** A mark that is on the right side of correct, and yet not exact, is out by about this share of the marks. */
const NEAR_MISS = 0.25;

export function isSameShare(a: number, b: number): boolean {
  return Math.abs(a - b) < 1e-3;
}

export function agreementOf(checks: SpotCheck[]): Agreement {
  const isExact = ({ suggested, given }: SpotCheck): boolean => isSameShare(suggested, given);
  const wronglyPassed = checks.filter(({ suggested, given }) => isCorrect(suggested) && !isCorrect(given)).length;
  const wronglyFailed = checks.filter(({ suggested, given }) => !isCorrect(suggested) && isCorrect(given)).length;
  const agreed = checks.length - wronglyPassed - wronglyFailed;
  const partial = checks.filter(({ suggested }) => isPartial(suggested));
  return {
    checks: checks.length,
    agreed,
    exact: checks.filter(isExact).length,
    wronglyPassed,
    wronglyFailed,
    ...intervalOf(agreed, checks.length),
    partialMarksProven:
      partial.length >= FEWEST_PARTIAL_CHECKS && partial.filter(isExact).length >= CONFIDENT * partial.length,
  };
}

/**
 * Wilson's (1927) score interval, which unlike the normal one stays honest at 15 out of 15. Its top is too low after a few
 * misses: one in 15 would rule out 99%, which gives a miss in one quiz of seven. So it reaches at least the exact limit.
 */
function intervalOf(successes: number, trials: number): { low: number; high: number } {
  if (trials === 0) return { low: 0, high: 1 };
  const square = Z_95 ** 2;
  const centre = (successes + square / 2) / (trials + square);
  const reach = (Z_95 * Math.sqrt((successes * (trials - successes)) / trials + square / 4)) / (trials + square);
  return { low: Math.max(0, centre - reach), high: Math.max(Math.min(1, centre + reach), exactTop(successes, trials)) };
}

/** Clopper and Pearson's upper limit: the share at which so few successes have a chance of 2.5%. */
function exactTop(successes: number, trials: number): number {
  if (successes === trials) return 1;
  let top = 1;
  for (let step = 0.5; step > 1e-6; step /= 2)
    if (incompleteBeta(top - step, successes + 1, trials - successes) > 0.975) top -= step;
  return top;
}

/** How far a suggestion is expected to be from a person's mark, as a share of the marks. */
export function expectedError({ confidence, exactness }: Pick<Suggestion, "confidence" | "exactness">): number {
  return 1 - confidence + NEAR_MISS * Math.max(0, confidence - exactness);
}

export function isConfident({ share, confidence, exactness }: Suggestion, agreement: Agreement): boolean {
  const isTrusted = !isPartial(share) || agreement.partialMarksProven;
  return isTrusted && confidence >= CONFIDENT && exactness >= EXACT_ENOUGH;
}
