import { normalCdf } from "../../psychometrics/statistics.js";
import { cached, groupBy } from "../../domain/collections.js";
import { Posterior } from "./gaussian-process.js";
import type { Doubt } from "./guards.js";
import { covariance, OWN_VARIANCE, priorMean, wordingSimilarity } from "./kernel.js";
import { isCorrect, PartialCredit } from "./partial-credit.js";
import type { PreparedQuestion } from "./prepare.js";

/** A person's mark, as a share of the question's marks. */
export interface GivenMark {
  answer: number;
  share: number;
}

export interface Suggestion {
  /** The suggested share of the marks. */
  share: number;
  /** The chance that a person would agree on whether it is correct. */
  confidence: number;
  /** The chance that a person would give exactly this mark. */
  exactness: number;
  /** `MARKED` where a person has marked this very answer. */
  basis: "MARKED" | "MODEL";
  doubt: Doubt | null;
  /** The marked answer that is most like it. */
  nearest: GivenMark | null;
}

/** More marks than this change little, and the work grows with their cube. */
const MOST_LEARNED = 300;
/** The most that a doubtful answer's chance of being correct may be: it fails, and is among the first to be asked about. */
const DOUBTFUL = 0.45;
/** The same, for one that resembles nothing known to be correct, or that may deny it. */
const UNFAMILIAR = 0.8;
/** People disagree with themselves about this often. */
const LAPSE = 0.005;

/** One question's model: the shipped prior, corrected by a Gaussian process over the marks given so far. */
export class QuestionGrader {
  /** By marked answer: its covariance with every answer, and the similarity of their wording. */
  private readonly columns = new Map<number, { covariance: Float64Array; wording: Float64Array }>();
  private readonly variances: number[];
  private last: { key: string; suggestions: Suggestion[] } | null = null;

  constructor(readonly question: PreparedQuestion) {
    this.variances = question.answers.map((answer) => covariance(answer, answer, 1) + OWN_VARIANCE);
  }

  /** For each distinct answer. The order of the marks makes no difference. */
  suggest(marks: GivenMark[]): Suggestion[] {
    const sorted = marks.toSorted((a, b) => a.answer - b.answer || b.share - a.share);
    const key = sorted.map(({ answer, share }) => `${answer} ${share}`).join();
    if (this.last?.key !== key) this.last = { key, suggestions: this.learn(sorted) };
    return this.last.suggestions;
  }

  /** The other answers that say nearly the same in nearly the same words, most alike first. */
  alike(answer: number, least: number): number[] {
    const { answers } = this.question;
    const { wording } = this.column(answer);
    const isAlike = (other: number): boolean =>
      other !== answer &&
      wording[other] >= least &&
      answers[other].crux === answers[answer].crux &&
      answers[other].doubt === answers[answer].doubt;
    return [...answers.keys()].filter(isAlike).sort((a, b) => wording[b] - wording[a]);
  }

  private learn(marks: GivenMark[]): Suggestion[] {
    const { answers } = this.question;
    const settled = new Map(
      [...groupBy(marks, ({ answer }) => answer)].map(([answer, all]) => [answer, commonest(all)]),
    );
    const stride = Math.max(1, settled.size / MOST_LEARNED);
    const learned = [...settled.values()]
      .map(({ mark }) => mark)
      .filter((_, at) => Math.floor(at / stride) !== Math.floor((at - 1) / stride));
    const columns = learned.map(({ answer }) => this.column(answer));
    const covariances = (answer: number): Float64Array => {
      const row = new Float64Array(columns.length);
      for (let at = 0; at < row.length; at++) row[at] = columns[at].covariance[answer];
      return row;
    };
    const kernel = learned.map(({ answer }) => covariances(answer));
    const posterior = Posterior.ofOutcomes(
      kernel,
      learned.map(({ answer }) => priorMean(answers[answer])),
      learned.map(({ share }) => isCorrect(share)),
    );
    const credit = new PartialCredit(this.question, learned, kernel);

    return answers.map((answer, at): Suggestion => {
      const own = settled.get(at);
      if (own) {
        const { mark, confidence, exactness } = own;
        return { share: mark.share, confidence, exactness, basis: "MARKED", doubt: null, nearest: mark };
      }
      const row = covariances(at);
      const { mean, variance } = posterior.at(row, this.variances[at]);
      let [nearest, nearestCorrect] = [-1, -1];
      columns.forEach(({ wording }, mark) => {
        const beats = (best: number): boolean => best < 0 || wording[at] > columns[best].wording[at];
        if (beats(nearest)) nearest = mark;
        if (isCorrect(learned[mark].share) && beats(nearestCorrect)) nearestCorrect = mark;
      });
      const likeness = columns[nearestCorrect]?.wording[at] ?? 0;
      const negates = likeness > 0.6 && answers[learned[nearestCorrect].answer].negations !== answer.negations;
      const doubt = answer.doubt ?? (negates && !answer.related ? "NEGATED" : null);
      const isUnfamiliar =
        negates || (!answer.related && likeness < 0.1) || (answer.verdicts.includes("CONTRADICTED") && likeness < 0.4);
      const ceiling = doubt === "EMPTY" ? 0 : doubt ? DOUBTFUL : isUnfamiliar ? UNFAMILIAR : 1;
      const modelled = normalCdf((priorMean(answer) + mean) / Math.sqrt(1 + variance));
      const chance = LAPSE + (1 - 2 * LAPSE) * Math.min(modelled, ceiling);
      const confidence = Math.max(chance, 1 - chance);
      const { share, certainty } =
        doubt && !(doubt === "KEYWORD_LIST" && credit.isLearned)
          ? { share: 0, certainty: 1 }
          : credit.of(at, chance, row, this.variances[at]);
      return {
        share,
        confidence,
        exactness: confidence * certainty,
        basis: "MODEL",
        doubt,
        nearest: learned[nearest] ?? null,
      };
    });
  }

  private column(answer: number): { covariance: Float64Array; wording: Float64Array } {
    return cached(this.columns, answer, () => {
      const { answers } = this.question;
      const wording = Float64Array.from(answers, (other) => wordingSimilarity(answers[answer], other));
      const covariances = wording.map((similarity, at) => covariance(answers[answer], answers[at], similarity));
      covariances[answer] += OWN_VARIANCE;
      return { covariance: covariances, wording };
    });
  }
}

/** Copies of one answer may have been marked differently. The commonest mark stands, and of two the higher. */
function commonest(marks: GivenMark[]): { mark: GivenMark; confidence: number; exactness: number } {
  const [most] = [...groupBy(marks, ({ share }) => share).values()].sort((a, b) => b.length - a.length);
  const agreeing = marks.filter(({ share }) => isCorrect(share) === isCorrect(most[0].share));
  return { mark: most[0], confidence: agreeing.length / marks.length, exactness: most.length / marks.length };
}
