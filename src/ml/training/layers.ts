import { Random } from "../../psychometrics/random.js";
import { hashText } from "../text/ngrams.js";
import type { Tape } from "./tape.js";

/** Normal values, seeded by the name and the tape. */
export function fresh(tape: Tape, name: string, shape: number[], sd: number): string {
  return tape.parameter(name, () => {
    const random = new Random(hashText(name, tape.seed) >>> 0);
    const length = shape.reduce((a, b) => a * b);
    return { shape, values: Float32Array.from({ length }, () => random.normal(0, sd)), pretrained: false };
  });
}

export function linear(tape: Tape, name: string, rows: string, inputs: number, outputs: number, gain = 1): string {
  const weights = fresh(tape, `${name}.weight`, [inputs, outputs], gain / Math.sqrt(inputs));
  return tape.eachRow("Add", tape.product(rows, weights), fresh(tape, `${name}.bias`, [outputs], 0));
}

export function tanh(tape: Tape, x: string): string {
  const y = tape.node("Tanh", [x]);
  const slope = (): string => tape.node("Sub", [tape.scalar(1), tape.node("Mul", [y, y])]);
  return tape.record(y, [x, (gradient) => tape.node("Mul", [gradient, slope()])]);
}

export function gelu(tape: Tape, x: string): string {
  const times = (a: string, b: string | number): string =>
    tape.node("Mul", [a, typeof b === "number" ? tape.scalar(b) : b]);
  const cumulative = times(tape.node("Add", [tape.node("Erf", [times(x, Math.SQRT1_2)]), tape.scalar(1)]), 0.5);
  return tape.record(times(x, cumulative), [
    x,
    (gradient) => {
      // The cap keeps the exponential from subnormal numbers, which are very slow.
      const square = tape.node("Min", [times(x, x), tape.scalar(40)]);
      const density = times(tape.node("Exp", [times(square, -0.5)]), 1 / Math.sqrt(2 * Math.PI));
      return times(gradient, tape.node("Add", [cumulative, times(x, density)]));
    },
  ]);
}

/** Along the last axis. */
export function softmax(tape: Tape, x: string): string {
  const y = tape.node("Softmax", [x]);
  return tape.record(y, [
    x,
    (gradient) => {
      const expected = tape.node("ReduceSum", [tape.node("Mul", [gradient, y]), tape.integers(-1)]);
      return tape.node("Mul", [y, tape.node("Sub", [gradient, expected])]);
    },
  ]);
}

/** Each row to a mean of 0 and a variance of 1. */
export function standardize(tape: Tape, x: string, epsilon: number): string {
  const mean = (value: string): string => tape.node("ReduceMean", [value], { axes: [-1] });
  const centred = tape.node("Sub", [x, mean(x)]);
  const sd = tape.node("Sqrt", [tape.node("Add", [mean(tape.node("Mul", [centred, centred])), tape.scalar(epsilon)])]);
  const y = tape.node("Div", [centred, sd]);
  return tape.record(y, [
    x,
    (gradient) => {
      const along = tape.node("Mul", [y, mean(tape.node("Mul", [gradient, y]))]);
      return tape.node("Div", [tape.node("Sub", [tape.node("Sub", [gradient, mean(gradient)]), along]), sd]);
    },
  ]);
}

export function dropout(tape: Tape, x: string): string {
  if (!tape.dropout) return x;
  const draws = tape.node("RandomUniformLike", [x], { seed: { float: tape.seed + 1 } });
  const kept = tape.node("Floor", [tape.node("Add", [draws, tape.scalar(1 - tape.dropout)])]);
  return tape.multiply(x, tape.node("Mul", [kept, tape.scalar(1 / (1 - tape.dropout))]));
}
