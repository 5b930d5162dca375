import { columnLookup, rowOf, type Example, type Scaling, type View } from "./design.js";
import type { StoredRegression } from "./model.js";
import { opened, pack, unpack } from "./packed.js";
import { score } from "./ridge.js";

export function storeRegression(scaling: Scaling, coefficients: Float64Array, penalty: number): StoredRegression {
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

export function scorerOf(view: View, stored: StoredRegression, sampleSize: number): (example: Example) => number {
  return opened(stored, () => {
    const floats = (text: string): Float32Array => unpack(Float32Array, text);
    const scaling: Scaling = {
      buckets: unpack(Int32Array, stored.buckets),
      rarity: floats(stored.rarity),
      centres: floats(stored.centres),
      factors: floats(stored.factors),
      lows: floats(stored.lows),
      highs: floats(stored.highs),
    };
    const columnOf = columnLookup(scaling.buckets);
    const coefficients = new Float64Array(floats(stored.coefficients));
    return (example: Example) => score(rowOf(view, example, scaling, columnOf, sampleSize), coefficients);
  });
}
