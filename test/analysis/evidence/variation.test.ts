import { describe, expect, it } from "vitest";
import { answerVariation } from "../../../src/analysis/evidence/variation.js";
import { tilingSimilarity, tilingSteps, tilingText } from "../../../src/ml/text/tiling.js";
import { Random } from "../../../src/psychometrics/random.js";
import { mean } from "../../../src/psychometrics/statistics.js";

function sentences(count: number): string[] {
  const random = new Random(3);
  const words = "current flows through closed circuit because battery terminal voltage switch".split(" ");
  return Array.from({ length: count }, () => random.sample(words, 2 + random.int(7)).join(" "));
}

function overAllPairs(answers: string[]): number {
  const texts = answers.map((answer) => tilingText(answer, 4));
  return mean(texts.flatMap((text, at) => texts.slice(0, at).map((other) => tilingSimilarity(text, other))));
}

describe("answer variation", () => {
  it("averages both directions over the answers that are not empty", () => {
    // "salt" is covered whole and covers 4 of the other's 10 characters.
    expect(answerVariation(["salt", "", "  ", "salt water"], ["zzzz", "salt water"])).toEqual({
      answers: 2,
      similarity: 0.7,
      standardError: 0,
      referenceSimilarity: 0.85,
      referenceCoverage: 0.7,
    });
    expect(answerVariation(["salt", " "], [])).toBeNull();
  });

  it.each([7, 44, 45])("compares every pair of %i answers", (count) => {
    const variation = answerVariation(sentences(count), [])!;
    expect(variation).toMatchObject({ standardError: 0, referenceSimilarity: null });
    expect(variation.similarity).toBeCloseTo(overAllPairs(sentences(count)), 12);
  });

  it("samples a large class to within its stated error, in any order", () => {
    const answers = sentences(300);
    const { similarity, standardError } = answerVariation(answers, [])!;
    expect(standardError).toBeLessThan(0.01);
    expect(Math.abs(similarity - overAllPairs(answers))).toBeLessThan(2 * standardError);
    expect(answerVariation(answers.reverse(), [])!.similarity).toBe(similarity);
  });

  it("bounds its work even when every answer is long and repetitive", () => {
    const before = tilingSteps();
    const answers = Array.from({ length: 200 }, (_, at) => `${at} ${"ab".repeat(20_000)}`);
    expect(answerVariation(answers, [])!.similarity).toBeGreaterThan(0.99);
    expect(tilingSteps() - before).toBeLessThan(1e8);
  });
});
