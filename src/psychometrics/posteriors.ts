import type { Normal } from "../domain/difficulty.js";
import { Cumulants, itemCumulants, type Items, MAX_STEPS, scoreProbabilities } from "./model.js";
import { itemCount, topScore } from "./response-matrix.js";
import type { ScoreGroups } from "./score-groups.js";

/** The grid reaches this many standard deviations to each side of the population's mean. */
const REACH = 8;
/** A posterior ends at the first node whose log density is this far under its peak. */
const TAIL = 10;
/** Nodes are summed over a form four at a time, which share a cache line and the loads of the form's items. */
export const BLOCK = 4;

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
  for (const form of groups.forms) {
    let total = 0;
    for (let index = 0; index < form.length; index++) total += peaks[form[index]];
    information = Math.max(information, total);
  }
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
  private readonly probabilities: Float64Array;
  /** A row for each item: how many of its responses are expected to come from each node. */
  private readonly responses: Float64Array;
  /** The marginal log-likelihood, less the part that is linear in the steps. */
  logNormaliser = 0;

  private steps!: Float64Array;
  private readonly peak: Int32Array;
  private readonly logPrior: Float64Array;
  private readonly itemLogSums: Float64Array;
  private readonly formLogSums: Float64Array;
  /** By block: the form whose sums it holds, or -1 while no posterior has reached it. */
  private readonly summedForm: Int32Array;
  private readonly density: Float64Array;
  private readonly formMass: Float64Array;

  constructor(
    readonly groups: ScoreGroups,
    readonly spacing: number,
  ) {
    const middle = (BLOCK / 2) * Math.ceil(REACH / spacing / (BLOCK / 2));
    const nodes = 2 * middle;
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
    this.summedForm = new Int32Array(nodes / BLOCK);
    this.density = new Float64Array(nodes);
    this.formMass = new Float64Array(nodes);
  }

  static of(groups: ScoreGroups, items: Items, population: Normal): Posteriors {
    const centred = { stepStart: items.stepStart, steps: items.steps.map((step) => step - population.mean) };
    return new Posteriors(groups, nodeSpacing(groups, centred, population.sd)).update(items.steps, population);
  }

  update(steps: Float64Array, population: Normal): this {
    this.steps = steps;
    this.z.forEach((z, node) => (this.ability[node] = population.mean + population.sd * z));
    const { forms, groupStart } = this.groups;
    const { formMass, responses, firstNode, start } = this;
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
      for (let node = low; node < high; node += BLOCK) {
        scatter(responses, forms[form], formMass, Math.min(node, formMass.length - BLOCK));
      }
    }
    return this;
  }

  responsesAt(node: number, item: number): number {
    return this.responses[item * this.z.length + node];
  }

  /** Copies an item's score probabilities at a node that some posterior reaches. */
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

  private tabulate(block: number): void {
    const { steps, probabilities, itemLogSums } = this;
    const { stepStart, scoreCounts } = this.groups;
    const row = new Float64Array(MAX_STEPS + 1);
    for (let node = block * BLOCK; node < (block + 1) * BLOCK; node++) {
      for (let item = 0, place = node * scoreCounts.length; item < stepStart.length - 1; item++) {
        const first = stepStart[item];
        const end = stepStart[item + 1];
        itemLogSums[item * this.z.length + node] = scoreProbabilities(this.ability[node], steps, first, end, row);
        for (let score = 0; score <= end - first; score++) probabilities[place++] = row[score];
      }
    }
  }

  private logDensity(form: number, score: number, node: number): number {
    const block = (node / BLOCK) | 0;
    if (this.summedForm[block] !== form) {
      if (this.summedForm[block] < 0) this.tabulate(block);
      this.summedForm[block] = form;
      gather(this.itemLogSums, this.groups.forms[form], this.formLogSums, block * BLOCK);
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

/** Sums the form's rows of `table` into `totals`, at the block of nodes that begins at `node`. */
export function gather(table: Float64Array, form: Uint32Array, totals: Float64Array, node: number): void {
  const nodes = totals.length | 0;
  let a = 0, b = 0, c = 0, d = 0; // prettier-ignore
  for (let index = 0; index < form.length; index++) {
    const place = (Math.imul(form[index], nodes) + node) | 0;
    a += table[place];
    b += table[(place + 1) | 0];
    c += table[(place + 2) | 0];
    d += table[(place + 3) | 0];
  }
  totals[node] = a;
  totals[node + 1] = b;
  totals[node + 2] = c;
  totals[node + 3] = d;
}

/** Adds that block of `mass` to each of the form's rows of `table`, and clears it. */
function scatter(table: Float64Array, form: Uint32Array, mass: Float64Array, node: number): void {
  const nodes = mass.length | 0;
  const a = mass[node], b = mass[node + 1], c = mass[node + 2], d = mass[node + 3]; // prettier-ignore
  for (let index = 0; index < form.length; index++) {
    const place = (Math.imul(form[index], nodes) + node) | 0;
    table[place] += a;
    table[(place + 1) | 0] += b;
    table[(place + 2) | 0] += c;
    table[(place + 3) | 0] += d;
  }
  mass[node] = mass[node + 1] = mass[node + 2] = mass[node + 3] = 0;
}
