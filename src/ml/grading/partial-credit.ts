import { mean, sum } from "../../psychometrics/statistics.js";
import { Posterior } from "./gaussian-process.js";
import type { PreparedQuestion } from "./prepare.js";
import type { GivenMark } from "./question-grader.js";

/** An answer is correct where it has this share of the marks. */
const PASS = 0.8;
/** After this many marks with none partial, the question is taken to be marked all or nothing. */
const ALL_OR_NOTHING = 8;
/** A unit of the classifier's scale is worth about this share of the marks. */
const SHARE_A_UNIT = 0.045;
const NOISE = 6;

export function isCorrect(share: number): boolean {
  return share >= PASS - 1e-9;
}

export function isPartial(share: number): boolean {
  return share > 1e-9 && share < 1 - 1e-9;
}

/**
 * The exact mark, once an answer is judged correct or not. It is one that a person has given to this question, or all
 * or nothing; before any partial mark is given, it is what the covered parts of the reference are worth.
 */
export class PartialCredit {
  private readonly counts = new Map<number, number>([
    [0, 0.5],
    [1, 0.5],
  ]);
  private readonly posterior: Posterior | null = null;
  private readonly offset: number = 0;

  constructor(
    private readonly question: PreparedQuestion,
    private readonly marks: GivenMark[],
    kernel: Float64Array[],
  ) {
    if (!marks.some(({ share }) => isPartial(share))) return;
    for (const { share } of marks) this.counts.set(share, (this.counts.get(share) ?? 0) + 1);
    const residuals = marks.map(({ answer, share }) => share - this.expected(answer));
    this.offset = mean(residuals);
    this.posterior = Posterior.ofValues(
      kernel,
      residuals.map((value) => (value - this.offset) / SHARE_A_UNIT),
      NOISE,
    );
  }

  /** Whether a person has given this question a partial mark. */
  get isLearned(): boolean {
    return this.posterior !== null;
  }

  /** `certainty` is the chance of that exact mark, given that the answer is on the right side of correct. */
  of(
    answer: number,
    chance: number,
    covariances: Float64Array,
    ownVariance: number,
  ): { share: number; certainty: number } {
    const correct = chance > 0.5;
    if (!this.posterior) return correct ? { share: 1, certainty: 1 } : this.fromParts(answer, chance);
    const belief = this.posterior.at(covariances, ownVariance);
    const centre = this.expected(answer) + this.offset + SHARE_A_UNIT * belief.mean;
    const variance = SHARE_A_UNIT ** 2 * (belief.variance + NOISE);
    const levels = [...this.counts].filter(([share]) => isCorrect(share) === correct);
    const weights = levels.map(
      ([share, count]) => Math.sqrt(count) * Math.exp(-((share - centre) ** 2) / (2 * variance)) + 1e-300,
    );
    const most = Math.max(...weights);
    return { share: levels[weights.indexOf(most)][0], certainty: most / sum(weights) };
  }

  private expected(answer: number): number {
    return 0.6 / (1 + Math.exp(-this.question.answers[answer].logit));
  }

  private fromParts(answer: number, chance: number): { share: number; certainty: number } {
    if (this.marks.length >= ALL_OR_NOTHING) return { share: 0, certainty: 1 };
    const { answers, references, maxScore } = this.question;
    const { reference, verdicts } = answers[answer];
    const parts = references[reference]?.parts ?? [];
    const worth = parts.map(({ marks }) => marks ?? 1);
    const earned = sum(worth.filter((_, at) => verdicts[at] === "COVERED")) / (sum(worth) || 1);
    const isRubric = parts.length > 1 && parts[0].marks !== null;
    if (isRubric && !isCorrect(earned)) return { share: earned, certainty: earned > 0 ? 0.5 : 1 };
    // Without a rubric's own steps, only whole marks are given.
    const step = isRubric ? Math.min(...worth.filter((marks) => marks > 0)) / sum(worth) : 1 / maxScore;
    const share = step * Math.floor(Math.min(Math.max(earned, chance), PASS - 1e-6) / step);
    return share > 0 ? { share, certainty: 0.5 } : { share: 0, certainty: 1 };
  }
}
