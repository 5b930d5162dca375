import { NGRAM_BUCKETS } from "../text/ngrams.js";
import { rarityOf } from "./design.js";
import { pack, unpack } from "./packed.js";

/** Packed. The rows that hold `buckets[at]` are those of `rows` from `ends[at - 1]` to `ends[at]`. */
export type StoredGramIndex = Record<"buckets" | "ends" | "rows" | "norms", string>;

/** An inverted index of sets of hashed n-grams, for their cosines when each n-gram is weighted by its rarity. */
export class GramIndex {
  private readonly buckets: Int32Array;
  private readonly ends: Int32Array;
  private readonly rows: Int32Array;
  private readonly norms: Float32Array;

  constructor(stored: StoredGramIndex) {
    [this.buckets, this.ends, this.rows] = [stored.buckets, stored.ends, stored.rows].map((text) =>
      unpack(Int32Array, text),
    );
    this.norms = unpack(Float32Array, stored.norms);
  }

  /** An n-gram that more than `commonest` sets hold is ignored, which bounds the cost of a search. */
  static store(sets: Int32Array[], commonest = sets.length): StoredGramIndex {
    const counts = new Int32Array(NGRAM_BUCKETS);
    for (const set of sets) for (const bucket of set) counts[bucket]++;
    const [buckets, ends]: number[][] = [[], []];
    const next = new Int32Array(NGRAM_BUCKETS);
    let end = 0;
    for (let bucket = 0; bucket < NGRAM_BUCKETS; bucket++) {
      if (counts[bucket] === 0) continue;
      next[bucket] = end;
      buckets.push(bucket);
      ends.push((end += counts[bucket] > commonest ? 0 : counts[bucket]));
    }
    const rows = new Int32Array(end);
    const norms = Float32Array.from(sets, (set, row) => {
      let squares = 0;
      for (const bucket of set) {
        if (counts[bucket] > commonest) continue;
        rows[next[bucket]++] = row;
        squares += rarityOf(counts[bucket], sets.length) ** 2;
      }
      return Math.sqrt(squares);
    });
    const [packedBuckets, packedEnds] = [buckets, ends].map((list) => pack(Int32Array.from(list)));
    return { buckets: packedBuckets, ends: packedEnds, rows: pack(rows), norms: pack(norms) };
  }

  /** With each stored set. An empty set is like none. */
  cosines(set: Int32Array): Float32Array {
    const { ends, rows, norms } = this;
    const sums = new Float32Array(norms.length);
    let squares = 0;
    for (const bucket of set) {
      const place = this.placeOf(bucket);
      const [from, to] = place < 0 ? [0, 0] : [ends[place - 1] ?? 0, ends[place]];
      if (place >= 0 && from === to) continue;
      const square = rarityOf(Math.max(1, to - from), norms.length) ** 2;
      squares += square;
      for (let at = from; at < to; at++) sums[rows[at]] += square;
    }
    const norm = Math.sqrt(squares);
    for (let row = 0; row < sums.length; row++) if (sums[row] > 0) sums[row] /= norm * norms[row];
    return sums;
  }

  private placeOf(bucket: number): number {
    const { buckets } = this;
    let [low, high] = [0, buckets.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (buckets[middle] < bucket) low = middle + 1;
      else high = middle;
    }
    return buckets[low] === bucket ? low : -1;
  }
}
