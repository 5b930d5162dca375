import type { Information } from "./information.js";
import { MAX_STEPS, scoreProbabilities } from "./model.js";
import { itemCount, topScore } from "./response-matrix.js";
import { formTopScore, type ScoreGroups } from "./score-groups.js";

const WIDTH = MAX_STEPS + 1;

/**
 * The elementary symmetric functions of one form at a time, held as the distribution of the raw score at some ability.
 * Derivatives come from running the same convolutions backwards, so nothing is ever subtracted and none lose precision.
 */
export class SymmetricFunctions {
  private steps!: Float64Array;
  private form!: Uint32Array;
  private ability = 0;
  private logScale = 0;
  private readonly stride: number;
  /** A row of score probabilities for each item, with the log of its normaliser and the ability that it is for. */
  private readonly probabilities: Float64Array;
  private readonly logSums: Float64Array;
  private readonly tabulatedAt: Float64Array;
  /** Row `n` is the distribution of the score on the first `n` items. Only `low[n]` to `high[n]` can lead to a wanted total. */
  private readonly forward: Float64Array;
  private readonly low: Int32Array;
  private readonly high: Int32Array;
  /** Row `n` is the weight that a score on the first `n` items carries to the totals that `weigh` was given. */
  private readonly backward: Float64Array;
  private readonly partial: Float64Array;

  constructor(private readonly groups: ScoreGroups) {
    const rows = 1 + groups.forms.reduce((most, form) => Math.max(most, form.length), 0);
    this.stride = 1 + groups.forms.reduce((most, form) => Math.max(most, formTopScore(groups, form)), 0);
    this.probabilities = new Float64Array(itemCount(groups) * WIDTH);
    this.logSums = new Float64Array(itemCount(groups));
    this.tabulatedAt = new Float64Array(itemCount(groups));
    this.forward = new Float64Array(rows * this.stride);
    this.backward = new Float64Array(rows * this.stride);
    this.partial = new Float64Array(rows * this.stride);
    this.low = new Int32Array(rows);
    this.high = new Int32Array(rows);
  }

  use(steps: Float64Array): void {
    this.steps = steps;
    this.tabulatedAt.fill(NaN);
  }

  /** Prepares the raw scores from `lowest` to `highest`. */
  load(form: Uint32Array, ability: number, lowest: number, highest: number): void {
    const { groups, low, high } = this;
    this.form = form;
    this.ability = ability;
    this.logScale = 0;
    this.forward[0] = 1;
    let ahead = formTopScore(groups, form);
    for (let index = 0; index < form.length; index++) {
      const item = form[index];
      if (this.tabulatedAt[item] !== ability) {
        const row = this.probabilities.subarray(item * WIDTH);
        this.logSums[item] = scoreProbabilities(
          ability,
          this.steps,
          groups.stepStart[item],
          groups.stepStart[item + 1],
          row,
        );
        this.tabulatedAt[item] = ability;
      }
      this.logScale += this.logSums[item];
      ahead -= topScore(groups, item);
      low[index + 1] = Math.max(0, lowest - ahead);
      high[index + 1] = Math.min(highest, high[index] + topScore(groups, item));
      this.convolve(this.forward, this.forward, index, 0);
    }
  }

  chance(score: number): number {
    return this.forward[this.form.length * this.stride + score];
  }

  logGamma(score: number): number {
    return Math.log(this.chance(score)) + this.logScale - score * this.ability;
  }

  /** Chooses the groups, from `first` up to `end`, that `addPasses` and `addJointPasses` sum over. */
  weigh(first: number, end: number): void {
    const { backward, stride, form, low, high, groups, probabilities } = this;
    const last = form.length * stride;
    backward.fill(0, last, last + stride);
    for (let group = first; group < end; group++) {
      backward[last + groups.score[group]] = groups.size[group] / this.chance(groups.score[group]);
    }
    for (let index = form.length - 1; index > 0; index--) {
      const row = index * stride;
      for (let total = low[index]; total <= high[index]; total++) backward[row + total] = 0;
      for (let score = topScore(groups, form[index]); score >= 0; score--) {
        const chance = probabilities[form[index] * WIDTH + score];
        const to = row + Math.min(high[index], high[index + 1] - score);
        for (let place = row + Math.max(low[index], low[index + 1] - score); place <= to; place++) {
          backward[place] += chance * backward[place + stride + score];
        }
      }
    }
  }

  /** Adds how many of those persons are expected to pass each step. */
  addPasses(passes: Float64Array): void {
    const { form, groups } = this;
    for (let index = 0; index < form.length; index++) {
      for (let score = topScore(groups, form[index]), tail = 0; score >= 1; score--) {
        passes[groups.stepStart[form[index]] + score - 1] += tail += this.expected(this.forward, index, score);
      }
    }
  }

  /** Adds how many are expected to pass both of each pair of steps. */
  addJointPasses(information: Information): void {
    const { form, groups, partial } = this;
    for (let index = 0; index < form.length; index++) {
      const firstStep = groups.stepStart[form[index]];
      for (let least = topScore(groups, form[index]), passed = 0; least >= 1; least--) {
        const step = firstStep + least - 1;
        passed += this.expected(this.forward, index, least);
        for (let easier = firstStep; easier <= step; easier++) information.add(step, easier, passed);
        this.convolve(this.forward, partial, index, least);
        for (let later = index + 1; later < form.length; later++) {
          for (let score = topScore(groups, form[later]), tail = 0; score >= 1; score--) {
            information.add(
              groups.stepStart[form[later]] + score - 1,
              step,
              (tail += this.expected(partial, later, score)),
            );
          }
          this.convolve(partial, partial, later, 0);
        }
      }
    }
  }

  /** Fills row `index + 1` of `target` from row `index` of `source`, with that item scoring at least `least`. */
  private convolve(source: Float64Array, target: Float64Array, index: number, least: number): void {
    const { stride, low, high } = this;
    const item = this.form[index];
    const row = index * stride;
    for (let total = low[index + 1]; total <= high[index + 1]; total++) target[row + stride + total] = 0;
    for (let score = topScore(this.groups, item); score >= least; score--) {
      const chance = this.probabilities[item * WIDTH + score];
      const to = row + Math.min(high[index], high[index + 1] - score);
      for (let place = row + Math.max(low[index], low[index + 1] - score); place <= to; place++) {
        target[place + stride + score] += chance * source[place];
      }
    }
  }

  private expected(source: Float64Array, index: number, score: number): number {
    const { stride, low, high, backward } = this;
    const row = index * stride;
    const to = row + Math.min(high[index], high[index + 1] - score);
    let total = 0;
    for (let place = row + Math.max(low[index], low[index + 1] - score); place <= to; place++) {
      total += source[place] * backward[place + stride + score];
    }
    return total * this.probabilities[this.form[index] * WIDTH + score];
  }
}
