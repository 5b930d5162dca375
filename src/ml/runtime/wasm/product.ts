// Matrix products on bytes, for a processor that can start only one 128-bit integer multiplication a cycle.
//
// Winograd's inner product (1968) halves the multiplications: (a + x)(b + w) = aw + bx + ab + wx for inputs a, b and
// weights w, x, and the last two terms belong to one token or to one column, so they are worked out beforehand. The sums
// are kept in 16 bits, which saves the multiplication that would widen each. They may wrap on the way, but by
// Cauchy-Schwarz a block's true sum fits, since both sides are scaled to a bounded length. The processor saturates
// the sum of two neighbouring products, which takes eight large values at once: the rotation makes that rare, and it
// depends on one token alone.
import {
  broadcast,
  type Code,
  constant,
  f32,
  floats,
  i16,
  i32,
  i8,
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

/** How many inputs are rotated and scaled together. Each of a block's two 16-bit sums takes half of them. */
export const BLOCK = 128;
/** Two tokens' bytes, then their own terms, then their scales. */
export const PAIR_BLOCK_BYTES = 2 * BLOCK + VECTOR_BYTES;
/** What `quantizeKernel` needs: a block of floats, and its partial peaks and sums. */
export const SCRATCH_BYTES = 4 * BLOCK + 8 * VECTOR_BYTES;
/** A tile is two tokens by this many columns, which fills the registers. */
const PANEL = 8;
/** The columns' weights, then their own terms, then their scales. */
const PANEL_BLOCK_BYTES = PANEL * BLOCK + 4 * VECTOR_BYTES;
/** An input plus a weight must fit a byte. */
const PEAK = 63;
/** Of half a block. Rounding adds at most 4, and 181 squared fits 16 bits. */
const LENGTH = 177;
const LARGEST_SCALE = 16_000;
/** Adding it to a float leaves the nearest integer in its low bits. */
export const ROUNDER = 1.5 * 2 ** 23;

const VECTORS = BLOCK / 4;
/** Fixed and irregular, so that the rotation spreads a constant offset too. */
export const SIGNS = Float32Array.from(range(BLOCK), (at) => (Math.sin((at + 1) ** 2) < 0 ? -1 : 1));

/**
 * Writes a block times a Hadamard matrix, which spreads BERT's few huge values and leaves a product as it was, times
 * `BLOCK`. It goes in passes over a few vectors, since V8 does all the loads before a store first, and would run out of
 * registers. `seen` gets each group of results.
 */
function rotate(kernel: Kernel, from: Code, to: Code, signs: Code, seen?: (values: Code[]) => void): void {
  const mix = (values: Code[]): Code[] => {
    if (values.length === 1) return values;
    const [low, high] = [mix(values.slice(0, values.length / 2)), mix(values.slice(values.length / 2))];
    return [f32.add, f32.sub].flatMap((combine) => low.map((value, at) => kernel.vector(combine(value, high[at]))));
  };
  const mixLanes = ([x, y]: Code[]): Code[] =>
    mix([0, 1].map((at) => kernel.vector(shuffle(x, y, [at, at + 2, at + 4, at + 6]))));
  for (const group of range(VECTORS / 4)) {
    const offsets = range(4).map((at) => (4 * group + at) * VECTOR_BYTES);
    const values = mix(offsets.map((offset) => kernel.vector(f32.mul(load(from, offset), load(signs, offset)))));
    [values.slice(0, 2), values.slice(2)]
      .flatMap((two) => mixLanes(mixLanes(two)))
      .forEach((value, at) => kernel.store(to, offsets[at], value));
  }
  for (const group of range(4)) {
    const offsets = range(VECTORS / 4).map((at) => (4 * at + group) * VECTOR_BYTES);
    const values = mix(offsets.map((offset) => kernel.vector(load(to, offset))));
    values.forEach((value, at) => kernel.store(to, offsets[at], value));
    seen?.(values);
  }
}

/** (values, blocks, signs): rotates in place. */
export function rotateKernel(): Kernel {
  const kernel = new Kernel(3);
  const [block, blocks, signs] = kernel.parameters;
  kernel.walk(block, 4 * BLOCK, blocks, () => rotate(kernel, block, block, signs));
  return kernel;
}

/** (row, blocks, signs, scratch, pair, which of its tokens, address of the weights' unit): one token's inputs as bytes. */
export function quantizeKernel(): Kernel {
  const kernel = new Kernel(7);
  const [block, blocks, signs, scratch, pair, which, unit] = kernel.parameters;
  const bytes = kernel.integer(plus(pair, times(which, integer(BLOCK))));
  const header = kernel.integer(plus(pair, times(which, integer(4))));
  kernel.walk(block, 4 * BLOCK, blocks, () => {
    const spare = (at: number): number => 4 * BLOCK + at * VECTOR_BYTES;
    let group = 0;
    rotate(kernel, block, scratch, signs, (values) => {
      const [sizes, squares] = [values.map((value) => f32.abs(value)), values.map((value) => f32.mul(value, value))];
      kernel.store(scratch, spare(group), inPairs(f32.max, sizes));
      kernel.store(scratch, spare(4 + group++), inPairs(f32.add, squares));
    });
    const partials = range(8).map((at) => load(scratch, spare(at)));
    const peak = kernel.across(f32.max, inPairs(f32.max, partials.slice(0, 4)));
    const lanes = kernel.vector(inPairs(f32.add, partials.slice(4)));
    const squares = kernel.across(f32.max, f32.add(lanes, shuffle(lanes, lanes, [1, 0, 3, 2])));
    const needed = f32.max(f32.mul(f32.sqrt(squares), floats(1 / LENGTH)), f32.mul(peak, floats(1 / PEAK)));
    const scale = kernel.vector(f32.max(needed, floats(1e-12)));
    const inverse = kernel.vector(f32.div(floats(1), scale));
    const rounder = kernel.vector(floats(ROUNDER));
    const whole = (at: number): Code =>
      i32.sub(f32.add(f32.mul(load(scratch, at * VECTOR_BYTES), inverse), rounder), rounder);
    // The first factor of each product has to be unsigned.
    const offset = kernel.vector(constant(Uint8Array.from(range(16), (at) => (at & 4 ? 0 : 128))));
    const packed = range(VECTORS / 4).map((at) => {
      const [a, b, c, d] = range(4).map((each) => whole(4 * at + each));
      const value = kernel.vector(i8.add(i8.narrow(i16.narrow(a, b), i16.narrow(c, d)), offset));
      kernel.store(bytes, at * VECTOR_BYTES, value);
      return value;
    });
    const terms = range(packed.length / 2).map((at) => {
      const [x, y] = packed.slice(2 * at);
      return i16.dot(shuffle(x, y, [1, 3, 5, 7]), shuffle(x, y, [0, 2, 4, 6]));
    });
    kernel.storeFirstLane(header, 2 * BLOCK, kernel.across(i16.add, inPairs(i16.add, terms)));
    kernel.storeFirstLane(header, 2 * BLOCK + 8, f32.mul(scale, broadcast(unit)));
    kernel.advance(bytes, PAIR_BLOCK_BYTES);
    kernel.advance(header, PAIR_BLOCK_BYTES);
  });
  return kernel;
}

/** (inputs, pairs of tokens, blocks, weights, bias, columns / 8, output): the inputs times the weights, plus the bias. */
export function productKernel(): Kernel {
  const kernel = new Kernel(7);
  const [inputs, pairs, blocks, panel, bias, panels, output] = kernel.parameters;
  const rowBytes = kernel.integer(times(panels, integer(4 * PANEL)));
  const tile = <Value>(make: (token: number, half: number) => Value): Value[][] =>
    range(2).map((token) => range(2).map((half) => make(token, half)));
  kernel.walk(bias, 4 * PANEL, panels, () => {
    const [a, row, w] = [inputs, output, panel].map((start) => kernel.integer(start));
    kernel.walk(kernel.integer(integer(0)), 1, pairs, () => {
      const totals = tile((_, half) => kernel.vector(load(bias, half * VECTOR_BYTES)));
      kernel.set(w, panel);
      kernel.walk(kernel.integer(integer(0)), 1, blocks, () => {
        const ownTerms = range(2).map((half) => kernel.vector(load(w, PANEL * BLOCK + half * VECTOR_BYTES)));
        const tokenTerms = range(2).map((token) => kernel.vector(broadcast(a, 2 * BLOCK + 4 * token)));
        const sums = tile((token, half) => kernel.vector(i16.sub(ownTerms[half], tokenTerms[token])));
        kernel.walk(a, 8, integer(BLOCK / 8), () => {
          const weights = tile((half, at) => kernel.vector(load(w, (2 * half + at) * VECTOR_BYTES)));
          const bytes = tile((token, at) => kernel.vector(broadcast(a, token * BLOCK + 4 * at)));
          tile((token, half) => {
            const [unsigned, signed] = [0, 1].map((at) => i8.add(bytes[token][at], weights[half][1 - at]));
            kernel.set(sums[token][half], i16.add(sums[token][half], i16.dot(signed, unsigned)));
          });
          kernel.advance(w, 4 * VECTOR_BYTES);
        });
        const ownScales = range(2).map((half) => kernel.vector(load(w, (2 + half) * VECTOR_BYTES)));
        const tokenScales = range(2).map((token) => kernel.vector(broadcast(a, BLOCK + 8 + 4 * token)));
        tile((token, half) => {
          const sum = f32.fromIntegers(i32.dot(sums[token][half], ownScales[half]));
          kernel.set(totals[token][half], f32.add(totals[token][half], f32.mul(sum, tokenScales[token])));
        });
        kernel.advance(a, PAIR_BLOCK_BYTES - BLOCK);
        kernel.advance(w, 4 * VECTOR_BYTES);
      });
      for (const halves of totals) {
        halves.forEach((total, half) => kernel.store(row, half * VECTOR_BYTES, total));
        kernel.set(row, plus(row, rowBytes));
      }
    });
    kernel.set(panel, w);
    kernel.advance(output, 4 * PANEL);
  });
  return kernel;
}

/** Rotated weights, a row for each column of the product, as that kernel reads them. Their scales count in `unit`s. */
export function packWeights(weights: Float32Array, inputs: number): { bytes: Int8Array; unit: number } {
  const blocks = inputs / BLOCK;
  const place = (half: number, at: number): number => (half >> 1) * BLOCK + 2 * (half & 1) + 4 * (at >> 1) + (at & 1);
  const needed = Float32Array.from({ length: (2 * weights.length) / BLOCK }, (_, half) => {
    let [peak, squares] = [0, 0];
    for (let at = 0; at < BLOCK / 2; at++) {
      const weight = weights[place(half, at)];
      peak = Math.max(peak, Math.abs(weight));
      squares += weight * weight;
    }
    return Math.max(peak / (PEAK + 1), Math.sqrt(squares) / LENGTH, 1e-12);
  });
  const unit = needed.reduce((a, b) => Math.max(a, b)) / LARGEST_SCALE;
  const bytes = new Int8Array((weights.length / BLOCK / PANEL) * PANEL_BLOCK_BYTES);
  const shorts = new Int16Array(bytes.buffer);
  needed.forEach((least, half) => {
    const [column, block] = [Math.floor(half / 2 / blocks), (half >> 1) % blocks];
    const start = (Math.floor(column / PANEL) * blocks + block) * PANEL_BLOCK_BYTES;
    const lane = 4 * (column % 4) + 2 * (half & 1);
    const side = (column >> 2) & 1;
    const scale = Math.ceil(least / unit);
    let term = 0;
    for (let step = 0; step < BLOCK / 8; step++) {
      for (let byte = 0; byte < 2; byte++) {
        const to = start + (4 * step + 2 * side) * VECTOR_BYTES + lane + byte;
        bytes[to] = Math.round(weights[place(half, 4 * step + byte)] / (scale * unit));
        bytes[to + VECTOR_BYTES] = Math.round(weights[place(half, 4 * step + 2 + byte)] / (scale * unit));
        term += bytes[to] * (bytes[to + VECTOR_BYTES] + 128);
      }
    }
    const trailer = (start + PANEL * BLOCK + side * VECTOR_BYTES + lane) / 2;
    shorts[trailer] = -term;
    shorts[trailer + VECTOR_BYTES] = scale;
  });
  return { bytes, unit: unit / BLOCK };
}
