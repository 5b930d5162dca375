import { describe, expect, it } from "vitest";
import { withLevels } from "../../../src/analysis/text-prediction.js";
import { questionContent } from "../../../src/domain/question.js";
import { chooseShares } from "../../../src/ml/difficulty/blend.js";
import { contest, onScalesOf } from "../../../src/ml/difficulty/contest.js";
import { coverage } from "../../../src/ml/difficulty/figures.js";
import { GramIndex } from "../../../src/ml/difficulty/gram-index.js";
import { fitDifficultyModel, predictDifficulty } from "../../../src/ml/difficulty/index.js";
import { inverse, solve } from "../../../src/ml/difficulty/kernel/symmetric.js";
import { questionParts } from "../../../src/ml/difficulty/question-parts.js";
import { reasonsOf } from "../../../src/ml/difficulty/reasons.js";
import { predictWithoutHistory } from "../../../src/ml/difficulty/shipped.js";
import { trainEnsemble } from "../../../src/ml/difficulty/train.js";
import { Random } from "../../../src/psychometrics/random.js";
import { spearman } from "../../../src/psychometrics/rank-correlation.js";
import { bank, options, statements } from "../../support/simulated-bank.js";

const quick = ({ questions, targets }, encodings = null) => fitDifficultyModel(questions, encodings, targets).model;
async function trained({ questions, targets }, encodings = null) {
  const model = quick({ questions, targets }, encodings);
  const full = await trainEnsemble({ model, questions, encodings, targets, readings: null }, () => undefined);
  return JSON.parse(JSON.stringify(full));
}
const means = (predictions) => predictions.map(({ mean }) => mean);

describe("linear algebra", () => {
  const matrix = [[4], [2, 3], [0, 1, 2]].map((row) => Float64Array.from(row));
  const close = (values) => values.map((value) => expect.closeTo(value, 5));

  it("inverts a matrix", () => {
    expect(inverse(matrix).flatMap((row) => [...row])).toEqual(close([5, -4, 8, 2, -4, 8].map((n) => n / 12)));
  });

  it("solves without the rows that are left out", () => {
    const solution = solve(matrix, Float64Array.of(1, 0, Infinity), Float64Array.of(9, 8, 100));
    expect([...solution]).toEqual(close([1, 2, 0]));
  });

  it("weights shared n-grams by their rarity, and ignores the commonest when asked to", () => {
    const sets = [[1, 2], [1, 3], [1], []].map((set) => Int32Array.from(set));
    const [common, rare] = [1 + Math.log(5 / 4), 1 + Math.log(5 / 2)];
    const length = Math.hypot(common, rare);
    const cosines = (commonest) => [...new GramIndex(GramIndex.store(sets, commonest)).cosines(sets[0])];
    expect(cosines(4)).toEqual(close([1, (common / length) ** 2, common / length, 0]));
    expect(cosines(2)).toEqual(close([1, 0, 0, 0]));
  });
});

describe("the trained predictor", () => {
  it("gives no share to a member that is noise", () => {
    const random = new Random(1);
    const cases = Array.from({ length: 1000 }, () => {
      const guesses = [random.normal(), random.normal(), random.normal()];
      return { guesses, deviation: 0.3 * guesses[0] + 0.7 * guesses[2] + random.normal(0, 0.5), weight: 1 };
    });
    expect(chooseShares(cases)).toEqual([0.3, 0, 0.7]);
  });

  it("learns what a regression cannot, with intervals that cover", async () => {
    const [taught, fresh] = [statements(200, 1), statements(600, 2)];
    const truths = fresh.targets.map(({ logit }) => logit);
    const predictions = predictDifficulty(await trained(taught), fresh.questions, null, "s");
    expect(spearman(means(predictDifficulty(quick(taught), fresh.questions, null, "s")), truths)).toBeLessThan(0.3);
    expect(spearman(means(predictions), truths)).toBeGreaterThan(0.7);
    expect(coverage(predictions, fresh.targets)).toSatisfy((share) => share > 0.92 && share < 0.985);
  });

  it("predicts a near-duplicate close to its twin, and more surely", async () => {
    const random = new Random(3);
    const word = () => random.sample([..."abcdefghijklmnopqrstuvwxyz"], 4).join("");
    const families = Array.from({ length: 80 }, () => ({
      words: Array.from({ length: 12 }, word),
      logit: random.normal(),
    }));
    const variant = ({ words }) => questionContent({ text: [...words, word()].join(" ") });
    const members = [...families, ...families.slice(0, 50)];
    const model = await trained({
      questions: members.map(variant),
      targets: members.map(({ logit }) => ({ logit: logit + random.normal(0, 0.1), se: 0.1, scale: "s" })),
    });
    const twins = predictDifficulty(model, families.slice(50).map(variant), null, "s");
    const [stranger] = predictDifficulty(model, [variant({ words: Array.from({ length: 12 }, word) })], null, "s");
    const misses = twins.map(({ mean }, at) => Math.abs(mean - families[50 + at].logit));
    expect(misses.reduce((a, b) => a + b) / misses.length).toBeLessThan(0.3);
    expect(twins[0].sd).toBeLessThan(0.8 * stranger.sd);
  });

  it("falls back to words where its encoder is missing", async () => {
    const taught = bank(120, { hidden: 1.5 });
    const fresh = bank(200, { hidden: 1.5, seed: 5 });
    const model = await trained(taught, taught.encodings);
    const [whole, bare] = [fresh.encodings, null].map((each) => predictDifficulty(model, fresh.questions, each, "s"));
    expect([whole[0].model, bare[0].model]).toEqual([model.name, "ridge-words"]);
    expect(spearman(means(whole), fresh.truths)).toBeGreaterThan(spearman(means(bare), fresh.truths) + 0.2);
  });

  it("stays finite with ten questions, equal targets, or a scale for each", async () => {
    const { questions, targets, encodings } = bank(10);
    for (const odd of [
      targets,
      targets.map((each) => ({ ...each, logit: 2, se: 0 })),
      targets.map((each, at) => ({ ...each, scale: `${at}` })),
    ]) {
      const model = await trained({ questions, targets: odd }, encodings);
      const asked = [...questions.slice(1), questionContent({})];
      for (const { mean, sd } of predictDifficulty(model, asked, encodings, odd[0].scale)) {
        expect(mean + Math.log(sd)).toSatisfy(Number.isFinite);
      }
    }
  });
});

