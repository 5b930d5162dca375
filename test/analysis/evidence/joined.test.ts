import { describe, expect, it } from "vitest";
import { type AnalysisSettings, analyze } from "../../../src/analysis/analyze.js";
import { calibrateCourse } from "../../../src/analysis/calibration/calibrate-course.js";
import { NOT_ENCODED } from "../../../src/analysis/encode-dataset.js";
import { fitPrior } from "../../../src/analysis/evidence/prior.js";
import { shippedWeights } from "../../../src/analysis/evidence/weights.js";
import type { AnalyzedQuestion } from "../../../src/domain/analysis.js";
import type { Dataset } from "../../../src/domain/dataset.js";
import { DEFAULT_LEVEL_CUTS } from "../../../src/domain/difficulty.js";
import { mean, sum } from "../../../src/psychometrics/statistics.js";
import { evenly, writtenCourse } from "../../support/written-course.js";

const SETTINGS = { method: "BAYES", attemptRule: "FIRST", levelCuts: DEFAULT_LEVEL_CUTS } as const;
const difficulties = evenly(30, 2);

const run = (dataset: Dataset, settings: Partial<AnalysisSettings> = {}) =>
  analyze(dataset, NOT_ENCODED, { ...SETTINGS, ...settings }).analysis;
const errorOf = (logits: number[]) => Math.sqrt(mean(logits.map((logit, at) => (logit - difficulties[at]) ** 2)));
const source = (question: AnalyzedQuestion, name: string) =>
  question.evidence.sources.find((each) => each.source === name)!;
const flagged = (dataset: Dataset) =>
  run(dataset).questions.flatMap(({ id, statistics }) =>
    statistics.flags
      .filter(({ code }) => ["HIGH_VARIATION", "MISUNDERSTOOD"].includes(code))
      .map((flag) => ({ id, ...flag })),
  );

