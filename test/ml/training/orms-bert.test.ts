import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { questionContent } from "../../../src/domain/question.js";
import { trainingCases } from "../../../src/ml/difficulty/cases.js";
import { encodeQuestions, fitDifficultyModel, predictDifficulty } from "../../../src/ml/difficulty/index.js";
import { fitNetwork } from "../../../src/ml/difficulty/orms/fit.js";
import { ormsInput } from "../../../src/ml/difficulty/orms/input.js";
import { ormsBert, ormsFeeds } from "../../../src/ml/difficulty/orms/network.js";
import { ormsShape } from "../../../src/ml/difficulty/orms/shape.js";
import { readQuestions } from "../../../src/ml/difficulty/read-questions.js";
import { Inference } from "../../../src/ml/runtime/inference.js";
import { Session } from "../../../src/ml/runtime/session.js";
import { levelChances, medianLevel, ordinalCode, ordinalLoss } from "../../../src/ml/training/ordinal.js";
import { Sequences } from "../../../src/ml/training/sequences.js";
import { Tape } from "../../../src/ml/training/tape.js";
import { throughTopLayers } from "../../../src/ml/training/top-layers.js";
import { Trainer } from "../../../src/ml/training/trainer.js";
import { Random } from "../../../src/psychometrics/random.js";
import { spearman } from "../../../src/psychometrics/rank-correlation.js";
import { TINY, writeTinyEncoder } from "../../support/tiny-encoder.js";
import { plainStates } from "../runtime/plain-bert.js";

const root = mkdtempSync(join(tmpdir(), "itemwise-orms-"));
const tensors = writeTinyEncoder(join(root, "tiny"));
const hub = { endpoint: "", offline: true, token: null };
const inference = new Inference({
  device: "cpu",
  threads: 1,
  precision: "fp32",
  cacheDir: root,
  encoder: join(root, "tiny"),
  hub,
});
beforeAll(() => inference.ready());
afterAll(async () => {
  await inference.close();
  rmSync(root, { recursive: true });
});

const SCHEDULE = { epochs: 2, batchSize: 16, rate: 0.01, pretrainedRate: 0.001, decay: 0, dropout: 0, seed: 1 };

/** One level each for a word of the stem, a word of the key, and the chapter. Every fifth has no options. */
async function simulated(count: number, topLayers: number) {
  const random = new Random(count);
  const word = () => random.sample([..."abcdefgh"], 1 + random.int(3)).join("");
  const levels: number[] = [];
  const contents = Array.from({ length: count }, (_, at) => {
    const [stem, key, chapter] = [random.int(2), at % 5 ? random.int(2) : 0, random.int(3)];
    levels.push(1 + stem + key + chapter);
    const texts = at % 5 ? [key ? "zz" : "yy", word(), word()] : [];
    return questionContent({
      text: `${word()} ${stem ? "xxxx" : "wwww"}`,
      explanation: at % 2 ? word() : null,
      chapter: String(chapter),
      options: texts.map((text, place) => ({ text, html: null, correct: place === 0, credit: 0 })),
    });
  });
  const readings = (await readQuestions(inference, contents, "bulk", topLayers))!;
  const shape = ormsShape(contents, readings);
  const lessons = contents.map((content, at) => ({
    input: ormsInput(content, readings.questions[at], shape.tags, 20),
    target: ordinalCode(levels[at], 5),
    weight: 1 + (at % 2),
  }));
  return { network: ormsBert(shape, 5), lessons, levels, contents, readings };
}

async function finish(steps: AsyncIterable<unknown>) {
  for await (const _step of steps) void _step;
}

