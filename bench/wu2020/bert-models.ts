import { cut, type OrmsInput, ormsInput } from "../../src/ml/difficulty/orms/input.js";
import {
  classify,
  encode,
  encodeOptions,
  ormsBert,
  ormsFeeds,
  type OrmsShape,
  relations,
  summary,
  tagFeeds,
  tagParts,
} from "../../src/ml/difficulty/orms/network.js";
import { ormsShape } from "../../src/ml/difficulty/orms/shape.js";
import { answerKind } from "../../src/ml/difficulty/question-parts.js";
import { readQuestions } from "../../src/ml/difficulty/read-questions.js";
import type { Inference } from "../../src/ml/runtime/inference.js";
import { Sequences } from "../../src/ml/training/sequences.js";
import type { Network } from "../../src/ml/training/trainer.js";
import type { LevelledQuestion } from "../support/dt-qdc.js";
import { type Contender, trainAndTest } from "./contender.js";
import { LEVELS } from "./figures.js";

/** The paper's length and batch size. Its rate of 4e-5 is for twelve layers and five times the steps. */
const MAX_TOKENS = 40;
const SCHEDULE = { epochs: 3, batchSize: 36, rate: 3e-3, pretrainedRate: 1e-4, decay: 0.1, dropout: 0.1 };

/** One encoder over all the text. */
function bert(shape: OrmsShape, tagged: boolean): Network<OrmsInput> {
  return {
    outputs: LEVELS,
    link: "Softmax",
    feeds: (batch) => ({
      ...Sequences.feeds(
        "text",
        batch.map(({ question, options }) => [...question, ...options]),
        shape.width,
      ),
      ...tagFeeds(batch),
    }),
    build: (tape) =>
      classify(
        tape,
        [summary(tape, encode(tape, "text", shape)), ...(tagged ? tagParts(tape, shape.tags) : [])],
        LEVELS,
      ),
  };
}

/** ORMS-BERT with a plain classification loss, and without a part of it. */
function msBert(shape: OrmsShape, without?: "relations" | "tags"): Network<OrmsInput> {
  return {
    outputs: LEVELS,
    link: "Softmax",
    feeds: (batch) => ormsFeeds(batch, shape.width),
    build(tape) {
      const question = encode(tape, "question", shape);
      const options = without === "tags" ? encode(tape, "options", shape) : encodeOptions(tape, shape);
      const parts = [
        summary(tape, question),
        summary(tape, options),
        ...(without === "relations" ? [] : relations(tape, question, options)),
        ...(without === "tags" ? [] : tagParts(tape, shape.tags)),
      ];
      return classify(tape, parts, LEVELS);
    },
  };
}

/** Every row stands on the same frozen layers, and trains the top one. */
export async function bertContenders(
  bank: LevelledQuestion[],
  inference: Inference,
): Promise<Record<string, Contender>> {
  const contents = bank.map(({ content }) => content);
  const levels = bank.map(({ level }) => level);
  const readings = (await readQuestions(inference, contents, "bulk", 1))!;
  const tagTexts = contents.map((content) => `${answerKind(content).toLowerCase()} ${content.chapter}`);
  const tagReadings = (await inference.read(tagTexts, "bulk", 1))!.texts;

  const contender =
    (network: (shape: OrmsShape) => Network<OrmsInput>, tagsAsText = false): Contender =>
    (split, seed) => {
      const shape = ormsShape(
        split.training.map((at) => contents[at]),
        { ...readings, questions: split.training.map((at) => readings.questions[at]) },
      );
      const inputs = contents.map((content, at) => {
        const input = ormsInput(content, readings.questions[at], shape.tags, MAX_TOKENS);
        return tagsAsText ? { ...input, options: [...input.options, cut(tagReadings[at], MAX_TOKENS)] } : input;
      });
      return trainAndTest(network(shape), { ...SCHEDULE, seed }, inputs, levels, split);
    };
  return {
    BERT: contender((shape) => bert(shape, true)),
    "BERT-QC": contender((shape) => bert(shape, false), true),
    "MS-BERT without relations": contender((shape) => msBert(shape, "relations")),
    "MS-BERT without tags": contender((shape) => msBert(shape, "tags")),
    "MS-BERT": contender((shape) => msBert(shape)),
    "ORMS-BERT": contender((shape) => ormsBert(shape, LEVELS)),
  };
}
