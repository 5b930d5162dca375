import { expect, it } from "vitest";
import { analyze } from "../../../src/analysis/analyze.js";
import { NOT_ENCODED } from "../../../src/analysis/encode-dataset.js";
import { estimateUnanswered, populationOf } from "../../../src/analysis/estimate.js";
import type { Estimate } from "../../../src/domain/analysis.js";
import { DEFAULT_LEVEL_CUTS } from "../../../src/domain/difficulty.js";
import { ResponseTableBuilder } from "../../../src/domain/response-table.js";
import { rootMeanSquare } from "../../../src/ml/difficulty/figures.js";
import { trainEnsemble } from "../../../src/ml/difficulty/train.js";
import { expectedErrorRate } from "../../../src/psychometrics/error-rate.js";
import { bank, statements } from "../../support/simulated-bank.js";

const settings = { method: "BAYES", attemptRule: "FIRST", levelCuts: DEFAULT_LEVEL_CUTS } as const;

/** Questions with stated error rates, or with none where there is no target. */
function stated({ questions, targets }) {
  return {
    questions: questions.map((content, at) => ({
      id: `q${at}`,
      aliases: [],
      content,
      placeholder: false,
      supersededBy: null,
      excluded: false,
      known: targets[at]
        ? { errorRate: expectedErrorRate([targets[at].logit], populationOf(null)), level: null }
        : null,
    })),
    students: [],
    quizzes: [],
    attempts: [],
    responses: new ResponseTableBuilder().build(0),
    warnings: [],
  };
}

function figures(estimates: Pick<Estimate, "difficulty">[], { targets }) {
  const pairs = estimates.map(({ difficulty }, at) => ({ ...difficulty, truth: targets[at].logit }));
  return {
    rmse: rootMeanSquare(pairs.map(({ logit, truth }) => logit - truth)),
    coverage: pairs.filter(({ low, high, truth }) => low <= truth && truth <= high).length / pairs.length,
  };
}

function draftsOf({ questions }, encodings, { prior }, model) {
  const drafts = questions.map((content) => ({ content, previous: null }));
  return estimateUnanswered(drafts, encodings, { scales: [], levelCuts: DEFAULT_LEVEL_CUTS, model, prior });
}

it("gives drafts what a trained model knows and the regression could not learn", async () => {
  const [taught, fresh] = [statements(200, 1), statements(300, 2)];
  const { analysis, model, targets } = analyze(stated(taught), NOT_ENCODED, settings);
  const data = { model: model!, questions: taught.questions, encodings: null, targets, readings: null };
  const { rmse, coverage } = figures(
    draftsOf(fresh, null, analysis, await trainEnsemble(data, () => undefined)),
    fresh,
  );
  expect(rmse).toBeLessThan(0.5);
  expect(coverage).toSatisfy((share) => share > 0.9 && share < 0.99);
});

it("widens drafts' intervals when the encoder, or the whole model, is gone", () => {
  const [taught, fresh] = [1, 2].map((seed) => bank(200, { seed, hidden: 1, noise: 0.2, se: 0.1 }));
  const { analysis, model } = analyze(stated(taught), { questions: taught.encodings, warnings: [] }, settings);
  const [fallback, bare] = [draftsOf(fresh, null, analysis, model), draftsOf(fresh, null, analysis, null)];
  expect(figures(fallback, fresh).coverage).toBeGreaterThan(0.9);
  expect(figures(bare, fresh).coverage).toBeGreaterThan(0.9);
  expect(bare[0].difficulty.basis).toBe("UNINFORMED");
});

it("does not judge a given model by the questions that it was trained on", () => {
  const { questions, targets } = bank(101, { noise: 0.7 });
  const dataset = stated({ questions, targets: targets.slice(0, 100) });
  const { model, analysis } = analyze(dataset, NOT_ENCODED, settings);
  const again = analyze(dataset, NOT_ENCODED, { ...settings, model: model! }).analysis;
  expect(again.questions[0].prediction).toEqual(analysis.questions[0].prediction);
  expect(again.questions[100].difficulty).toEqual(analysis.questions[100].difficulty);
});
