import { offsets, personCount, type ResponseMatrix, topScore } from "./response-matrix.js";
import type { ScoreGroups } from "./score-groups.js";
import { sum } from "./statistics.js";

/** Who passed each step of one form, 32 persons to a word. A score is the number of its steps that were passed. */
export class StepBits {
  private readonly words: number;
  /** By place in the form: the first row of that item's steps. */
  private readonly firstRow: Uint32Array;
  private readonly bits: Int32Array;
  private persons = 0;

  private constructor(
    private readonly form: Uint32Array,
    groups: ScoreGroups,
    size: number,
  ) {
    this.words = Math.ceil(size / 32);
    this.firstRow = offsets(form.map((item) => topScore(groups, item)));
    this.bits = new Int32Array(this.words * this.firstRow[form.length]);
  }

  /** By score group; undefined where so few persons share the form that they are quicker taken one by one. */
  static of(matrix: ResponseMatrix, groups: ScoreGroups): (StepBits | undefined)[] {
    const { forms, groupStart } = groups;
    const byGroup = new Array<StepBits | undefined>(groups.score.length).fill(undefined);
    forms.forEach((form, index) => {
      const size = sum(groups.size.subarray(groupStart[index], groupStart[index + 1]));
      if (size >= 64) byGroup.fill(new StepBits(form, groups, size), groupStart[index], groupStart[index + 1]);
    });
    for (let person = 0; person < personCount(matrix); person++)
      byGroup[groups.groupOf[person]]?.add(matrix.score, matrix.start[person]);
    return byGroup;
  }

  /** Adds to each later item of the form the sum, over persons, of its score times that of the item at `place`. */
  addProducts(place: number, products: Uint32Array): void {
    const { form, firstRow } = this;
    for (let later = place + 1; later < form.length; later++) {
      for (let row = firstRow[place]; row < firstRow[place + 1]; row++) {
        for (let other = firstRow[later]; other < firstRow[later + 1]; other++)
          products[form[later]] += this.passedBoth(row, other);
      }
    }
  }

  private add(scores: Uint8Array, first: number): void {
    const { bits, words, firstRow } = this;
    const word = this.persons >> 5;
    const shift = this.persons++ & 31;
    for (let place = 0; place < this.form.length; place++) {
      // The sign bit stands in for a branch, which random scores would mispredict.
      for (let row = firstRow[place], left = -scores[first + place]; row < firstRow[place + 1]; row++, left++) {
        bits[row * words + word] |= (left >>> 31) << shift;
      }
    }
  }

  private passedBoth(row: number, other: number): number {
    const { bits, words } = this;
    let count = 0;
    for (let word = row * words, end = word + words, partner = other * words; word < end; word++, partner++) {
      let both = bits[word] & bits[partner];
      both = (both - ((both >>> 1) & 0x55555555)) | 0;
      both = (both & 0x33333333) + ((both >>> 2) & 0x33333333);
      count += Math.imul((both + (both >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    }
    return count;
  }
}
