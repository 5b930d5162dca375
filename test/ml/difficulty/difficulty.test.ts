import { describe, expect, it } from "vitest";
import { questionContent } from "../../../src/domain/question.js";
import { coverage } from "../../../src/ml/difficulty/figures.js";
import { fitDifficultyModel, predictDifficulty, type DifficultyTarget } from "../../../src/ml/difficulty/index.js";
import { PENALTIES, ridgePath } from "../../../src/ml/difficulty/ridge.js";
import { spearman } from "../../../src/psychometrics/rank-correlation.js";
import { bank } from "../../support/simulated-bank.js";

const means = (predictions: { mean: number }[]): number[] => predictions.map(({ mean }) => mean);
const average = (values: number[]): number => values.reduce((a, b) => a + b) / values.length;

describe("ridgePath", () => {
  it("gives the closed form of a weighted ridge with an intercept for each group", () => {
    const x = [0, 1, 2, 5, 7, 100];
    const rows = x.map((value) => ({
      columns: new Int32Array(),
      values: new Float32Array(),
      dense: Float32Array.of(value),
    }));
    const regression = {
      rows,
      columnCount: 1,
      targets: Float64Array.of(0, 2, 4, 20, 22, 9),
      groups: Int32Array.of(0, 0, 0, 1, 1, 1),
      groupCount: 2,
    };
    // Within groups, Σwxy = 4 + 4 and Σwxx = 2 + 4.
    ridgePath(regression, Float64Array.of(1, 1, 1, 2, 2, 0)).forEach((fit, at) => {
      expect(fit.coefficients()[0]).toBeCloseTo(8 / (6 + PENALTIES[at]), 8);
      expect(fit.scores[5]).toBeCloseTo(800 / (6 + PENALTIES[at]), 6);
    });
  });
});

describe("spearman", () => {
  it("shares ranks among ties", () => {
    expect(spearman([1, 2, 2, 4], [10, 30, 20, 40])).toBeCloseTo(4.5 / Math.sqrt(4.5 * 5));
    expect(spearman([1, 1], [1, 2])).toBeNull();
  });
});

