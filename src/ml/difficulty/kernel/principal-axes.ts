import { Random } from "../../../psychometrics/random.js";
import { dot, normalize } from "../../text/vectors.js";

const ROUNDS = 4;

/** Orthonormal axes that span most of the variance of these centred vectors, by subspace iteration. */
export function principalAxes(vectors: Float32Array[], width: number, count: number): Float32Array[] {
  const columns = Array.from({ length: width }, (_, at) => Float32Array.from(vectors, (vector) => vector[at]));
  const covariance = columns.map(() => new Float32Array(width));
  for (let row = 0; row < width; row++) {
    for (let at = 0; at <= row; at++) covariance[row][at] = covariance[at][row] = dot(columns[row], columns[at]);
  }
  // With fewer vectors than axes, this keeps the spare ones from being rounding error.
  const floor = 1e-3 * (covariance.reduce((sum, row, at) => sum + row[at], 0) / width) + 1e-9;
  covariance.forEach((row, at) => (row[at] += floor));

  const random = new Random(1);
  let axes = Array.from({ length: count }, () => Float32Array.from({ length: width }, () => random.normal()));
  for (let round = 0; round < ROUNDS; round++) {
    axes = axes.map((axis) => Float32Array.from(covariance, (row) => dot(row, axis)));
    axes.forEach((axis, place) => {
      for (const earlier of axes.slice(0, place)) {
        const along = dot(axis, earlier);
        for (let at = 0; at < width; at++) axis[at] -= along * earlier[at];
      }
      normalize(axis);
    });
  }
  return axes;
}
