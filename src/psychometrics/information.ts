import { bucketed, itemCount, topScore } from "./response-matrix.js";
import { dot } from "./statistics.js";
import type { StepBlocks } from "./step-blocks.js";

/** Inverting takes cubic time and square memory. Beyond this many steps, each item's own block stands in. */
export const MAX_INVERTED_STEPS = 3000;

const BATCH = 1 << 15;

export interface StandardErrors {
  /** Of each item's difficulty and of each step, measured from the mean of all difficulties. */
  se: Float64Array;
  stepSe: Float64Array;
}

/** An information matrix whose first parameters are the steps. Only the lower triangle is kept. */
export class Information {
  /** The length of a row. Unit diagonal entries pad it to a multiple of four for `substituteFour`. */
  readonly width: number;
  readonly values: Float64Array;
  /** The entries of outer products that wait to be applied: each one's row, its vector's first entry, and its two values. */
  private readonly place = new Int32Array(BATCH);
  private readonly first = new Int32Array(BATCH);
  private readonly vectors = new Float64Array(2 * BATCH);
  private waiting = 0;

  constructor(
    private readonly stepStart: Uint32Array,
    size: number,
  ) {
    this.width = 4 * Math.ceil(size / 4);
    this.values = new Float64Array(this.width * this.width);
    for (let row = size; row < this.width; row++) this.add(row, row, 1);
  }

  add(row: number, column: number, value: number): void {
    this.values[row * this.width + column] += value;
  }

  addBlocks(blocks: StepBlocks): void {
    for (let item = 0; item < itemCount(blocks); item++) {
      const first = this.stepStart[item];
      const top = topScore(blocks, item);
      for (let row = 0; row < top; row++) {
        for (let column = 0; column <= row; column++) {
          this.add(first + row, first + column, blocks.values[blocks.start[item] + row * top + column]);
        }
      }
    }
  }

  /** Subtracts `weight` × (aaᵀ + bbᵀ), for vectors that are zero but at the first `count` of the rising `places`. */
  subtractOuter(places: Uint32Array, count: number, weight: number, a: Float64Array, b: Float64Array): void {
    if (this.waiting + count > this.place.length) this.flush();
    const { place, first, vectors, waiting } = this;
    const scale = Math.sqrt(weight);
    for (let index = 0; index < count; index++) {
      place[waiting + index] = places[index];
      first[waiting + index] = waiting;
      vectors[2 * (waiting + index)] = scale * a[index];
      vectors[2 * (waiting + index) + 1] = scale * b[index];
    }
    this.waiting += count;
  }

  /** Applies the waiting products row by row. One at a time, each would miss the cache all over a large matrix. */
  private flush(): void {
    const { values, width, place, first, vectors } = this;
    const { order } = bucketed(place.subarray(0, this.waiting), width);
    for (let index = 0; index < order.length; index++) {
      const entry = order[index] | 0;
      const base = Math.imul(place[entry], width);
      const a = vectors[2 * entry];
      const b = vectors[2 * entry + 1];
      for (let other = first[entry]; other <= entry; other++) {
        values[(base + place[other]) | 0] -= a * vectors[other << 1] + b * vectors[(other << 1) | 1];
      }
    }
    this.waiting = 0;
  }

  /** Uses the matrix up. Null where it is singular. `variances` are those of the parameters as they stand. */
  standardErrors(): (StandardErrors & { variances: Float64Array }) | null {
    this.flush();
    if (!this.factorise()) return null;
    const { width, stepStart } = this;
    const roots = this.inverseRoots();
    const root = (parameter: number): Float64Array => roots.subarray(parameter * width, (parameter + 1) * width);
    const items = stepStart.length - 1;
    const addItem = (item: number, weight: number, out: Float64Array): void => {
      const share = weight / (stepStart[item + 1] - stepStart[item]);
      for (let step = stepStart[item]; step < stepStart[item + 1]; step++) {
        for (let place = step; place < width; place++) out[place] += share * roots[step * width + place];
      }
    };
    // A lone item is its own mean. Its distance from the students is then the only uncertainty to report.
    const origin = new Float64Array(width);
    if (items > 1) for (let item = 0; item < items; item++) addItem(item, -1 / items, origin);

    const variances = Float64Array.from({ length: width }, (_, parameter) => dot(root(parameter), root(parameter)));
    const originVariance = dot(origin, origin);
    const stepSe = variances
      .slice(0, stepStart[items])
      .map((own, step) => Math.sqrt(Math.max(0, own + 2 * dot(root(step), origin) + originVariance)));
    const contrast = new Float64Array(width);
    const se = Float64Array.from({ length: items }, (_, item) => {
      contrast.set(origin);
      addItem(item, 1, contrast);
      return Math.sqrt(dot(contrast, contrast));
    });
    return { se, stepSe, variances };
  }

