import { cached } from "../../src/domain/collections.js";
import { tagIndices, tagValues, type TagValues } from "../../src/ml/difficulty/orms/input.js";
import { classify, type Part, tagFeeds, tagParts } from "../../src/ml/difficulty/orms/network.js";
import { textsOf } from "../../src/ml/difficulty/read-questions.js";
import { ELEMENT_TYPES } from "../../src/ml/runtime/onnx.js";
import { tokens } from "../../src/ml/text/ngrams.js";
import { linear, tanh } from "../../src/ml/training/layers.js";
import type { Tape } from "../../src/ml/training/tape.js";
import type { Network } from "../../src/ml/training/trainer.js";
import type { LevelledQuestion } from "../support/dt-qdc.js";
import { type Contender, trainAndTest } from "./contender.js";
import { LEVELS } from "./figures.js";
import type { Split } from "./splits.js";
import { word2vec } from "./word2vec.js";

const [LENGTH, WIDTH] = [48, 64];
/** The paper's batch of 512 would leave five steps an epoch. */
const SCHEDULE = { epochs: 6, batchSize: 64, rate: 4e-3, pretrainedRate: 4e-3, decay: 0.1, dropout: 0.3 };

interface WordInput {
  words: number[];
  tags: number[];
}

/** From embeddings, by position, then by question, then by dimension. */
type Reader = (tape: Tape, embedded: string) => Part[];

function wordNetwork(read: Reader, vectors: Float32Array, tags: TagValues): Network<WordInput> {
  return {
    outputs: LEVELS,
    link: "Softmax",
    feeds(batch) {
      const values = new Int32Array(LENGTH * batch.length);
      batch.forEach(({ words }, row) =>
        words.slice(0, LENGTH).forEach((word, at) => (values[at * batch.length + row] = word)),
      );
      return { words: { values, shape: [LENGTH, batch.length] }, ...tagFeeds(batch) };
    },
    build(tape) {
      const shape = [vectors.length / WIDTH, WIDTH];
      const table = tape.parameter("embeddings", () => ({ shape, values: vectors.slice(), pretrained: true }));
      const embedded = tape.gather(table, tape.graph.input("words", "int32", [LENGTH, "batch"]));
      return classify(tape, [...read(tape, embedded), ...tagParts(tape, tags)], LEVELS);
    },
  };
}

/** These positions, from a value that has them first. */
function positions(tape: Tape, value: string, from: number, count = 1): string {
  const indices = Int32Array.from({ length: count }, (_, at) => from + at);
  return tape.reshape(tape.gather(value, tape.graph.constant("int32", [count], indices)), -1, WIDTH);
}

/** The largest of each column over that many positions. */
function maxPool(tape: Tape, rows: string, count: number): Part {
  const byPosition = tape.reshape(rows, count, -1, WIDTH);
  const largest = tape.node("ReduceMax", [byPosition], { axes: [0], keepdims: 0 });
  const shareOut = (gradient: string): string => {
    const hits = tape.node("Cast", [tape.node("Equal", [byPosition, largest])], { to: ELEMENT_TYPES.float32 });
    return tape.node("Mul", [hits, tape.node("Div", [gradient, tape.node("ReduceSum", [hits, tape.integers(0)])])]);
  };
  return [tape.record(largest, [byPosition, shareOut]), WIDTH];
}

function logistic(tape: Tape, x: string): string {
  const y = tape.node("Sigmoid", [x]);
  return tape.record(y, [
    x,
    (gradient) => tape.node("Mul", [gradient, tape.node("Sub", [y, tape.node("Mul", [y, y])])]),
  ]);
}

/** Kim 2014. */
const textCnn: Reader = (tape, embedded) =>
  [3, 4, 5].map((size) => {
    const count = LENGTH - size + 1;
    const shifts = Array.from({ length: size }, (_, at): Part => [positions(tape, embedded, at, count), WIDTH]);
    return maxPool(tape, tanh(tape, linear(tape, `filter${size}`, tape.concat(shifts), size * WIDTH, WIDTH)), count);
  });

/** `gate` is a dense layer on the input and a state, under tanh or the logistic function. */
type Cell = (tape: Tape, gate: (name: string, state: string, squash?: "tanh") => string, state: string[]) => string[];

const lstm: Cell = (tape, gate, [hidden, memory]) => {
  const kept = tape.multiply(gate("forget", hidden), memory);
  const next = tape.add(kept, tape.multiply(gate("input", hidden), gate("cell", hidden, "tanh")));
  return [tape.multiply(gate("output", hidden), tanh(tape, next)), next];
};

const gru: Cell = (tape, gate, [hidden]) => {
  const candidate = gate("candidate", tape.multiply(gate("reset", hidden), hidden), "tanh");
  const change = tape.add(candidate, tape.multiply(hidden, tape.scalar(-1)));
  return [tape.add(hidden, tape.multiply(gate("update", hidden), change))];
};

/** Both directions, with the largest of each unit's states (Zhou et al. 2016). */
function bidirectional(cell: Cell): Reader {
  return (tape, embedded) => {
    const forwards = Array.from({ length: LENGTH }, (_, at) => positions(tape, embedded, at));
    const zeros = tape.node("Mul", [forwards[0], tape.scalar(0)]);
    return [forwards, forwards.toReversed()].map((inputs, direction) => {
      let state = [zeros, zeros];
      const states = inputs.map((input): Part => {
        const gate: Parameters<Cell>[1] = (name, from, squash) => {
          const joined = tape.concat([input, from].map((value) => [value, WIDTH]));
          const score = linear(tape, `${name}${direction}`, joined, 2 * WIDTH, WIDTH);
          return squash ? tanh(tape, score) : logistic(tape, score);
        };
        state = cell(tape, gate, state);
        return [state[0], WIDTH];
      });
      const byQuestion = tape.reshape(tape.concat(states), -1, LENGTH, WIDTH);
      return maxPool(tape, tape.transpose(byQuestion, [1, 0, 2]), LENGTH);
    });
  };
}

export function wordContenders(bank: LevelledQuestion[]): Record<string, Contender> {
  const levels = bank.map(({ level }) => level);
  const texts = bank.map(({ content }) => {
    const { stem, keys, distractors, notes } = textsOf(content);
    return tokens([...stem, ...[...keys, ...distractors].sort(), ...notes].join(" "));
  });
  const prepared = new WeakMap<Split, { vectors: Float32Array; tags: TagValues; inputs: WordInput[] }>();
  const contender =
    (read: Reader): Contender =>
    (split, seed) => {
      const { vectors, tags, inputs } = cached(prepared, split, () => {
        const ids = new Map([...new Set(split.training.flatMap((at) => texts[at]))].map((word, at) => [word, at + 1]));
        const tags = tagValues(split.training.map((at) => bank[at].content));
        const inputs = texts.map((text, at) => ({
          words: text.map((word) => ids.get(word) ?? 0),
          tags: tagIndices(bank[at].content, tags),
        }));
        const corpus = split.training.map((at) => inputs[at].words);
        return { vectors: word2vec(corpus, ids.size + 1, WIDTH, seed), tags, inputs };
      });
      return trainAndTest(wordNetwork(read, vectors, tags), { ...SCHEDULE, seed }, inputs, levels, split);
    };
  return {
    TextCNN: contender(textCnn),
    "Bi-LSTM": contender(bidirectional(lstm)),
    "Bi-GRU": contender(bidirectional(gru)),
  };
}