describe("the difficulty model", () => {
  it.each(["en", "de", "zh"] as const)("learns from words alone (%s), with intervals that cover", (language) => {
    const { questions, targets } = bank(200, { language });
    const { model } = fitDifficultyModel(questions, null, targets)!;
    const fresh = bank(1000, { language, seed: 7 });
    const predictions = predictDifficulty(JSON.parse(JSON.stringify(model)), fresh.questions, null, "s");
    expect(spearman(means(predictions), fresh.truths)).toBeGreaterThan(0.7);
    expect(predictions[0].sd).toBeLessThan(0.7);
    expect(coverage(predictions, fresh.targets)).toBeGreaterThan(0.92);
    expect(coverage(predictions, fresh.targets)).toBeLessThan(0.98);
  });

  it("stays honest with ten questions, or with text that tells nothing", () => {
    const fresh = bank(200, { seed: 999, noise: 2 });
    const covered = Array.from({ length: 40 }, (_, seed) => {
      const { questions, targets } = bank(10, { seed: 1000 + 77 * seed, noise: 2 });
      return coverage(
        predictDifficulty(fitDifficultyModel(questions, null, targets)!.model, fresh.questions, null, "s"),
        fresh.targets,
      );
    });
    expect(average(covered)).toBeGreaterThan(0.91);
  });

  it("needs ten distinct questions with a text and a target", () => {
    const { questions, targets } = bank(10);
    expect(fitDifficultyModel(questions, null, targets)).not.toBeNull();
    expect(fitDifficultyModel(questions, null, [null, ...targets.slice(1)])).toBeNull();
    expect(fitDifficultyModel(questions.with(0, questions[1]), null, targets)).toBeNull();
    expect(fitDifficultyModel(questions.with(0, questionContent({})), null, targets)).toBeNull();
  });

  it("gives finite predictions when all targets are equal, or each has a scale of its own", () => {
    const { questions, targets } = bank(12);
    for (const odd of [
      targets.map((each) => ({ ...each, logit: 2, se: 0 })),
      targets.map((each, at) => ({ ...each, scale: `${at}` })),
    ]) {
      const { model, heldOut } = fitDifficultyModel(questions, null, odd)!;
      expect(JSON.parse(JSON.stringify(model))).toEqual(model);
      for (const each of [...heldOut, ...predictDifficulty(model, questions, null, odd[0].scale)]) {
        expect(each!.mean + Math.log(each!.sd)).toSatisfy(Number.isFinite);
      }
    }
  });

  it("holds out a question together with its copies", () => {
    const { questions, targets } = bank(60);
    questions[1] = questionContent({ text: `${questions[0].text.toUpperCase()}?`, name: "copy" });
    const before = fitDifficultyModel(questions, null, targets)!.heldOut;
    const after = fitDifficultyModel(
      questions,
      null,
      targets.map((each, at) => (at < 2 ? { ...each, logit: 9 } : each)),
    )!.heldOut;
    for (const at of [0, 1])
      expect(after[at]).toEqual({ mean: expect.closeTo(before[at]!.mean, 9), sd: expect.closeTo(before[at]!.sd, 9) });
    expect(average(after.map((each) => each!.mean))).toBeGreaterThan(average(before.map((each) => each!.mean)) + 0.05);
  });

  it("does not depend on the order of the questions", () => {
    const { questions, targets } = bank(50);
    const ids = questions.map((_, at) => `q${at}`);
    const forwards = fitDifficultyModel(questions, null, targets, ids)!;
    const backwards = fitDifficultyModel(questions.toReversed(), null, targets.toReversed(), ids.toReversed())!;
    expect(backwards).toEqual({ model: forwards.model, heldOut: forwards.heldOut.toReversed() });
  });

  it("keeps each scale's origin, and is less sure on a scale that it never saw", () => {
    const { questions, targets } = bank(200);
    const shifted = targets.map((each, at) => (at % 2 ? { ...each, logit: each.logit + 3, scale: "t" } : each));
    const { model } = fitDifficultyModel(questions, null, shifted)!;
    const [s, t, unseen] = ["s", "t", "u"].map((scale) => predictDifficulty(model, questions, null, scale)[0]);
    expect(Math.abs(t.mean - s.mean - 3)).toBeLessThan(0.25);
    expect(s.sd).toBeLessThan(0.7);
    expect(unseen.sd).toBeGreaterThan(1.1);
  });

  it("hardly heeds a target with a large standard error", () => {
    const { questions, targets } = bank(100);
    const shift = (se: number): number => {
      const wild = targets.map((each, at) => (at < 10 ? { ...each, logit: 8, se } : each));
      const predict = (used: DifficultyTarget[]): number =>
        average(means(predictDifficulty(fitDifficultyModel(questions, null, used)!.model, questions, null, "s")));
      return predict(wild) - predict(targets);
    };
    expect(shift(0.2)).toBeGreaterThan(0.6);
    expect(shift(8)).toBeLessThan(0.1);
  });

  it("uses the encoder that it was trained with, and words when that is missing or another", () => {
    const { questions, targets, encodings } = bank(200, { hidden: 1.5 });
    const { model } = fitDifficultyModel(questions, encodings, targets)!;
    expect(model).toMatchObject({ name: "ridge-encoder", encoder: encodings.encoder, sampleSize: 200 });
    const fresh = bank(300, { hidden: 1.5, seed: 5 });
    const other = { ...fresh.encodings, encoder: { ...encodings.encoder, revision: "r2" } };
    const [withIt, without, withOther] = [fresh.encodings, null, other].map((each) =>
      predictDifficulty(model, fresh.questions, each, "s"),
    );
    expect([withIt[0].model, without[0].model]).toEqual(["ridge-encoder", "ridge-words"]);
    expect(withOther).toEqual(without);
    expect(spearman(means(withIt), fresh.truths)!).toBeGreaterThan(spearman(means(without), fresh.truths)! + 0.2);
    expect(withIt[0].sd).toBeLessThan(without[0].sd);
  });
});
