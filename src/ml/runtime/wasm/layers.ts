// The parts of a BERT layer that stay in single precision.
import {
  broadcast,
  type Code,
  f32,
  floats,
  i32,
  inPairs,
  integer,
  Kernel,
  load,
  plus,
  range,
  shuffle,
  times,
  VECTOR_BYTES,
} from "./assembler.js";
import { ROUNDER } from "./product.js";

/** A least-squares fit, lowest power first, to the eighth root of the normal distribution's tail. GELU is off by under 0.0003. */
const TAIL_ROOT = [0.9158634, -0.0855352, -0.0415404, 0.0055954];
const TAIL_END = 4.5;
/** The same for 2^x between -0.5 and 0.5, to within 0.014%. */
const POWER_OF_TWO = [0.9999504, 0.6932551, 0.2422766, 0.0550248];

function polynomial(coefficients: Code[], x: Code): Code {
  return coefficients.reduceRight((sum, coefficient) => f32.add(f32.mul(sum, x), coefficient));
}

/** (values, count / 8): in place. */
export function geluKernel(): Kernel {
  const kernel = new Kernel(2);
  const [at, steps] = kernel.parameters;
  const [zero, end, ...fit] = [0, TAIL_END, ...TAIL_ROOT].map((value) => kernel.vector(floats(value)));
  kernel.walk(at, 2 * VECTOR_BYTES, steps, () => {
    for (const offset of [0, VECTOR_BYTES]) {
      const x = kernel.vector(load(at, offset));
      const size = kernel.vector(f32.min(f32.abs(x), end));
      const tail = kernel.vector(polynomial(fit, size));
      for (let squarings = 0; squarings < 3; squarings++) kernel.set(tail, f32.mul(tail, tail));
      kernel.store(at, offset, f32.sub(f32.max(x, zero), f32.mul(size, tail)));
    }
  });
  return kernel;
}

/** (hidden, addend, tokens, gain and then shift): replaces each token's hidden state by the normalised sum. */
export function normalizeKernel(width: number, epsilon: number): Kernel {
  const kernel = new Kernel(4);
  const [row, addend, tokens, gains] = kernel.parameters;
  const offsets = range(4).map((at) => at * VECTOR_BYTES);
  /** The body gets the address of four vectors of the row, and that of the same four of another. */
  const along = (other: Code, body: (own: Code, other: Code) => void): void => {
    const [own, beside] = [kernel.integer(row), kernel.integer(other)];
    kernel.walk(own, 4 * VECTOR_BYTES, integer(width / 16), () => {
      body(own, beside);
      kernel.advance(beside, 4 * VECTOR_BYTES);
    });
  };
  kernel.walk(row, 4 * width, tokens, () => {
    const [sum, squares] = [kernel.vector(floats(0)), kernel.vector(floats(0))];
    along(addend, (own, other) => {
      const values = offsets.map((offset) => kernel.vector(f32.add(load(own, offset), load(other, offset))));
      values.forEach((value, at) => kernel.store(own, offsets[at], value));
      kernel.set(sum, f32.add(sum, inPairs(f32.add, values)));
      kernel.set(
        squares,
        f32.add(
          squares,
          inPairs(
            f32.add,
            values.map((value) => f32.mul(value, value)),
          ),
        ),
      );
    });
    const [mean, meanSquare] = [sum, squares].map((total) => kernel.across(f32.add, f32.mul(total, floats(1 / width))));
    const variance = f32.max(f32.sub(meanSquare, f32.mul(mean, mean)), floats(0));
    const inverse = kernel.vector(f32.div(floats(1), f32.sqrt(f32.add(variance, floats(epsilon)))));
    along(gains, (own, gain) => {
      for (const offset of offsets) {
        const standard = f32.mul(f32.sub(load(own, offset), mean), inverse);
        kernel.store(own, offset, f32.add(f32.mul(standard, load(gain, offset)), load(gain, offset + 4 * width)));
      }
    });
    kernel.advance(addend, 4 * width);
  });
  return kernel;
}

/**
 * (rows of query, key and value, tokens, tokens / 4 rounded up, output, scratch): one head's attention within one text.
 * The scratch has a vector for each key, and those past the last key must be far below zero; then a float for each.
 */
export function attentionKernel(width: number, headWidth: number): Kernel {
  const kernel = new Kernel(5);
  const [first, tokens, quads, output, partials] = kernel.parameters;
  const offsets = range(headWidth / 4).map((at) => at * VECTOR_BYTES);
  const rowBytes = 3 * 4 * width;
  const scores = kernel.integer(plus(partials, times(quads, integer(4 * VECTOR_BYTES))));
  const query = kernel.integer(first);
  kernel.walk(query, rowBytes, tokens, () => {
    const own = offsets.map((offset) => kernel.vector(load(query, offset)));
    const [key, partial] = [kernel.integer(first), kernel.integer(partials)];
    kernel.walk(key, rowBytes, tokens, () => {
      const products = offsets.map((offset, at) => f32.mul(own[at], load(key, 4 * width + offset)));
      kernel.store(partial, 0, inPairs(f32.add, products));
      kernel.advance(partial, VECTOR_BYTES);
    });

    const [score, highest] = [kernel.integer(scores), kernel.vector(floats(-Infinity))];
    kernel.set(partial, partials);
    kernel.walk(score, VECTOR_BYTES, quads, () => {
      const fold = (x: Code, y: Code): Code =>
        kernel.vector(f32.add(shuffle(x, y, [0, 2, 4, 6]), shuffle(x, y, [1, 3, 5, 7])));
      const [a, b, c, d] = range(4).map((at) => kernel.vector(load(partial, at * VECTOR_BYTES)));
      const four = fold(fold(a, b), fold(c, d));
      kernel.store(score, 0, four);
      kernel.set(highest, f32.max(four, highest));
      kernel.advance(partial, 4 * VECTOR_BYTES);
    });

    const [top, total] = [kernel.across(f32.max, highest), kernel.vector(floats(0))];
    const toBaseTwo = Math.LOG2E / Math.sqrt(headWidth);
    const [factor, least, rounder, ...fit] = [toBaseTwo, -60, ROUNDER, ...POWER_OF_TWO].map((value) =>
      kernel.vector(floats(value)),
    );
    kernel.set(score, scores);
    kernel.walk(score, VECTOR_BYTES, quads, () => {
      const power = kernel.vector(f32.max(f32.mul(f32.sub(load(score), top), factor), least));
      const whole = kernel.vector(f32.add(power, rounder));
      const rest = kernel.vector(f32.sub(power, f32.sub(whole, rounder)));
      const weight = kernel.vector(i32.add(polynomial(fit, rest), i32.shiftLeft(whole, integer(23))));
      kernel.store(score, 0, weight);
      kernel.set(total, f32.add(total, weight));
    });

    const inverse = kernel.vector(f32.div(floats(1), kernel.across(f32.add, total)));
    // Four vectors at a time, since more would not stay in registers.
    for (let from = 0; from < offsets.length; from += 4) {
      const part = offsets.slice(from, from + 4);
      const sums = part.map(() => kernel.vector(floats(0)));
      kernel.set(key, first);
      kernel.set(score, scores);
      kernel.walk(key, rowBytes, tokens, () => {
        const weight = kernel.vector(broadcast(score));
        sums.forEach((sum, at) => kernel.set(sum, f32.add(sum, f32.mul(weight, load(key, 8 * width + part[at])))));
        kernel.advance(score, 4);
      });
      sums.forEach((sum, at) => kernel.store(output, part[at], f32.mul(sum, inverse)));
    }
    kernel.advance(output, 4 * width);
  });
  return kernel;
}
