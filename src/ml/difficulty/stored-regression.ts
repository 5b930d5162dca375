import { columnLookup, rowOf, type Example, type Scaling, type View } from "./design.js";
import type { StoredRegression } from "./model.js";
import { score } from "./ridge.js";

export function storeRegression(scaling: Scaling, coefficients: Float64Array, penalty: number): StoredRegression {
  const pack = (values: Int32Array | Float32Array): string =>
    Buffer.from(values.buffer, values.byteOffset, values.byteLength).toString("base64");
  return {
    buckets: pack(scaling.buckets),
    rarity: pack(scaling.rarity),
    centres: pack(scaling.centres),
    factors: pack(scaling.factors),
    lows: pack(scaling.lows),
    highs: pack(scaling.highs),
    coefficients: pack(Float32Array.from(coefficients)),
    penalty,
  };
}

const scorers = new WeakMap<StoredRegression, (example: Example) => number>();

export function scorerOf(view: View, stored: StoredRegression, sampleSize: number): (example: Example) => number {
  let scorer = scorers.get(stored);
  if (!scorer) {
    const bytes = (text: string): ArrayBuffer => new Uint8Array(Buffer.from(text, "base64")).buffer;
    const floats = (text: string): Float32Array => new Float32Array(bytes(text));
    const scaling: Scaling = {
      buckets: new Int32Array(bytes(stored.buckets)),
      rarity: floats(stored.rarity),
      centres: floats(stored.centres),
      factors: floats(stored.factors),
      lows: floats(stored.lows),
      highs: floats(stored.highs),
    };
    const columnOf = columnLookup(scaling.buckets);
    const coefficients = new Float64Array(floats(stored.coefficients));
    scorer = (example) => score(rowOf(view, example, scaling, columnOf, sampleSize), coefficients);
    scorers.set(stored, scorer);
  }
  return scorer;
}
