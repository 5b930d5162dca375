/** The most steps that an item may have. It sizes the scratch space of the inner loops. */
export const MAX_STEPS = 20;

/** Item `i` owns the steps from `stepStart[i]` up to `stepStart[i + 1]`. A dichotomous item has one. */
export interface Items {
  stepStart: Uint32Array;
  /** In logits. */
  steps: Float64Array;
}

/** Chance of a correct answer under the Rasch model (Padó 2017, eq. 1). Both arguments are in logits. */
export function probabilityCorrect(ability: number, difficulty: number): number {
  return 1 / (1 + Math.exp(difficulty - ability));
}

/**
 * Writes the chance of each score under the partial credit model (Masters 1982) for the item whose steps lie from
 * `first` up to `end`. Returns the log of the normalising sum.
 */
export function scoreProbabilities(
  ability: number,
  steps: ArrayLike<number>,
  first: number,
  end: number,
  out: Float64Array,
): number {
  const top = end - first;
  let largest = 0;
  out[0] = 0;
  for (let score = 1; score <= top; score++) {
    out[score] = out[score - 1] + ability - steps[first + score - 1];
    if (out[score] > largest) largest = out[score];
  }
  let sum = 0;
  for (let score = 0; score <= top; score++) sum += out[score] = Math.exp(out[score] - largest);
  for (let score = 0; score <= top; score++) out[score] /= sum;
  return largest + Math.log(sum);
}

/** The first four cumulants of a score. Each is the derivative, by ability, of the one before. */
export class Cumulants {
  mean = 0;
  variance = 0;
  third = 0;
  fourth = 0;

  clear(): this {
    this.mean = this.variance = this.third = this.fourth = 0;
    return this;
  }

  /** Adds an independent item, given the chance of each of its scores from 0 to `top`. */
  add(probabilities: Float64Array, top: number): this {
    let mean = 0;
    for (let score = 1; score <= top; score++) mean += score * probabilities[score];
    let second = 0;
    let third = 0;
    let fourth = 0;
    for (let score = 0; score <= top; score++) {
      const deviation = score - mean;
      const term = probabilities[score] * deviation * deviation;
      second += term;
      third += term * deviation;
      fourth += term * deviation * deviation;
    }
    this.mean += mean;
    this.variance += second;
    this.third += third;
    this.fourth += fourth - 3 * second * second;
    return this;
  }
}

const scratch = new Float64Array(MAX_STEPS + 1);

export function itemCumulants(ability: number, { steps, stepStart }: Items, item: number, out: Cumulants): Cumulants {
  scoreProbabilities(ability, steps, stepStart[item], stepStart[item + 1], scratch);
  return out.clear().add(scratch, stepStart[item + 1] - stepStart[item]);
}

/** The Fisher information about an ability that these questions give together. Its inverse root is the standard error. */
export function testInformation(ability: number, questions: readonly (readonly number[])[]): number {
  const total = new Cumulants();
  for (const steps of questions) {
    scoreProbabilities(ability, steps, 0, steps.length, scratch);
    total.add(scratch, steps.length);
  }
  return total.variance;
}

/** An item's difficulty is the mean of its steps. */
export function difficultiesOf({ steps, stepStart }: Items): Float64Array {
  const difficulties = new Float64Array(stepStart.length - 1);
  for (let item = 0; item < difficulties.length; item++) {
    for (let step = stepStart[item]; step < stepStart[item + 1]; step++) difficulties[item] += steps[step];
    difficulties[item] /= stepStart[item + 1] - stepStart[item];
  }
  return difficulties;
}
