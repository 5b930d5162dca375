import { describe, expect, it } from "vitest";
import { parseFeatures, shallowFeatures } from "../../../src/ml/grading/features/paper.js";
import { read } from "../../../src/ml/grading/features/reading.js";
import { structureOf } from "../../../src/ml/grading/features/structure.js";
import { Language } from "../../../src/ml/grading/language.js";
import { SELECTORS } from "../../../src/ml/grading/paper/selection.js";
import { classify, TreeLearner } from "../../../src/ml/grading/paper/tree.js";
import { shippedParser } from "../../../src/ml/parsing/parser.js";

const english = new Language("en");
const structure = (text: string) => structureOf(text, shippedParser("en")!, english);

describe("the paper's features", () => {
  it("counts overlap on stems", () => {
    const features = shallowFeatures(read("Dogs chased cats", english), read("The dog chases a cat", english));
    expect(features).toMatchObject({
      unigramRecall: 3 / 5,
      unigramPrecision: 1,
      bigramRecall: 1 / 4,
      trigramRecall: 0,
      cosine: 1,
    });
  });

  it("gives a passive the roles of its active, and a reversal none of them", () => {
    const roles = (answer: string) => parseFeatures(structure(answer), structure("The dog chased the cat.")).roleRecall;
    expect([roles("The cat was chased by the dog."), roles("The cat chased the dog.")]).toEqual([1, 0]);
  });

  it("sees a negation however it is attached", () => {
    const clash = (answer: string) =>
      parseFeatures(structure(answer), structure("The circuit has a gap.")).polarityClash > 0;
    expect(
      ["The circuit has no gap.", "The circuit doesn't have a gap.", "The circuit has a small gap."].map(clash),
    ).toEqual([true, true, false]);
  });
});

describe("the decision tree", () => {
  it("learns a conjunction, and prunes the feature that says nothing", () => {
    const rows = Array.from({ length: 400 }, (_, at) => ({
      a: at % 10,
      b: Math.floor(at / 10) % 10,
      noise: (at * 7919) % 13,
    }));
    const outcomes = rows.map(({ a, b }) => a > 2 && b > 5);
    const tree = new TreeLearner(rows, outcomes).fit([...rows.keys()], ["noise", "a", "b"]);
    expect(rows.map((row) => classify(tree, row))).toEqual(outcomes);
    expect(JSON.stringify(tree)).not.toContain("noise");
  });
});

describe("the choice of features", () => {
  const questions = Array.from({ length: 10 }, (_, at) => ({
    difficulty: at,
    similarity: at / 10,
    bloom: { process: "REMEMBER" as const, knowledge: at === 4 ? ("FACTUAL" as const) : ("CONCEPTUAL" as const) },
  }));
  const deepWins = questions.map((_, at) => (at === 4 || at === 5 ? null : at > 5));

  it.each([
    ["Heuristic: difficulty", [0, 1]],
    ["Heuristic: answer variation", [8, 9]],
    ["Heuristic: Bloom levels", [4]],
    ["Logistic: difficulty", [0, 1, 2, 3, 4]],
  ])("%s picks shallow features for %j", (name, expected) => {
    expect(SELECTORS[name](questions, deepWins).flatMap((deep, at) => (deep ? [] : [at]))).toEqual(expected);
  });
});
