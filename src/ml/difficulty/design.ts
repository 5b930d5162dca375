import { NGRAM_BUCKETS } from "../text/ngrams.js";
import { SIMILARITY_COUNT } from "./encodings.js";
import type { QuestionFeatures } from "./features.js";

/**
 * The two ways in which a question is seen, each with a regression of its own. Both have the tags and the surface
 * features; `words` adds n-grams, and `meaning` the encoder's output.
 */
export type View = "words" | "meaning";

/** About how much of a row's variance each kind of feature has, and so how readily it is believed. */
const SHARES = { ngrams: 1, tags: 0.15, surface: 0.3, vectors: 1, similarities: 0.15 };

export interface Example extends QuestionFeatures {
  /** Its row of the `QuestionEncodings`. */
  encoding: Float32Array | null;
}

/** Takes a question to a row of a regression. */
export interface Scaling {
  /** The hash buckets that training saw, in order; each is a column. */
  buckets: Int32Array;
  /** By column: the inverse document frequency. */
  rarity: Float32Array;
  /** For each dense feature. */
  centres: Float32Array;
  factors: Float32Array;
  /** The range that training saw. Beyond it a line says nothing, so a value is held to it. */
  lows: Float32Array;
  highs: Float32Array;
}

export interface Row {
  columns: Int32Array;
  values: Float32Array;
  /** The columns after the sparse ones. */
  dense: Float32Array;
}

export function learnScaling(view: View, examples: Example[]): Scaling {
  const counts = new Uint32Array(NGRAM_BUCKETS);
  for (const { tags, ngrams } of examples) {
    for (const bucket of tags) counts[bucket]++;
    if (view === "words") for (const bucket of ngrams) counts[bucket]++;
  }
  const seen: number[] = [];
  counts.forEach((count, bucket) => count > 0 && seen.push(bucket));
  const rarity = Float32Array.from(seen, (bucket) => rarityOf(counts[bucket], examples.length));

  const width = denseFeatures(view, examples[0]).length;
  const sums = new Float64Array(width);
  const squares = new Float64Array(width);
  const lows = new Float32Array(width).fill(Infinity);
  const highs = new Float32Array(width).fill(-Infinity);
  for (const example of examples) {
    const dense = denseFeatures(view, example);
    for (let at = 0; at < width; at++) {
      sums[at] += dense[at];
      squares[at] += dense[at] ** 2;
      lows[at] = Math.min(lows[at], dense[at]);
      highs[at] = Math.max(highs[at], dense[at]);
    }
  }
  const centres = sums.map((sum) => sum / examples.length);
  const variances = squares.map((square, at) => Math.max(0, square / examples.length - centres[at] ** 2));
  const surface = examples[0].surface.length;
  const vectorsEnd = width - SIMILARITY_COUNT;
  // A vector's dimensions are scaled together, which keeps its geometry.
  const vectorVariance = variances.subarray(surface, vectorsEnd).reduce((a, b) => a + b, 1e-3);
  const factors = Float32Array.from(variances, (variance, at) => {
    if (at < surface) return Math.sqrt(SHARES.surface / surface / (variance + 1e-4));
    if (at < vectorsEnd) return Math.sqrt(SHARES.vectors / vectorVariance);
    return Math.sqrt(SHARES.similarities / SIMILARITY_COUNT / (variance + 1e-3));
  });
  return { buckets: Int32Array.from(seen), rarity, centres: Float32Array.from(centres), factors, lows, highs };
}

/** `columnOf` gives a bucket's column, or -1. `sampleSize` is that of training. */
export function rowOf(
  view: View,
  example: Example,
  scaling: Scaling,
  columnOf: (bucket: number) => number,
  sampleSize: number,
): Row {
  const columns: number[] = [];
  const values: number[] = [];
  if (view === "words") {
    // An unseen n-gram counts towards the length as one seen once does, just as a held-out question's own do.
    const unseen = rarityOf(1, sampleSize);
    let squares = 0;
    for (const bucket of example.ngrams) {
      const column = columnOf(bucket);
      squares += (column < 0 ? unseen : scaling.rarity[column]) ** 2;
      if (column >= 0) columns.push(column);
    }
    const factor = Math.sqrt(SHARES.ngrams / squares);
    for (const column of columns) values.push(scaling.rarity[column] * factor);
  }
  for (const bucket of example.tags) {
    const column = columnOf(bucket);
    if (column < 0) continue;
    columns.push(column);
    values.push(Math.sqrt(SHARES.tags));
  }
  const dense = denseFeatures(view, example);
  const { lows, highs, centres, factors } = scaling;
  for (let at = 0; at < dense.length; at++) {
    const value = dense[at] < lows[at] ? lows[at] : dense[at] > highs[at] ? highs[at] : dense[at];
    dense[at] = (value - centres[at]) * factors[at];
  }
  return { columns: Int32Array.from(columns), values: Float32Array.from(values), dense };
}

export function columnLookup(buckets: Int32Array): (bucket: number) => number {
  const columns = new Int32Array(NGRAM_BUCKETS).fill(-1);
  buckets.forEach((bucket, column) => (columns[bucket] = column));
  return (bucket) => columns[bucket];
}

export function rarityOf(count: number, sampleSize: number): number {
  return 1 + Math.log((1 + sampleSize) / (1 + count));
}

function denseFeatures(view: View, { surface, encoding }: Example): Float32Array {
  if (view === "words") return Float32Array.from(surface);
  const dense = new Float32Array(surface.length + encoding!.length);
  dense.set(surface);
  dense.set(encoding!, surface.length);
  return dense;
}
