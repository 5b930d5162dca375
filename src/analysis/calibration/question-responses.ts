import type { GroupComparison, OptionStatistics } from "../../domain/calibration.js";
import { type ResponseTable, ResponseStatus } from "../../domain/dataset.js";
import { mantelHaenszel } from "../../psychometrics/mantel-haenszel.js";
import { indices } from "../../psychometrics/response-matrix.js";
import { correlationOfSums } from "../../psychometrics/statistics.js";
import type { ScalePersons } from "./scale-persons.js";

/** A comparison needs this many responses on each side. */
const SMALLEST_GROUP = 10;

/** One question's responses, side by side with who gave them. */
export class QuestionResponses {
  /**
   * 1 for the better of two outcomes. Partial credit is split at the category that comes closest to halving the
   * students, so that one set of tests serves every kind of question.
   */
  readonly passed: Uint8Array;

  constructor(
    private readonly persons: ScalePersons,
    readonly person: Uint32Array,
    readonly score: Uint8Array,
    /** Rows of the dataset's responses. */
    readonly origin: Uint32Array | null,
    /** The marks that each score earns, and whether the persons' totals include them. */
    private readonly marks: { byScore: number[]; inTotals: boolean },
  ) {
    const split = marks.byScore.length === 2 ? 1 : halvingScore(score, marks.byScore.length);
    this.passed = marks.byScore.length === 2 ? score : score.map((own) => Number(own >= split));
  }

  private restMarks(index: number): number {
    const { byScore, inTotals } = this.marks;
    return this.persons.marks[this.person[index]] - (inTotals ? byScore[this.score[index]] : 0);
  }

  /** The correlation of this question's marks with the sum of the student's others. */
  itemRest(): number | null {
    let x = 0, y = 0, xx = 0, yy = 0, xy = 0; // prettier-ignore
    for (let index = 0; index < this.score.length; index++) {
      const own = this.marks.byScore[this.score[index]];
      const rest = this.restMarks(index);
      x += own;
      y += rest;
      xx += own * own;
      yy += rest * rest;
      xy += own * rest;
    }
    return correlationOfSums(this.score.length, x, y, xx, yy, xy);
  }

  /** Empty where no response says what was chosen. */
  options({ chosen, status }: ResponseTable, optionCount: number): OptionStatistics[] {
    const { origin, persons } = this;
    if (!chosen || !origin?.some((row) => chosen[row] !== 0)) return [];
    const tallies = indices(optionCount).map(() => ({ count: 0, ability: 0, rest: 0, thirds: [0, 0, 0] }));
    const thirds = [0, 0, 0];
    let known = 0, rests = 0, restSquares = 0; // prettier-ignore
    origin.forEach((row, index) => {
      if (chosen[row] === 0 && status[row] !== ResponseStatus.BLANK) return;
      const person = this.person[index];
      const rest = this.restMarks(index);
      known++;
      rests += rest;
      restSquares += rest * rest;
      thirds[persons.third[person]]++;
      for (let bits = chosen[row], option = 0; bits !== 0 && option < optionCount; bits >>>= 1, option++) {
        if ((bits & 1) === 0) continue;
        const tally = tallies[option];
        tally.count++;
        tally.ability += persons.ability[person];
        tally.rest += rest;
        tally.thirds[persons.third[person]]++;
      }
    });
    return tallies.map(({ count, ability, rest, thirds: own }) => ({
      count,
      share: count / known,
      shareByAbility: own.map((chose, third) => (thirds[third] > 0 ? chose / thirds[third] : null)),
      meanAbility: count > 0 ? ability / count : null,
      restCorrelation: correlationOfSums(known, count, rests, count, restSquares, rest),
    }));
  }

  /** Each group against all other responses, in the order of `names`. A response in `null` takes no part. */
  compare(names: readonly string[], groupsOf: (index: number) => readonly number[] | null): GroupComparison[] {
    const { stratum, stratumCount } = this.persons;
    const all = new Float64Array(2 * stratumCount);
    const byGroup = new Array<Float64Array | undefined>(names.length);
    let total = 0;
    for (let index = 0; index < this.passed.length; index++) {
      const groups = groupsOf(index);
      if (!groups) continue;
      const cell = 2 * stratum[this.person[index]] + this.passed[index];
      all[cell]++;
      total++;
      for (const group of groups) (byGroup[group] ??= new Float64Array(all.length))[cell]++;
    }
    return byGroup.flatMap((counts, group) => {
      const result = counts && mantelHaenszel(counts, all);
      const enough = result && Math.min(result.responses, total - result.responses) >= SMALLEST_GROUP;
      return enough ? { group: names[group], ...result } : [];
    });
  }
}

function halvingScore(scores: Uint8Array, categories: number): number {
  const counts = new Uint32Array(categories);
  for (let index = 0; index < scores.length; index++) counts[scores[index]]++;
  let split = 1;
  for (let below = counts[0]; split < categories - 1 && 2 * below + counts[split] < scores.length;)
    below += counts[split++];
  return split;
}
