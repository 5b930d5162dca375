import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { textKey, VectorCache } from "../../../src/ml/runtime/vector-cache.js";

let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), "itemwise-vectors-"))));
afterEach(() => rmSync(folder, { recursive: true }));

function store(cache: VectorCache, vectors: Record<string, number[]>): void {
  cache.write(
    Object.entries(vectors).map(([text, vector]) => ({ key: textKey(text), vector: Float32Array.from(vector) })),
  );
}

function lookUp(cache: VectorCache, text: string): number[] | null {
  const values = cache.read(textKey(text));
  return values && [...values];
}

describe("VectorCache", () => {
  it("keeps what two processes wrote side by side", () => {
    const [first, second] = [new VectorCache(folder, "m", 2), new VectorCache(folder, "m", 2)];
    store(first, { a: [1, 2] });
    store(second, { b: [3, 4] });
    const third = new VectorCache(folder, "m", 2);
    expect(["a", "b", "c"].map((text) => lookUp(third, text))).toEqual([[1, 2], [3, 4], null]);
  });

  it("treats a damaged or torn record as a miss", () => {
    store(new VectorCache(folder, "m", 2), { a: [1, 2], b: [3, 4], c: [5, 6] });
    const path = join(folder, readdirSync(folder)[0]);
    const bytes = readFileSync(path);
    bytes[35] ^= 1;
    writeFileSync(path, bytes.subarray(0, -3));
    const cache = new VectorCache(folder, "m", 2);
    expect(["a", "b", "c"].map((text) => lookUp(cache, text))).toEqual([null, [3, 4], null]);
  });

  it("keeps rows of any length, up to a torn one", () => {
    store(new VectorCache(folder, "m", null), { a: [1], b: [2, 3, 4], c: [5, 6] });
    const path = join(folder, readdirSync(folder)[0]);
    writeFileSync(path, readFileSync(path).subarray(0, -3));
    const cache = new VectorCache(folder, "m", null);
    expect(["a", "b", "c"].map((text) => lookUp(cache, text))).toEqual([[1], [2, 3, 4], null]);
  });

  it("drops the oldest vectors to stay within its limit", () => {
    const limit = 44 * 160;
    const cache = new VectorCache(folder, "m", 2, limit);
    for (let at = 0; at < 1000; at++) store(cache, { [at]: [at, 0] });
    expect(readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0)).toBeLessThanOrEqual(
      limit,
    );
    expect(["0", "900", "999"].map((text) => lookUp(cache, text))).toEqual([null, [900, 0], [999, 0]]);
  });

  it("goes without when its folder cannot be made", () => {
    writeFileSync(join(folder, "file"), "");
    const cache = new VectorCache(join(folder, "file", "vectors"), "m", 2);
    store(cache, { a: [1, 2] });
    expect(lookUp(cache, "a")).toBeNull();
  });
});
