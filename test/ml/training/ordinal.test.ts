import { describe, expect, it } from "vitest";
import { levelChances, medianLevel, ordinalCode, ordinalLoss, subtasks } from "../../../src/ml/training/ordinal.js";

const codes = (levels) => Array.from({ length: levels }, (_, at) => ordinalCode(at + 1, levels).join(""));

describe("the ordinal code", () => {
  it("gives Table 2 and Table 3 of Wu et al.", () => {
    expect(codes(5)).toEqual(["1100", "0100", "0000", "0010", "0011"]);
    expect(subtasks(5).map(({ cut, atMost }) => `x ${atMost ? "≤" : ">"} ${cut}`)).toEqual([
      "x ≤ 1",
      "x ≤ 2",
      "x > 3",
      "x > 4",
    ]);
  });

  it("has a bit for each level where their number is even, as equation 6 does", () => {
    expect(codes(2)).toEqual(["10", "01"]);
    expect(codes(4)).toEqual(["1100", "0100", "0010", "0011"]);
  });

  it.each([2, 3, 4, 5, 6, 9])("decodes each of %i levels from its own code", (levels) => {
    for (let level = 1; level <= levels; level++) {
      expect(medianLevel(levelChances(ordinalCode(level, levels), levels))).toBe(level);
    }
  });

  it("decodes bits that contradict each other into probabilities", () => {
    expect(levelChances([0.4, 0.3, 0.2, 0.1], 5)).toEqual([0.3, 0.1, 0.4, 0.1, 0.1].map((p) => expect.closeTo(p, 9)));
  });

  it("has a loss that is positive, and grows with the distance between levels", () => {
    expect(ordinalLoss([1, 0], [0.5, 0.75])).toBeCloseTo(Math.log(8));
    const sureOfOne = ordinalCode(1, 5).map((bit) => 0.1 + 0.8 * bit);
    const losses = [1, 2, 3, 4, 5].map((level) => ordinalLoss(ordinalCode(level, 5), sureOfOne));
    expect(losses.slice(1).map((loss, at) => loss - losses[at])).toEqual(Array(4).fill(expect.closeTo(Math.log(9), 9)));
  });
});