  /** Cholesky, in place. */
  private factorise(): boolean {
    const { values, width } = this;
    for (let block = 0; block < width; block += 4) {
      substituteFour(values, width, values, block, 0, block);
      for (let row = block; row < block + 4; row++) {
        for (let column = block; column <= row; column++) {
          const entry = values[row * width + column];
          let rest = entry;
          for (let k = 0; k < column; k++) rest -= values[row * width + k] * values[column * width + k];
          if (column === row && !(rest > 1e-10 * Math.abs(entry))) return false;
          values[row * width + column] = column === row ? Math.sqrt(rest) : rest / values[column * width + column];
        }
      }
    }
    return true;
  }

  /** A vector for each parameter, such that the dot product of two is their covariance. */
  private inverseRoots(): Float64Array {
    const { values, width } = this;
    const roots = new Float64Array(width * width);
    for (let row = 0; row < width; row++) roots[row * width + row] = 1;
    for (let block = 0; block < width; block += 4) substituteFour(values, width, roots, block, block, width);
    return roots;
  }
}

/** Forward substitution on four rows of `target` and two columns at a time, which needs a third of the loads. */
function substituteFour(
  lower: Float64Array,
  width: number,
  target: Float64Array,
  row: number,
  from: number,
  to: number,
): void {
  const a = row * width;
  const b = a + width;
  const c = b + width;
  const d = c + width;
  for (let column = from; column < to; column += 2) {
    const upper = column * width;
    const under = upper + width;
    let a0 = 0, b0 = 0, c0 = 0, d0 = 0, a1 = 0, b1 = 0, c1 = 0, d1 = 0; // prettier-ignore
    for (let k = from; k < column; k++) {
      const first = lower[upper + k];
      const second = lower[under + k];
      const ak = target[a + k], bk = target[b + k], ck = target[c + k], dk = target[d + k]; // prettier-ignore
      a0 += first * ak;
      b0 += first * bk;
      c0 += first * ck;
      d0 += first * dk;
      a1 += second * ak;
      b1 += second * bk;
      c1 += second * ck;
      d1 += second * dk;
    }
    finishPair(lower, upper + column, under + column, target, a + column, a0, a1);
    finishPair(lower, upper + column, under + column, target, b + column, b0, b1);
    finishPair(lower, upper + column, under + column, target, c + column, c0, c1);
    finishPair(lower, upper + column, under + column, target, d + column, d0, d1);
  }
}

function finishPair(
  lower: Float64Array,
  diagonal: number,
  below: number,
  target: Float64Array,
  place: number,
  first: number,
  second: number,
): void {
  target[place] = (target[place] - first) / lower[diagonal];
  target[place + 1] = (target[place + 1] - second - lower[below] * target[place]) / lower[below + 1];
}

/** Standard errors that take the abilities as known. */
export function blockStandardErrors(blocks: StepBlocks): StandardErrors {
  const { stepStart } = blocks;
  const se = new Float64Array(itemCount(blocks));
  const stepSe = new Float64Array(stepStart[se.length]);
  for (let item = 0; item < se.length; item++) {
    const top = topScore(blocks, item);
    let total = 0;
    for (let step = 0; step < top; step++) {
      const column = blocks.inverseColumn(item, step);
      stepSe[stepStart[item] + step] = Math.sqrt(column[step]);
      for (const covariance of column) total += covariance;
    }
    se[item] = Math.sqrt(total) / top;
  }
  return { se, stepSe };
}
