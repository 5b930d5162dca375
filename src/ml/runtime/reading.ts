import { normalize } from "../text/vectors.js";
import type { BertShape } from "./checkpoint.js";
import type { EncoderIdentity } from "./inference.js";
import { type Rows, splitRows } from "./rows.js";

/** How many of a text's tokens are kept. Its vector is the mean of them all. */
export const KEPT_TOKENS = 64;

/** A text as an encoder's frozen layers leave it. */
export interface Reading {
  /** Of unit length. */
  vector: Float32Array;
  /** Token by token, in eight bits: a token's state is its row of `levels` times its scale. */
  scales: Float32Array;
  levels: Int8Array;
}

/** The encoder's layers above the frozen ones: those from `first` on, in the checkpoint file `weights`. */
export interface TopLayers extends BertShape {
  first: number;
  weights: string;
}

interface Source {
  encoder: EncoderIdentity;
  width: number;
  top: TopLayers | null;
}
export type Readings = Source & { texts: Reading[] };
export type PackedReadings = Source & Rows;

const levelWords = (tokens: number, width: number): number => Math.ceil((tokens * width) / 4);

/** One row, as the cache and the threads pass it: the token count, the vector, the scales, then the levels' bytes. */
export function packReading(states: Float32Array, width: number): Float32Array {
  const tokens = Math.min(states.length / width, KEPT_TOKENS);
  const row = new Float32Array(1 + width + tokens + levelWords(tokens, width));
  row[0] = tokens;
  const { vector, scales, levels } = readingIn(row, width);
  for (let from = 0; from < states.length; from += width) {
    for (let at = 0; at < width; at++) vector[at] += states[from + at];
  }
  if (!(normalize(vector) < Infinity)) throw new Error("Its output is not a number.");
  for (let token = 0; token < tokens; token++) {
    const [from, to] = [token * width, (token + 1) * width];
    let peak = 1e-12;
    for (let at = from; at < to; at++) peak = Math.max(peak, Math.abs(states[at]));
    scales[token] = peak / 127;
    for (let at = from; at < to; at++) levels[at] = Math.floor((states[at] * 127) / peak + 0.5);
  }
  return row;
}

export function unpackReadings({ values, ends, ...source }: PackedReadings): Readings {
  return { ...source, texts: splitRows({ values, ends }).map((row) => readingIn(row, source.width)) };
}

function readingIn(row: Float32Array, width: number): Reading {
  const tokens = row[0];
  return {
    vector: row.subarray(1, 1 + width),
    scales: row.subarray(1 + width, 1 + width + tokens),
    levels: new Int8Array(row.buffer, row.byteOffset + 4 * (1 + width + tokens), tokens * width),
  };
}
