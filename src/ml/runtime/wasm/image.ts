import { join } from "node:path";
import { type BertOptions, positionTable, WORDS } from "../bert-graph.js";
import type { Checkpoint } from "../checkpoint.js";
import { WEIGHTS_FILE } from "../hub.js";
import { Safetensors } from "../safetensors.js";
import { reserve, startKernels } from "./kernels.js";
import { BLOCK, packWeights, SIGNS } from "./product.js";

/** Its sizes, and the addresses of its parts. */
export interface Linear {
  inputs: number;
  outputs: number;
  weights: number;
  unit: number;
  bias: number;
}

/** What a compiled model holds, and where. A norm is the address of its gain and shift. */
export interface Layout {
  width: number;
  heads: number;
  epsilon: number;
  signs: number;
  positions: number;
  norm: number;
  layers: { qkv: Linear; merge: Linear; mergedNorm: number; expand: Linear; shrink: Linear; norm: number }[];
}

const CACHE_LINE = 64;

/** They count on how x64 multiplies bytes, which WebAssembly leaves to the processor. */
export function suitsKernels({ bert, classifiesPairs, folder }: Checkpoint): boolean {
  if (process.arch !== "x64" || !bert || classifiesPairs) return false;
  const weights = new Safetensors(join(folder, WEIGHTS_FILE));
  try {
    const [inner, width] = weights.shape("encoder.layer.0.intermediate.dense.weight");
    return width % BLOCK === 0 && inner % BLOCK === 0 && (width / bert.heads) % 4 === 0;
  } finally {
    weights.close();
  }
}

/** The kernels' memory with the weights in it, then its `Layout` in JSON, then that text's length. */
export function bertImage(weights: Safetensors, options: BertOptions): Uint8Array {
  const shape = { width: weights.shape(WORDS)[1], heads: options.heads, epsilon: options.epsilon };
  const kernels = startKernels(shape);
  const parts: Uint8Array[] = [];
  let size = 0;
  const add = (values: ArrayBufferView): number => {
    const part = new Uint8Array(aligned(values.byteLength));
    part.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    parts.push(part);
    return (size += part.length) - part.length;
  };
  const joined = (names: string[]): Float32Array =>
    new Float32Array(
      new Uint8Array(Buffer.concat(names.map((name) => new Uint8Array(weights.read(name).buffer)))).buffer,
    );
  const norm = (name: string): number => add(joined([`${name}.LayerNorm.weight`, `${name}.LayerNorm.bias`]));
  const linear = (...names: string[]): Linear => {
    const [matrix, bias] = ["weight", "bias"].map((part) => joined(names.map((name) => `${name}.${part}`)));
    const inputs = matrix.length / bias.length;
    const memory = reserve(kernels, SIGNS.byteLength + matrix.byteLength);
    memory.set(SIGNS);
    memory.set(matrix, BLOCK);
    kernels.rotate(SIGNS.byteLength, matrix.length / BLOCK, 0);
    const { bytes, unit } = packWeights(memory.subarray(BLOCK, BLOCK + matrix.length), inputs);
    return { inputs, outputs: bias.length, weights: add(bytes), unit: add(Float32Array.of(unit)), bias: add(bias) };
  };

  const layout: Layout = {
    ...shape,
    signs: add(SIGNS),
    positions: add(positionTable(weights, options.firstPosition)),
    norm: norm("embeddings"),
    layers: Array.from({ length: options.layers }, (_, layer) => {
      const name = `encoder.layer.${layer}`;
      return {
        qkv: linear(...["query", "key", "value"].map((part) => `${name}.attention.self.${part}`)),
        merge: linear(`${name}.attention.output.dense`),
        mergedNorm: norm(`${name}.attention.output`),
        expand: linear(`${name}.intermediate.dense`),
        shrink: linear(`${name}.output.dense`),
        norm: norm(`${name}.output`),
      };
    }),
  };
  const text = Buffer.from(JSON.stringify(layout));
  return Buffer.concat([...parts, text, new Uint8Array(Uint32Array.of(text.length).buffer)]);
}

export function layoutOf(image: Buffer): Layout {
  return JSON.parse(image.subarray(-4 - image.readUInt32LE(image.length - 4), -4).toString()) as Layout;
}

/** The next address at which a cache line starts. */
export function aligned(address: number): number {
  return Math.ceil(address / CACHE_LINE) * CACHE_LINE;
}
