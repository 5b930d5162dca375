import type { Normal } from "../domain/difficulty.js";
import { Cumulants, itemCumulants, type Items, MAX_STEPS, scoreProbabilities } from "./model.js";
import { itemCount, topScore } from "./response-matrix.js";
import type { ScoreGroups } from "./score-groups.js";

/** The grid reaches this many standard deviations to each side of the population's mean. */
const REACH = 8;
/** A posterior ends at the first node whose log density is this far under its peak. */
const TAIL = 13;

/**
 * The widest spacing of nodes, in population standard deviations, that loses no accuracy. The trapezoid rule's error on
 * a bell curve is about 2·exp(−2π²(sd / spacing)²), so the sharpest posterior decides.
 */
export function nodeSpacing(groups: ScoreGroups, items: Items, sd: number): number {
  const cumulants = new Cumulants();
  const peaks = new Float64Array(itemCount(items)).map((_, item) => {
    if (topScore(items, item) === 1) return 0.25;
    let peak = 0;
    for (let z = -4; z <= 4; z += 0.25) peak = Math.max(peak, itemCumulants(z, items, item, cumulants).variance);
    return peak;
  });
  let information = 0;
  for (const form of groups.forms) information = Math.max(information, gather(peaks, 0, form));
  return Math.min(0.5, 0.6 / sd, 1.1 / Math.sqrt(1 + sd * sd * information));
}

/**
 * Each score group's posterior ability, on one grid of evenly spaced nodes. A posterior is log-concave, so only the
 * nodes around its peak are visited: about a dozen, however long the test.
 */
export class Posteriors {
  /** The nodes, in population standard deviations from its mean. */
  readonly z: Float64Array;
  /** The nodes in logits. */
  readonly ability: Float64Array;
  /** Group `g` has the weights from `start[g]` up to `start[g + 1]`, for the nodes from `firstNode[g]` on. */
  readonly start: Uint32Array;
  readonly firstNode: Int32Array;
  weight: Float64Array;
  /** A row for each node, laid out like `ScoreGroups.scoreCounts`. */
  readonly probabilities: Float64Array;
  /** A row for each node: how many of each item's responses are expected to come from there. */
  readonly responses: Float64Array;
  /** The marginal log-likelihood, less the part that is linear in the steps. */
  logNormaliser = 0;

  private readonly peak: Int32Array;
  private readonly logPrior: Float64Array;
  private readonly itemLogSums: Float64Array;
  private readonly formLogSums: Float64Array;
  private readonly summedForm: Int32Array;
  private readonly density: Float64Array;
  private readonly formMass: Float64Array;

  constructor(
    readonly groups: ScoreGroups,
    readonly spacing: number,
  ) {
    const middle = Math.ceil(REACH / spacing);
    const nodes = 2 * middle + 1;
    const count = groups.score.length;
    this.z = Float64Array.from({ length: nodes }, (_, node) => (node - middle) * spacing);
    this.logPrior = this.z.map((z) => Math.log(spacing / Math.sqrt(2 * Math.PI)) - 0.5 * z * z);
    this.ability = new Float64Array(nodes);
    this.start = new Uint32Array(count + 1);
    this.firstNode = new Int32Array(count);
    this.weight = new Float64Array(16 * count + nodes);
    this.probabilities = new Float64Array(nodes * groups.scoreCounts.length);
    this.responses = new Float64Array(nodes * itemCount(groups));
    this.peak = new Int32Array(count).fill(middle);
    this.itemLogSums = new Float64Array(this.responses.length);
    this.formLogSums = new Float64Array(nodes);
    this.summedForm = new Int32Array(nodes);
    this.density = new Float64Array(nodes);
    this.formMass = new Float64Array(nodes);
  }

  static of(groups: ScoreGroups, items: Items, population: Normal): Posteriors {
    const centred = { stepStart: items.stepStart, steps: items.steps.map((step) => step - population.mean) };
    return new Posteriors(groups, nodeSpacing(groups, centred, population.sd)).update(items.steps, population);
  }

  update(steps: Float64Array, population: Normal): this {
    this.tabulate(steps, population);
    const { forms, groupStart } = this.groups;
    const { formMass, responses, firstNode, start } = this;
    const items = itemCount(this.groups);
    responses.fill(0);
    this.summedForm.fill(-1);
    this.logNormaliser = 0;
    for (let form = 0; form < forms.length; form++) {
      let low = formMass.length;
      let high = 0;
      for (let group = groupStart[form]; group < groupStart[form + 1]; group++) {
        this.weigh(form, group);
        low = Math.min(low, firstNode[group]);
        high = Math.max(high, firstNode[group] + start[group + 1] - start[group]);
      }
      for (let node = low; node < high; node++) {
        scatter(responses, node * items, forms[form], formMass[node]);
        formMass[node] = 0;
      }
    }
    return this;
  }