describe("replacing a model", () => {
  const first = (count, { questions, targets }) => ({
    questions: questions.slice(0, count),
    targets: targets.slice(0, count),
  });

  it("takes the one that does better on held-out questions, whichever is newer", async () => {
    const all = statements(160, 1);
    const [older, newer] = [await trained(first(140, all)), quick(all)];
    const kept = contest(older, newer, all.questions, null);
    expect(kept).toMatchObject({ replaced: false, compared: { questions: 160 } });
    expect(kept.compared.oldError).toBeLessThan(kept.compared.newError);
    expect(contest(quick(first(140, all)), await trained(all), all.questions, null).replaced).toBe(true);
  });

  it("gives the old model no credit for remembering its own questions", () => {
    const all = bank(60, { noise: 2 });
    const { compared, replaced } = contest(quick(all), quick(all), all.questions, null);
    expect([replaced, compared.oldError]).toEqual([false, compared.newError]);
  });

  it("compares a model from other files, whose scale has another name and origin", async () => {
    const all = statements(160, 1);
    const older = await trained(first(140, all));
    const moved = all.targets.map((each) => ({ ...each, logit: each.logit + 1, scale: "t" }));
    const newer = quick({ ...all, targets: moved });
    const { oldError } = contest(older, quick(all), all.questions, null).compared;
    expect(contest(onScalesOf(newer, older), newer, all.questions, null)).toMatchObject({
      replaced: false,
      compared: { questions: 160, oldError: expect.closeTo(oldError, 5) },
    });
  });

  it("retires a model whose results were undone or rescored", async () => {
    const all = statements(160, 1);
    const older = await trained(all);
    const rescored = { ...all, targets: all.targets.map((each, at) => (at < 30 ? { ...each, logit: 5 } : each)) };
    for (const now of [first(120, all), rescored]) {
      expect(contest(older, quick(now), now.questions, null)).toEqual({ replaced: true, compared: null });
    }
  });
});

describe("what a prediction says", () => {
  it("gives each level its chance", () => {
    // With students who are all alike, an error rate's logit is its log odds.
    const cuts = [-1, 0, 1, 2].map((logit) => 1 / (1 + Math.exp(-logit)));
    const { levelProbabilities, level } = withLevels({ mean: 1, sd: 2, model: "m" }, { mean: 0, sd: 1e-6 }, cuts);
    expect(levelProbabilities).toEqual([0.1587, 0.1499, 0.1915, 0.1915, 0.3085].map((p) => expect.closeTo(p, 3)));
    // Level 5 is the likeliest, but would be off by 1.66 levels on average, and levels 3 and 4 by 1.28.
    expect(level).toBeOneOf([3, 4]);
  });

  it("names the most similar questions, but not the question itself", () => {
    const { questions, targets } = bank(30);
    questions[7] = questionContent({ text: "Which organelle makes most of the ATP in a muscle?" });
    const model = quick({ questions, targets });
    const draft = questionContent({ text: "Which organelle makes ATP?" });
    expect(reasonsOf(model, draft, undefined, null).similar).toMatchObject([{ id: "7", logit: targets[7].logit }]);
    expect(reasonsOf(model, questions[7], undefined, "7").similar).toEqual([]);
  });

  it("names the distractors that are close to a key, by the encoder or else by their words", () => {
    const question = questionContent({
      text: "Why?",
      options: options("the rate goes up", "the rate goes down", "luck"),
    });
    const close = (cosines) => reasonsOf(null, question, cosines, null).confusable.map(({ distractor }) => distractor);
    expect(close(undefined)).toEqual(["the rate goes down"]);
    expect(close([[0.95, 0.5]])).toEqual(["luck"]);
  });

  it("reads a cloze question's gaps, and pairs no options from different ones", () => {
    const gap = (key, distractor) => ({
      kind: "SINGLE_CHOICE" as const,
      weight: 1,
      caseSensitive: false,
      answers: options(key, distractor).map(({ text, credit }) => ({ text, credit, tolerance: null })),
    });
    const cloze = questionContent({
      type: "CLOZE",
      text: "[[1]], [[2]]",
      gaps: [gap("up", "down"), gap("down", "off")],
    });
    expect(questionParts(cloze)).toMatchObject({ keys: ["down", "up"], distractors: ["down", "off"] });
    expect(reasonsOf(null, cloze, undefined, null).confusable).toEqual([]);
  });

  it("claims next to nothing for a course with no history", () => {
    const spread = { mean: 0.4, sd: 1.25 };
    const choice = questionContent({ type: "SINGLE_CHOICE", text: "Why?", options: options("a", "b".repeat(5000)) });
    const { mean, sd } = predictWithoutHistory(choice, spread);
    expect(Math.abs(mean - 0.4)).toSatisfy((shift) => shift > 0 && shift < 0.75);
    expect(sd).toBeGreaterThan(1.2);
    expect(predictWithoutHistory({ ...choice, type: "ESSAY" }, spread)).toMatchObject(spread);
  });
});
