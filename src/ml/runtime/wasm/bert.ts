import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import { WORD_TABLE_FILE } from "../bert-graph.js";
import { fromHalf } from "../numbers.js";
import { VECTOR_BYTES } from "./assembler.js";
import { aligned, type Layout, layoutOf, type Linear } from "./image.js";
import { type Exports, reserve, startKernels } from "./kernels.js";
import { BLOCK, PAIR_BLOCK_BYTES, SCRATCH_BYTES } from "./product.js";

/** A BERT on our own kernels. Texts lie end to end with no padding, and no token's arithmetic involves another text. */
export class WasmBert {
  readonly width: number;
  private readonly layout: Layout;
  private readonly kernels: Exports;
  private readonly words: number;
  private readonly imageBytes: number;

  constructor(path: string) {
    const image = readFileSync(path);
    this.layout = layoutOf(image);
    this.width = this.layout.width;
    this.imageBytes = image.length;
    this.kernels = startKernels(this.layout);
    new Uint8Array(reserve(this.kernels, image.length).buffer).set(image);
    this.words = openSync(join(dirname(path), WORD_TABLE_FILE), "r");
  }

  /** Each token's last state. `ids` has a row of `columns` for each text, and so has the result. */
  run(ids: Int32Array, columns: number, lengths: Int32Array): Float32Array {
    const { kernels, layout, width } = this;
    let tokens = 0;
    const texts = Array.from(lengths, (length) => ({ length, start: (tokens += length) - length }));
    const pairs = Math.ceil(tokens / 2);
    const widest = Math.max(3 * width, layout.layers[0].expand.outputs);
    let end = this.imageBytes;
    const room = (bytes: number): number => (end = aligned(end) + bytes) - bytes;
    const [hidden, narrow, wide] = [width, width, widest].map((floats) => room(2 * pairs * 4 * floats));
    const quantized = room((pairs * widest * PAIR_BLOCK_BYTES) / BLOCK);
    const scratch = room(Math.max(SCRATCH_BYTES, (columns + 3) * (VECTOR_BYTES + 4)));
    const memory = reserve(kernels, end);

    const multiply = (input: number, { inputs, outputs, weights, unit, bias }: Linear, output: number): void => {
      const blocks = inputs / BLOCK;
      for (let token = 0; token < tokens; token++) {
        const pair = quantized + (token >> 1) * blocks * PAIR_BLOCK_BYTES;
        kernels.quantize(input + 4 * token * inputs, blocks, layout.signs, scratch, pair, token & 1, unit);
      }
      kernels.product(quantized, pairs, blocks, weights, bias, outputs / 8, output);
    };
    const attend = (start: number, length: number): void => {
      const quads = Math.ceil(length / 4);
      memory.fill(-1e30, scratch / 4 + 4 * length, scratch / 4 + 16 * quads);
      for (let head = 0; head < width; head += width / layout.heads) {
        kernels.attend(
          wide + 4 * (3 * start * width + head),
          length,
          quads,
          narrow + 4 * (start * width + head),
          scratch,
        );
      }
    };

    texts.forEach(({ start, length }, row) => {
      memory.set(this.lookUp(ids.subarray(row * columns, row * columns + length)), hidden / 4 + start * width);
      kernels.normalize(hidden + 4 * start * width, layout.positions, length, layout.norm);
    });
    for (const layer of layout.layers) {
      multiply(hidden, layer.qkv, wide);
      for (const { start, length } of texts) attend(start, length);
      multiply(narrow, layer.merge, narrow);
      kernels.normalize(hidden, narrow, tokens, layer.mergedNorm);
      multiply(hidden, layer.expand, wide);
      kernels.gelu(wide, (tokens * layer.expand.outputs) / 8);
      multiply(wide, layer.shrink, narrow);
      kernels.normalize(hidden, narrow, tokens, layer.norm);
    }

    const states = new Float32Array(texts.length * columns * width);
    texts.forEach(({ start, length }, row) => {
      const from = hidden / 4 + start * width;
      states.set(memory.subarray(from, from + length * width), row * columns * width);
    });
    return states;
  }

  release(): void {
    closeSync(this.words);
  }

  private lookUp(ids: Int32Array): Float32Array {
    const rows = new Uint16Array(ids.length * this.width);
    const bytes = 2 * this.width;
    ids.forEach((id, at) => {
      if (readSync(this.words, rows, at * bytes, bytes, id * bytes) < bytes) throw new Error(`It has no word ${id}.`);
    });
    return fromHalf(rows);
  }
}