  /** Copies an item's score probabilities at a node. */
  probabilitiesAt(node: number, item: number, out: Float64Array): Float64Array {
    const first = node * this.groups.scoreCounts.length + this.groups.stepStart[item] + item;
    for (let score = topScore(this.groups, item); score >= 0; score--) out[score] = this.probabilities[first + score];
    return out;
  }

  /** A group's posterior mean and standard deviation, in logits. */
  moments(group: number): Normal {
    const { weight, ability } = this;
    const shift = this.firstNode[group] - this.start[group];
    let mean = 0;
    let variance = 0;
    for (let place = this.start[group]; place < this.start[group + 1]; place++) {
      mean += weight[place] * ability[place + shift];
    }
    for (let place = this.start[group]; place < this.start[group + 1]; place++) {
      variance += weight[place] * (ability[place + shift] - mean) ** 2;
    }
    return { mean, sd: Math.sqrt(variance) };
  }

  private tabulate(steps: Float64Array, population: Normal): void {
    const { stepStart } = this.groups;
    const items = itemCount(this.groups);
    const row = new Float64Array(MAX_STEPS + 1);
    let place = 0;
    for (let node = 0; node < this.z.length; node++) {
      const ability = (this.ability[node] = population.mean + population.sd * this.z[node]);
      for (let item = 0; item < items; item++) {
        const top = stepStart[item + 1] - stepStart[item];
        this.itemLogSums[node * items + item] = scoreProbabilities(
          ability,
          steps,
          stepStart[item],
          stepStart[item + 1],
          row,
        );
        for (let score = 0; score <= top; score++) this.probabilities[place++] = row[score];
      }
    }
  }

  private logDensity(form: number, score: number, node: number): number {
    if (this.summedForm[node] !== form) {
      this.summedForm[node] = form;
      this.formLogSums[node] = gather(this.itemLogSums, node * itemCount(this.groups), this.groups.forms[form]);
    }
    return (this.density[node] = this.logPrior[node] + score * this.ability[node] - this.formLogSums[node]);
  }

  private weigh(form: number, group: number): void {
    const { density, formMass } = this;
    const score = this.groups.score[group];
    let peak = this.peak[group];
    let low = peak;
    let high = peak;
    this.logDensity(form, score, peak);
    while (high < density.length - 1 && density[high] > density[peak] - TAIL) {
      if (this.logDensity(form, score, ++high) > density[peak]) peak = high;
    }
    while (low > 0 && density[low] > density[peak] - TAIL) {
      if (this.logDensity(form, score, --low) > density[peak]) peak = low;
    }
    while (high > peak + 1 && density[high - 1] <= density[peak] - TAIL) high--;
    while (low < peak - 1 && density[low + 1] <= density[peak] - TAIL) low++;

    const shift = this.start[group] - low;
    if (high + shift >= this.weight.length) {
      const larger = new Float64Array(2 * this.weight.length);
      larger.set(this.weight);
      this.weight = larger;
    }
    const { weight } = this;
    const size = this.groups.size[group];
    let total = 0;
    for (let node = low; node <= high; node++) total += weight[node + shift] = Math.exp(density[node] - density[peak]);
    for (let node = low; node <= high; node++) formMass[node] += size * (weight[node + shift] /= total);
    this.peak[group] = peak;
    this.firstNode[group] = low;
    this.start[group + 1] = high + shift + 1;
    this.logNormaliser += size * (density[peak] + Math.log(total));
  }
}

/** Four running sums, since one would wait on its own last addition. */
function gather(table: Float64Array, base: number, places: Uint32Array): number {
  let a = 0, b = 0, c = 0, d = 0; // prettier-ignore
  let index = 0;
  for (const end = places.length - 3; index < end; index += 4) {
    a += table[base + places[index]];
    b += table[base + places[index + 1]];
    c += table[base + places[index + 2]];
    d += table[base + places[index + 3]];
  }
  for (; index < places.length; index++) a += table[base + places[index]];
  return a + b + c + d;
}

function scatter(table: Float64Array, base: number, places: Uint32Array, value: number): void {
  let index = 0;
  for (const end = places.length - 3; index < end; index += 4) {
    table[base + places[index]] += value;
    table[base + places[index + 1]] += value;
    table[base + places[index + 2]] += value;
    table[base + places[index + 3]] += value;
  }
  for (; index < places.length; index++) table[base + places[index]] += value;
}
