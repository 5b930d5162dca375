import { MAX_STEPS } from "./model.js";
import { indices, itemCount, offsets, topScore } from "./response-matrix.js";

const passing = new Float64Array(MAX_STEPS);
const work = new Float64Array(MAX_STEPS * MAX_STEPS);

/** A symmetric matrix over all steps that has one small block for each item and is zero between items. */
export class StepBlocks {
  readonly values: Float64Array;
  /** Where each item's block begins, row by row. */
  readonly start: Uint32Array;

  constructor(readonly stepStart: Uint32Array) {
    this.start = offsets(indices(itemCount(this)).map((item) => topScore(this, item) ** 2));
    this.values = new Float64Array(this.start[itemCount(this)]);
  }

  /**
   * Adds `count` responses with these score probabilities: the covariance of passing each step goes to the item's
   * block, and the expected number of passes to `passes`.
   */
  addResponses(item: number, probabilities: Float64Array, count: number, passes: Float64Array): void {
    const top = topScore(this, item);
    const block = this.start[item];
    for (let step = top - 1, tail = 0; step >= 0; step--) passing[step] = tail += probabilities[step + 1];
    for (let row = 0; row < top; row++) {
      passes[this.stepStart[item] + row] += count * passing[row];
      for (let column = 0; column < top; column++) {
        this.values[block + row * top + column] +=
          count * (passing[Math.max(row, column)] - passing[row] * passing[column]);
      }
    }
  }

  /** The curvature along a shift of all the item's steps together. */
  total(item: number): number {
    let total = 0;
    for (let place = this.start[item]; place < this.start[item + 1]; place++) total += this.values[place];
    return total;
  }

  /** Replaces the steps' part of `vector` by this matrix's inverse times it. */
  solve(vector: Float64Array): void {
    for (let item = 0; item < itemCount(this); item++) this.solveItem(item, vector, this.stepStart[item]);
  }

  /** One column of the inverse of an item's block. */
  inverseColumn(item: number, step: number): Float64Array {
    const column = new Float64Array(topScore(this, item));
    column[step] = 1;
    this.solveItem(item, column, 0);
    return column;
  }

  /** Solves for one item, whose part of `vector` begins at `first`. */
  private solveItem(item: number, vector: Float64Array, first: number): void {
    const top = topScore(this, item);
    for (let place = 0; place < top * top; place++) work[place] = this.values[this.start[item] + place];
    for (let pivot = 0; pivot < top; pivot++) {
      const diagonal = (work[pivot * top + pivot] += 1e-12);
      for (let row = 0; row < top; row++) {
        if (row === pivot) continue;
        const factor = work[row * top + pivot] / diagonal;
        for (let column = pivot; column < top; column++)
          work[row * top + column] -= factor * work[pivot * top + column];
        vector[first + row] -= factor * vector[first + pivot];
      }
    }
    for (let row = 0; row < top; row++) vector[first + row] /= work[row * top + row];
  }
}
