import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const TINY = { width: 32, heads: 2, layers: 2, maxTokens: 24 };
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz0123456789"];
export const TINY_VOCABULARY = [
  "[PAD]",
  "[UNK]",
  "[CLS]",
  "[SEP]",
  ...LETTERS,
  ...LETTERS.map((letter) => `##${letter}`),
];

export type Tensors = Record<string, { shape: number[]; values: Float32Array }>;

/** Writes a BERT with random weights and a tokenizer that spells words out, as the hub would lay them out. */
export function writeTinyEncoder(folder: string, seed = 1, width = TINY.width): Tensors {
  const tensors = tinyWeights(seed, width);
  const config = {
    model_type: "bert",
    hidden_act: "gelu",
    num_hidden_layers: TINY.layers,
    num_attention_heads: TINY.heads,
    max_position_embeddings: TINY.maxTokens,
  };
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: "BertNormalizer", lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", 2], sep: ["[SEP]", 3] },
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      vocab: Object.fromEntries(TINY_VOCABULARY.map((token, id) => [token, id])),
    },
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "config.json"), JSON.stringify(config));
  writeFileSync(join(folder, "tokenizer.json"), JSON.stringify(tokenizer));
  writeFileSync(join(folder, "model.safetensors"), safetensors(tensors));
  return tensors;
}

function tinyWeights(seed: number, width: number): Tensors {
  const tensors: Tensors = {};
  const random = (): number => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff - 0.5;
  const add = (name: string, shape: number[], spread: number, centre = 0): void => {
    const length = shape.reduce((a, b) => a * b);
    tensors[name] = { shape, values: Float32Array.from({ length }, () => centre + spread * random()) };
  };
  const linear = (name: string, outputs: number, inputs: number): void => {
    add(`${name}.weight`, [outputs, inputs], 0.6 * Math.sqrt(TINY.width / width));
    add(`${name}.bias`, [outputs], 0.3);
  };
  const norm = (name: string): void => {
    add(`${name}.LayerNorm.weight`, [width], 0.4, 1);
    add(`${name}.LayerNorm.bias`, [width], 0.2);
  };
  add("embeddings.word_embeddings.weight", [TINY_VOCABULARY.length, width], 2);
  add("embeddings.position_embeddings.weight", [TINY.maxTokens, width], 0.5);
  add("embeddings.token_type_embeddings.weight", [2, width], 0.5);
  norm("embeddings");
  for (let layer = 0; layer < TINY.layers; layer++) {
    const name = `encoder.layer.${layer}`;
    for (const part of ["self.query", "self.key", "self.value", "output.dense"])
      linear(`${name}.attention.${part}`, width, width);
    linear(`${name}.intermediate.dense`, 2 * width, width);
    linear(`${name}.output.dense`, width, 2 * width);
    norm(`${name}.attention.output`);
    norm(`${name}.output`);
  }
  return tensors;
}

function safetensors(tensors: Tensors): Buffer {
  let offset = 0;
  const entries = Object.entries(tensors).map(([name, { shape, values }]) => [
    name,
    { dtype: "F32", shape, data_offsets: [offset, (offset += values.byteLength)] },
  ]);
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  return Buffer.concat([length, header, ...Object.values(tensors).map(({ values }) => Buffer.from(values.buffer))]);
}
