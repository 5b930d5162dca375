import { dot } from "../../text/vectors.js";

/** A symmetric matrix as its lower triangle: row `i` has `i + 1` values. */
export type Triangle = (Float32Array | Float64Array)[];

const MAX_STEPS = 200;
const TOLERANCE = 3e-3;

export function times(matrix: Triangle, vector: Float64Array): Float64Array {
  const product = new Float64Array(vector.length);
  for (let row = 0; row < vector.length; row++) {
    const [values, factor] = [matrix[row], vector[row]];
    let sum = values[row] * factor;
    for (let at = 0; at < row; at++) {
      sum += values[at] * vector[at];
      product[at] += values[at] * factor;
    }
    product[row] += sum;
  }
  return product;
}

/** Solves (matrix + diagonal) x = target by conjugate gradients, leaving out the rows whose diagonal is infinite. */
export function solve(matrix: Triangle, diagonal: Float64Array, target: Float64Array): Float64Array {
  const solution = new Float64Array(target.length);
  const precondition = (values: Float64Array): Float64Array =>
    values.map((value, at) => value / (matrix[at][at] + diagonal[at]));
  let residual = target.map((value, at) => (diagonal[at] < Infinity ? value : 0));
  let direction = precondition(residual);
  let size = dot(residual, direction);
  const goal = size * TOLERANCE ** 2;
  for (let step = 0; step < MAX_STEPS && size > goal; step++) {
    const image = times(matrix, direction).map((value, at) =>
      diagonal[at] < Infinity ? value + diagonal[at] * direction[at] : 0,
    );
    const length = size / dot(direction, image);
    direction.forEach((value, at) => (solution[at] += length * value));
    residual = residual.map((value, at) => value - length * image[at]);
    const next = precondition(residual);
    const turn = dot(residual, next) / size;
    direction = next.map((value, at) => value + turn * direction[at]);
    size *= turn;
  }
  return solution;
}

/** The inverse of a positive definite matrix, built by bordering it a row at a time. */
export function inverse(matrix: Triangle): Triangle {
  const result: Float64Array[] = [];
  matrix.forEach((values, size) => {
    const border = Float64Array.from(values.subarray(0, size));
    const solved = times(result, border);
    const corner = 1 / (values[size] - dot(border, solved));
    const last = new Float64Array(size + 1).fill(corner);
    for (let row = 0; row < size; row++) {
      const [target, factor] = [result[row], solved[row] * corner];
      for (let at = 0; at <= row; at++) target[at] += factor * solved[at];
      last[row] = -factor;
    }
    result.push(last);
  });
  return result;
}
