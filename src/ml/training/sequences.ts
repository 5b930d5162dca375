import { ELEMENT_TYPES } from "../runtime/onnx.js";
import type { Reading } from "../runtime/reading.js";
import type { Feeds } from "../runtime/session.js";
import { softmax } from "./layers.js";
import type { Tape } from "./tape.js";

/** The first `tokens` tokens of a text. A sequence is one or more of these, end to end. */
export interface Segment {
  reading: Reading;
  tokens: number;
}

/** Far enough below zero that a softmax gives it nothing. */
const MASKED = -10_000;

/**
 * A batch of token sequences in a graph. Their states are packed in one matrix, so that dense layers do no work on
 * padding, and are laid out with padding only for attention and pooling.
 */
export class Sequences {
  /** The frozen layers' output. */
  readonly states: string;
  private readonly places: string;
  private readonly shares: string;

  constructor(
    private readonly tape: Tape,
    private readonly name: string,
    width: number,
  ) {
    const [tokens, longest] = [`${name}.tokens`, `${name}.longest`];
    const levels = tape.graph.input(`${name}.levels`, "int8", [tokens, width]);
    const scales = tape.graph.input(`${name}.scales`, "float32", [tokens, 1]);
    this.states = tape.node("Mul", [tape.node("Cast", [levels], { to: ELEMENT_TYPES.float32 }), scales]);
    this.places = tape.graph.input(`${name}.places`, "int32", ["batch", longest]);
    this.shares = tape.graph.input(`${name}.shares`, "float32", ["batch", 1, longest]);
    tape.graph.input(`${name}.slots`, "int32", [tokens]);
  }

  static feeds(name: string, batch: Segment[][], width: number): Feeds {
    const lengths = batch.map((segments) => segments.reduce((sum, { tokens }) => sum + tokens, 0));
    const [total, longest] = [lengths.reduce((a, b) => a + b), Math.max(...lengths)];
    const [levels, scales, slots] = [new Int8Array(total * width), new Float32Array(total), new Int32Array(total)];
    const [places, shares] = [new Int32Array(batch.length * longest), new Float32Array(batch.length * longest)];
    let token = 0;
    batch.forEach((segments, row) => {
      for (let at = 0; at < lengths[row]; at++) {
        const slot = (slots[token + at] = row * longest + at);
        places[slot] = token + at;
        shares[slot] = 1 / lengths[row];
      }
      for (const { reading, tokens } of segments) {
        levels.set(reading.levels.subarray(0, tokens * width), token * width);
        scales.set(reading.scales.subarray(0, tokens), token);
        token += tokens;
      }
    });
    return {
      [`${name}.levels`]: { values: levels, shape: [total, width] },
      [`${name}.scales`]: { values: scales, shape: [total, 1] },
      [`${name}.places`]: { values: places, shape: [batch.length, longest] },
      [`${name}.shares`]: { values: shares, shape: [batch.length, 1, longest] },
      [`${name}.slots`]: { values: slots, shape: [total] },
    };
  }

  pad(packed: string): string {
    return this.tape.gather(packed, this.places);
  }

  pack(padded: string, width: number): string {
    return this.tape.gather(this.tape.reshape(padded, -1, width), `${this.name}.slots`);
  }

  /** Each sequence's mean. */
  pool(padded: string): string {
    return this.tape.reshape(this.tape.product(this.shares, padded), 0, -1);
  }

  /** Scaled dot-product attention from these sequences to those of `source`. It takes packed rows, and gives padded ones. */
  attend(source: Sequences, [queries, keys, values]: string[], width: number, heads: number): string {
    const { tape } = this;
    const byHead = (padded: string): string => tape.transpose(tape.reshape(padded, 0, 0, heads, -1), [0, 2, 1, 3]);
    const scaled = tape.multiply(queries, tape.scalar(Math.sqrt(heads / width)));
    const scores = tape.product(byHead(this.pad(scaled)), byHead(source.pad(keys)), true);
    const absent = tape.node("Sub", [tape.scalar(1), tape.node("Sign", [source.shares])]);
    const mask = tape.node("Unsqueeze", [tape.node("Mul", [absent, tape.scalar(MASKED)]), tape.integers(1)]);
    const context = tape.product(softmax(tape, tape.add(scores, mask)), byHead(source.pad(values)));
    return tape.reshape(tape.transpose(context, [0, 2, 1, 3]), 0, 0, -1);
  }
}
