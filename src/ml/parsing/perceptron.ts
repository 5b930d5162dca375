/** Mixes a feature's template and up to four values into one hash. */
export function feature(template: number, a: number, b = 0, c = 0, d = 0): number {
  let hash = Math.imul(template + 1, 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15) ^ a, 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13) ^ b, 0xc2b2ae35);
  hash = Math.imul(hash ^ (hash >>> 16) ^ c, 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13) ^ d, 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/** A linear classifier over hashed features. A feature's weights, one for each class, lie side by side. */
export class Perceptron<Weights extends Int8Array | Float32Array = Int8Array | Float32Array> {
  protected readonly slots: number;
  private readonly totals: Float64Array;

  constructor(
    readonly classes: number,
    readonly weights: Weights,
  ) {
    this.slots = weights.length - classes;
    this.totals = new Float64Array(classes);
  }

  /** The array is reused by the next call. */
  scores(features: number[]): Float64Array {
    const { classes, weights, totals, slots } = this;
    totals.fill(0);
    for (const hash of features) {
      const start = (hash >>> 1) % slots;
      for (let at = 0; at < classes; at++) totals[at] += weights[start + at];
    }
    return totals;
  }

  predict(features: number[]): number {
    return bestOf(this.scores(features));
  }
}

export function bestOf(scores: Float64Array, allowed?: boolean[]): number {
  let best = -1;
  for (let at = 0; at < scores.length; at++) {
    if ((!allowed || allowed[at]) && (best < 0 || scores[at] > scores[best])) best = at;
  }
  return best;
}

/** Weights are rounded to this many steps each side of zero, which keeps the shipped files small. */
const WEIGHT_STEPS = 31;

/** The averaged perceptron (Collins 2002). */
export class PerceptronTrainer extends Perceptron<Float32Array> {
  /** Each update times the step at which it came, from which the average follows. */
  private readonly timed: Float64Array;
  private step = 1;

  constructor(classes: number, size: number) {
    super(classes, new Float32Array(size));
    this.timed = new Float64Array(size);
  }

  learn(features: number[], truth: number, guess: number): void {
    const step = this.step++;
    if (truth === guess) return;
    for (const hash of features) {
      const start = (hash >>> 1) % this.slots;
      this.weights[start + truth]++;
      this.timed[start + truth] += step;
      this.weights[start + guess]--;
      this.timed[start + guess] -= step;
    }
  }

  averaged(): Perceptron<Int8Array> {
    const mean = this.weights.map((weight, at) => weight - this.timed[at] / this.step);
    const peak = mean.reduce((most, weight) => Math.max(most, Math.abs(weight)), 1e-9);
    return new Perceptron(
      this.classes,
      new Int8Array(mean.map((weight) => Math.round((weight / peak) * WEIGHT_STEPS))),
    );
  }
}
