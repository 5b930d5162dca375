import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { bloomOf, consensus } from "../../../src/analysis/evidence/bloom.js";
import { type StudiedQuestion, studyDifficulty } from "../../../src/analysis/evidence/study.js";
import type { BloomKnowledge, BloomProcess } from "../../../src/domain/bloom.js";
import { questionContent } from "../../../src/domain/question.js";
import { cohensKappa } from "../../../src/psychometrics/kappa.js";

const fixture = (name: string) => readFileSync(new URL(`../../fixtures/study/${name}`, import.meta.url), "utf8");
const fromR: Record<string, number[]> = JSON.parse(fixture("expected.json"));
const asInR = (name: string) => fromR[name].map((value) => expect.closeTo(value, 8));

const questions = fixture("questions.csv")
  .trim()
  .split(/\r?\n/)
  .slice(1)
  .map((line): StudiedQuestion => {
    const [logit, process, knowledge, presented, similarity, reference] = line.split(",");
    const bloom = bloomOf(questionContent({ text: "Why?" }), {
      overruled: { process: process as BloomProcess, knowledge: knowledge as BloomKnowledge },
      context: { answerPresented: presented === "true", coverage: 0, passages: [] },
    });
    const measures = {
      similarity: Number(similarity),
      referenceSimilarity: Number(reference),
      referenceCoverage: null,
    };
    return { logit: Number(logit), bloom, variation: { answers: 20, standardError: 0, ...measures } };
  });

describe("the paper's analyses", () => {
  const study = studyDifficulty(questions);

  it.each(Object.keys(fromR).filter((name) => /^[A-Z]/.test(name)))("give the model %s as R's lm does", (name) => {
    const { coefficients, rSquared, adjustedRSquared, f, p } = study.models.find((model) => model.name === name)!;
    const table = coefficients.flatMap(({ estimate, standardError, t, p }) => [estimate, standardError, t, p]);
    expect([...table, rSquared, adjustedRSquared, f, p]).toEqual(asInR(name));
  });

  it.each([5, 9, 10, 30])("give Spearman's ρ for %i questions as R's cor.test does", (count) => {
    const { rho, p } = studyDifficulty(questions.slice(0, count)).answerSimilarity!;
    expect([rho, p]).toEqual(asInR(`similarity${count}`));
  });

  it("allow for ties, and give the table of means", () => {
    expect([study.referenceSimilarity!.rho, study.referenceSimilarity!.p]).toEqual(asInR("reference30"));
    const cells = study.means.filter(({ process, knowledge }) => process && knowledge);
    expect(cells.map(({ mean }) => mean)).toEqual(asInR("cellMeans"));
  });

  it("leave out what too few questions cannot show", () => {
    expect(studyDifficulty(questions.slice(0, 1))).toMatchObject({ models: [], answerSimilarity: null });
    expect(studyDifficulty([]).means).toEqual([]);
  });
});

describe("several raters", () => {
  it("have the κ of the textbook's two-by-two table, and none where they use one level only", () => {
    // They agree on 35 of 50, and by chance on half.
    const cells = [
      [20, "yes", "yes"],
      [5, "yes", "no"],
      [10, "no", "yes"],
      [15, "no", "no"],
    ] as const;
    expect(cohensKappa(cells.flatMap(([count, ...pair]) => new Array(count).fill(pair)))).toBeCloseTo(0.4, 12);
    expect(cohensKappa([["yes", "yes"]])).toBeNull();
  });

  it("overrule by majority, and by the latest where they are split", () => {
    const ratings = [
      { process: "APPLY", knowledge: "FACTUAL" },
      { process: "APPLY", knowledge: "CONCEPTUAL" },
      { process: "CREATE", knowledge: null },
    ] as const;
    expect(consensus([...ratings])).toEqual({ process: "APPLY", knowledge: "CONCEPTUAL" });
  });
});
