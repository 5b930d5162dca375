import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MAX_TILED_LENGTH, tilingCoverage, tilingSimilarity, tilingText } from "../../../src/ml/text/tiling.js";
import { textbookTiling } from "./textbook-tiling.js";

const coverage = (a: string, b: string): number => tilingCoverage(tilingText(a), tilingText(b));

describe("Greedy String Tiling", () => {
  it.each([
    ["two letters, where ties abound", ["a", "b"]],
    ["characters of several scripts", ["a", "ß", "表", "😀"]],
    ["recurring words", ["the", "then", "heat", "at", "he", "-", "theatre"]],
  ])("equals the textbook algorithm on texts of %s", (_, pieces) => {
    const text = fc.array(fc.constantFrom(...pieces), { minLength: 5, maxLength: 90, size: "max" });
    fc.assert(
      fc.property(text, text, fc.integer({ min: 1, max: 5 }), (first, second, minMatch) => {
        const [a, b] = [first.join(""), second.join("")];
        const expected = textbookTiling([...a], [...b], minMatch) / [...a].length;
        expect(tilingCoverage(tilingText(a, minMatch), tilingText(b, minMatch))).toBe(expected);
      }),
      { numRuns: 400 },
    );
  });

  it("is asymmetric, and the similarity averages both directions", () => {
    expect(coverage("salt", "salt water")).toBe(1);
    expect(coverage("salt water", "salt")).toBe(0.4);
    expect(tilingSimilarity(tilingText("salt"), tilingText("salt water"))).toBe(0.7);
  });

  it("ignores case, spacing and Unicode form", () => {
    expect(coverage("  Größe \n\t zählt", "gro\u0308ße zählt")).toBe(1);
  });

  it("compares answers that are shorter than a tile as wholes", () => {
    expect([coverage("4", "4"), coverage("no", "No"), coverage("4", "42"), coverage("", "")]).toEqual([1, 1, 0, 0]);
  });

  it("tiles only the start of a very long text", () => {
    expect(coverage("a".repeat(2_000_000), "a".repeat(MAX_TILED_LENGTH / 2))).toBe(0.5);
  });
});