describe("ORMS-BERT", () => {
  it("starts its top layer as the encoder's own", async () => {
    const texts = ["why do cells divide", "b"];
    const { top, texts: readings } = (await inference.read(texts, "bulk", 1))!;
    const tape = new Tape(false, new Map());
    const states = throughTopLayers(tape, "copy", new Sequences(tape, "text", TINY.width), top!, TINY.width);
    tape.graph.output("states", states, "float32", ["text.tokens", TINY.width]);
    const session = await Session.open(tape.graph.toBytes());
    const batch = readings.map((reading) => [{ reading, tokens: reading.scales.length }]);
    const [actual] = await session.run(Sequences.feeds("text", batch, TINY.width));
    const expected = texts.flatMap((text) => plainStates(tensors, text).flat());
    expect([...actual]).toEqual(expected.map((value) => expect.closeTo(value, 1)));
  });

  it("has, for every parameter, the gradient that the ordinal loss has by finite differences", async () => {
    const { network, lessons } = await simulated(6, 1);
    await Trainer.with(network, SCHEDULE, async (trainer) => {
      const loss = async () => {
        const { chances } = await trainer.evaluate(lessons);
        const each = lessons.map(({ target, weight }, at) => weight * ordinalLoss(target, chances.subarray(4 * at)));
        return each.reduce((a, b) => a + b) / lessons.length;
      };
      const { gradients } = await trainer.evaluate(lessons);
      expect([...gradients.keys()]).toEqual([...trainer.parameters.keys()]);
      for (const [name, gradient] of gradients) {
        const { values } = trainer.parameters.get(name)!;
        const original = values.slice();
        // Along the gradient, and along a direction that owes nothing to it.
        const length = Math.hypot(...gradient) + 1e-6;
        for (const direction of [gradient.map((v) => v / length), gradient.map((_, at) => Math.sin(at + 1) / 8)]) {
          const moved = (step: number) => {
            values.set(original.map((value, at) => value + step * direction[at]));
            return loss();
          };
          const slope = ((await moved(0.002)) - (await moved(-0.002))) / 0.004;
          const claimed = gradient.reduce((sum, value, at) => sum + value * direction[at], 0);
          expect(Math.abs(slope - claimed), name).toBeLessThan(0.001 + 0.01 * Math.abs(claimed));
        }
        values.set(original);
      }
    });
  });

  it.each([0, 1])("learns with %i top layers, and its ONNX export gives the trainer's outputs", async (topLayers) => {
    const { network, lessons, levels } = await simulated(260, topLayers);
    const held = lessons.slice(200);
    await Trainer.with(network, { ...SCHEDULE, epochs: 20 }, async (trainer) => {
      await finish(trainer.fit(lessons.slice(0, 200)));
      const { chances } = await trainer.evaluate(held);
      const served = await inference.runHead(
        { id: `layers${topLayers}`, onnx: Buffer.from(trainer.export()).toString("base64") },
        held.map(({ input }) => ormsFeeds([input], TINY.width)),
      );
      expect(served.flatMap((row) => [...row])).toEqual([...chances].map((chance) => expect.closeTo(chance, 4)));
      const right = served.filter((bits, at) => medianLevel(levelChances(bits, 5)) === levels[200 + at]);
      expect(right.length / held.length).toBeGreaterThan(0.85);
    });
  });

  it("predicts logits as a member of a stored model, which falls back to ridge without its outputs", async () => {
    const [taught, fresh] = [await simulated(300, 0), await simulated(80, 0)];
    const targets = taught.levels.map((level) => ({ logit: level, se: 0.1, scale: "s" }));
    const encodings = await encodeQuestions(inference, taught.contents, "bulk");
    const cases = trainingCases(taught.contents, encodings, targets);
    const readings = {
      ...taught.readings,
      questions: cases.map(({ question }) => taught.readings.questions[question]),
    };
    const { stored } = await fitNetwork(cases, readings, [cases.map(({ logit }) => logit - 3)], () => undefined);
    const shares = { ridge: 0, neighbours: 0, "orms-bert": 1 };
    const model = {
      ...fitDifficultyModel(taught.contents, encodings, targets)!.model,
      name: "orms-bert",
      ensemble: { shares, neighbours: null, network: stored, sd: 1, tried: {} },
    };

    const predict = async (madeFor) =>
      predictDifficulty(model, fresh.contents, await encodeQuestions(inference, fresh.contents, "bulk", madeFor), "s");
    const predictions = await predict(model);
    expect(predictions[0].model).toBe("orms-bert");
    expect(
      spearman(
        predictions.map(({ mean }) => mean),
        fresh.levels,
      ),
    ).toBeGreaterThan(0.8);
    expect((await predict(null))[0].model).toBe("ridge-encoder");

    const damaged = { ...model, ensemble: { ...model.ensemble, network: { ...stored, id: "damaged", onnx: "AAAA" } } };
    const without = await encodeQuestions(inference, fresh.contents, "bulk", damaged);
    expect(predictDifficulty(damaged, fresh.contents, without, "s")[0].model).toBe("ridge-encoder");
    await inference["heads"]!.close();
    expect(await predict(model)).toEqual(predictions);
  });

  it("trains a separate top layer for the question and for the options", async () => {
    const { network, lessons } = await simulated(32, 1);
    await Trainer.with(network, SCHEDULE, async (trainer) => {
      const copies = () =>
        ["question", "options"].map(
          (owner) => trainer.parameters.get(`${owner}.encoder.layer.1.output.dense.weight`)!.values,
        );
      expect(copies()[0]).toEqual(copies()[1]);
      await finish(trainer.fit(lessons));
      expect(copies()[0]).not.toEqual(copies()[1]);
    });
  });
});
