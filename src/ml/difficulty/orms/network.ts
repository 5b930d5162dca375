// ORMS-BERT (Wu et al. 2020, §4).
import type { TopLayers } from "../../runtime/reading.js";
import type { Feeds } from "../../runtime/session.js";
import { dropout, fresh, linear, standardize, tanh } from "../../training/layers.js";
import { subtasks } from "../../training/ordinal.js";
import { Sequences } from "../../training/sequences.js";
import type { Tape } from "../../training/tape.js";
import { throughTopLayers } from "../../training/top-layers.js";
import type { Network } from "../../training/trainer.js";
import { type OrmsInput, TAGS, type TagValues } from "./input.js";

const TEXT_WIDTH = 96;
const RELATION_WIDTH = 32;
const TAG_WIDTH = 16;

export interface OrmsShape {
  /** The encoder's. */
  width: number;
  /** The layers of which each of the two encoders trains a copy. Null to train only what stands on them. */
  top: TopLayers | null;
  tags: TagValues;
  /** Of the frozen layers' output. A few of its dimensions are so large that they would drown the rest. */
  centres: Float32Array;
  sds: Float32Array;
}

/** A representation, and its width. */
export type Part = [value: string, width: number];

export function ormsBert(shape: OrmsShape, levels: number): Network<OrmsInput> {
  const outputs = subtasks(levels).length;
  return {
    outputs,
    link: "Sigmoid",
    feeds: (batch) => ormsFeeds(batch, shape.width),
    build(tape) {
      const [question, options] = [encode(tape, "question", shape), encodeOptions(tape, shape)];
      const texts = [question, options].map((text) => summary(tape, text));
      return classify(tape, [...texts, ...relations(tape, question, options), ...tagParts(tape, shape.tags)], outputs);
    },
  };
}

export function ormsFeeds(batch: OrmsInput[], width: number): Feeds {
  const isKey = batch.flatMap(({ options, keyCount }) =>
    options.flatMap(({ tokens }, at) => new Array<number>(tokens).fill(Number(at < keyCount))),
  );
  const sequences = (name: "question" | "options"): Feeds =>
    Sequences.feeds(
      name,
      batch.map((input) => input[name]),
      width,
    );
  const isKeyFeed = { values: Float32Array.from(isKey), shape: [isKey.length, 1] };
  return { ...sequences("question"), ...sequences("options"), ...tagFeeds(batch), isKey: isKeyFeed };
}

export function tagFeeds(batch: Pick<OrmsInput, "tags">[]): Feeds {
  return Object.fromEntries(
    TAGS.map((tag, at) => [tag, { values: Int32Array.from(batch, ({ tags }) => tags[at]), shape: [batch.length] }]),
  );
}

export interface EncodedText {
  name: string;
  sequences: Sequences;
  states: string;
  width: number;
}

/** §4.1: an encoder of its own, on the shared frozen layers. */
export function encode(tape: Tape, name: string, { width, top, centres, sds }: OrmsShape): EncodedText {
  const sequences = new Sequences(tape, name, width);
  if (top)
    return {
      name,
      sequences,
      width,
      states: standardize(tape, throughTopLayers(tape, name, sequences, top, width), top.epsilon),
    };
  const [centre, sd] = [centres, sds].map((values) => tape.graph.constant("float32", [width], values));
  return { name, sequences, width, states: tape.node("Div", [tape.node("Sub", [sequences.states, centre]), sd]) };
}

/** Options are shuffled, so the answer is marked on the key's tokens, not given as a letter. */
export function encodeOptions(tape: Tape, shape: OrmsShape): EncodedText {
  const options = encode(tape, "options", shape);
  const isKey = tape.graph.input("isKey", "float32", ["options.tokens", 1]);
  const marks = tape.product(isKey, fresh(tape, "key", [1, shape.width], 0.3));
  return { ...options, states: tape.add(options.states, marks) };
}

/** As BERT's pooler, but of the mean, for which sentence encoders are trained. */
export function summary(tape: Tape, { name, sequences, states, width }: EncodedText): Part {
  const mean = dropout(tape, sequences.pool(sequences.pad(states)));
  return [tanh(tape, linear(tape, `${name}.pooler`, mean, width, TEXT_WIDTH)), TEXT_WIDTH];
}

/** §4.2: the question's relation to its options, and their confusion with each other. */
export function relations(tape: Tape, question: EncodedText, options: EncodedText): Part[] {
  return [question, options].map((asker) => {
    const projections = [asker, options, options].map(({ states, width }, at) =>
      linear(tape, `${asker.name}.attention.${at}`, states, width, RELATION_WIDTH),
    );
    const attended = asker.sequences.attend(options.sequences, projections, RELATION_WIDTH, 1);
    return [asker.sequences.pool(attended), RELATION_WIDTH];
  });
}

export function tagParts(tape: Tape, values: TagValues): Part[] {
  return TAGS.map((tag) => {
    const table = fresh(tape, `${tag}.embeddings`, [values[tag].length + 1, TAG_WIDTH], 0);
    // A rare tag's row is seldom stepped. The factor lets it learn within a few epochs.
    return [tape.multiply(tape.gather(table, tape.graph.input(tag, "int32", ["batch"])), tape.scalar(8)), TAG_WIDTH];
  });
}

export function classify(tape: Tape, parts: Part[], outputs: number): string {
  const width = parts.reduce((sum, [, each]) => sum + each, 0);
  return linear(tape, "output", dropout(tape, tape.concat(parts)), width, outputs, 0.5);
}