describe("the joined estimate", () => {
  it("ranks questions by their answers before any is marked, and sharpens as marks come in", () => {
    const stages = [0, 4, 40].map((marked) => run(writtenCourse({ difficulties, students: 40, marked })).questions);
    expect(stages.map(([first]) => first.difficulty.basis)).toEqual(["PREDICTED", "MEASURED", "MEASURED"]);
    expect(errorOf(stages[0].map(({ difficulty }) => difficulty.logit))).toBeLessThan(
      0.8 * errorOf(difficulties.map(() => 0)),
    );
    expect(errorOf(stages[1].map(({ difficulty }) => difficulty.logit))).toBeLessThan(
      0.85 * errorOf(stages[1].map(({ statistics }) => statistics.measure!.logit)),
    );
    const widths = stages.map((questions) => mean(questions.map(({ difficulty }) => difficulty.high - difficulty.low)));
    expect(widths).toEqual([...widths].sort((a, b) => b - a));
    expect(source(stages[2][15], "RESPONSES").weight).toBeGreaterThan(source(stages[1][15], "RESPONSES").weight + 0.2);
  });

  it("accounts for every logit by source, and moves neither the origin nor the measures", () => {
    const dataset = writtenCourse({ difficulties, students: 20, marked: 6 });
    const { questions } = run(dataset);
    for (const { difficulty, evidence } of questions) {
      expect(sum(evidence.sources.map(({ shift }) => shift))).toBeCloseTo(difficulty.logit, 9);
    }
    expect(mean(questions.map(({ difficulty }) => difficulty.logit))).toBeCloseTo(0, 9);
    expect(questions.map(({ statistics }) => statistics.measure)).toEqual(
      calibrateCourse(dataset, SETTINGS).questions.map(({ measure }) => measure),
    );
  });

  it("lets a source fade out where it does not predict", () => {
    const weightWith = (slope: number) =>
      run(writtenCourse({ difficulties, students: 30, variety: (at) => 0.35 + slope * difficulties[at] })).prior.sources
        .VARIATION.weight;
    expect(weightWith(0.07)).toBeGreaterThan(0.8);
    expect(weightWith(-0.07)).toBe(0);
  });

  it("weighs a question's sources without its own responses or its copies'", () => {
    const scale = { id: "a", mean: 0, sd: 1 };
    const weightsWith = (logit: number) => {
      const cases = [logit, logit, -1, 0.2].map((each, at) => ({
        scores: { BLOOM: [1, 1, -1.5, -0.5][at] },
        target: { logit: each, se: 0.2, scale },
        copyKey: at < 2 ? "copies" : String(at),
      }));
      return fitPrior(cases, shippedWeights().sources).heldOut.map((held) => held!.sources.BLOOM.weight);
    };
    const [easy, hard] = [weightsWith(0), weightsWith(3)];
    expect(hard[0]).toBeCloseTo(easy[0], 9);
    expect(hard[2]).toBeGreaterThan(easy[2] + 0.5);
  });

  it("hears only the held-out predictions of a given model that was trained on these very responses", () => {
    const dataset = writtenCourse({ difficulties, students: 10 });
    const { model, analysis } = analyze(dataset, NOT_ENCODED, SETTINGS);
    const [before, after] = [analysis, run(dataset, { model: model! })].map(({ questions }) =>
      source(questions[0], "TEXT_MODEL"),
    );
    expect(before).toBeDefined();
    expect(after).toEqual(before);
  });

  it("leaves a plain method's estimates as they are", () => {
    const { questions } = run(writtenCourse({ difficulties: evenly(8, 1), students: 30 }), { method: "MML" });
    for (const { difficulty, statistics } of questions) expect(difficulty.logit).toBe(statistics.measure!.logit);
  });

  it("starts a copied course from the old error rates, which its own responses then update", () => {
    const copied = (marked: number) => {
      const dataset = writtenCourse({ difficulties: evenly(8, 1), students: 20, marked });
      dataset.questions[0].inherited = { logit: 3, se: 0.2, errorRate: 0.9 };
      return run(dataset).questions[0];
    };
    expect(copied(0).difficulty).toMatchObject({ basis: "PREDICTED", errorRate: expect.closeTo(0.9, 6) });
    const { difficulty, statistics } = copied(20);
    expect(difficulty.errorRate).toBeLessThan(0.7);
    expect(difficulty.logit).toBeGreaterThan(statistics.measure!.logit + 0.3);
  });
});

describe("the two warnings", () => {
  const ordinary = evenly(12, 1);

  it("are silent on a sound quiz, marked or not", () => {
    expect([0, 30].flatMap((marked) => flagged(writtenCourse({ difficulties, students: 30, marked })))).toEqual([]);
  });

  it("flag answers that vary far more than the level predicts, before any mark", () => {
    const dataset = writtenCourse({
      difficulties: ordinary,
      students: 25,
      marked: 0,
      variety: (at) => (at === 3 ? 0.75 : 0.35),
    });
    expect(flagged(dataset)).toMatchObject([{ id: "q3", code: "HIGH_VARIATION" }]);
    dataset.questions[3].content.text = "Invent a story about a dragon.";
    expect(flagged(dataset)).toEqual([]);
  });

  it("flag a question that is far harder than predicted", () => {
    const dataset = writtenCourse({ difficulties: [...ordinary, 4], students: 80, variety: () => 0.35 });
    expect(flagged(dataset)).toMatchObject([
      { id: "q12", code: "MISUNDERSTOOD", reason: expect.stringContaining("far harder") },
    ]);
  });

  it("flag a question that many skip, but not the end of a quiz that many never reach", () => {
    const skipping = (skips: (question: number) => boolean) =>
      flagged(
        writtenCourse({
          difficulties: ordinary,
          students: 30,
          marked: 0,
          skips: (at, student) => student < 16 && skips(at),
        }),
      );
    expect(skipping((at) => at === 4)).toMatchObject([
      { id: "q4", reason: expect.stringContaining("16 of 30 students skipped it") },
    ]);
    expect(skipping((at) => at >= 9)).toEqual([]);
  });
});
