import { hash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { EncoderSettings, Report } from "./encoder.js";
import { hashFile, writeAtomically } from "./files.js";
import { HubModel, ONNX_FILE, SETTINGS_FILES, WEIGHTS_FILE } from "./hub.js";

export type Pooling = "mean" | "first";

export interface BertShape {
  layers: number;
  heads: number;
  epsilon: number;
  /** RoBERTa counts positions from after its padding id. */
  firstPosition: number;
}

/** An encoder's files on disk. */
export interface Checkpoint {
  name: string;
  revision: string;
  folder: string;
  maxTokens: number;
  pooling: Pooling;
  /** Set where only this many lower layers run, and give a `Reading` of each text in place of its vector. */
  depth?: number;
  /** Set for a DeBERTa classifier, which reads the two texts of a `textPair` and is no sentence encoder. */
  classifiesPairs?: boolean;
  /** Set where we can build our own graph from the weights; otherwise the model's own ONNX file runs as it is. */
  bert: BertShape | null;
}

interface Config {
  architectures?: string[];
  model_type: string;
  hidden_act: string;
  position_embedding_type?: string;
  num_hidden_layers: number;
  num_attention_heads: number;
  layer_norm_eps?: number;
  max_position_embeddings?: number;
  pad_token_id?: number;
}

export async function openCheckpoint({ encoder, cacheDir, hub }: EncoderSettings, report: Report): Promise<Checkpoint> {
  if (statSync(encoder, { throwIfNoEntry: false })?.isDirectory()) {
    const folder = resolve(encoder);
    const layout = describe(encoder, folder, (path) => existsSync(join(folder, path)));
    const revision = await folderRevision(folder, layout.bert ? WEIGHTS_FILE : ONNX_FILE, cacheDir);
    return { name: basename(folder), revision, ...layout };
  }
  const model = new HubModel(encoder, cacheDir, hub, report);
  const pin = await model.pin();
  const folder = await model.fetch(pin, SETTINGS_FILES);
  const layout = describe(model.name, folder, (path) => pin.files.some((file) => file.path === path));
  await model.fetch(pin, [layout.bert ? WEIGHTS_FILE : ONNX_FILE]);
  return { name: model.name, revision: pin.revision, ...layout };
}

function describe(name: string, folder: string, has: (path: string) => boolean): Omit<Checkpoint, "name" | "revision"> {
  const read = <T>(path: string): Partial<T> =>
    has(path) ? (JSON.parse(readFileSync(join(folder, path), "utf8")) as T) : {};
  for (const path of ["config.json", "tokenizer.json"]) if (!has(path)) throw new Error(`${name} has no ${path}.`);
  const config = read<Config>("config.json") as Config;
  const classifiesPairs = config.architectures?.includes("DebertaV2ForSequenceClassification") ?? false;
  const isBert =
    (classifiesPairs || ["bert", "roberta", "xlm-roberta"].includes(config.model_type)) &&
    config.hidden_act === "gelu" &&
    (config.position_embedding_type ?? "absolute") === "absolute" &&
    has(WEIGHTS_FILE);
  if (!isBert && !has(ONNX_FILE)) {
    throw new Error(`${name} has neither BERT or RoBERTa weights in ${WEIGHTS_FILE}, nor ${ONNX_FILE}.`);
  }
  const firstPosition = config.model_type === "bert" ? 0 : (config.pad_token_id ?? 1) + 1;
  const trainedLength = read<{ max_seq_length: number }>("sentence_bert_config.json").max_seq_length ?? 256;
  const pooling = read<{ pooling_mode_cls_token: boolean }>("1_Pooling/config.json");
  const { num_hidden_layers: layers, num_attention_heads: heads, layer_norm_eps: epsilon = 1e-12 } = config;
  return {
    folder,
    maxTokens: Math.min(trainedLength, 512, (config.max_position_embeddings ?? 512) - firstPosition),
    pooling: pooling.pooling_mode_cls_token ? "first" : "mean",
    classifiesPairs,
    bert: isBert ? { layers, heads, epsilon, firstPosition } : null,
  };
}

/** A hash of the files' content, so that a copy of the folder is the same encoder. It is kept until a file changes. */
async function folderRevision(folder: string, weights: string, cacheDir: string): Promise<string> {
  const paths = [...SETTINGS_FILES, weights].map((path) => join(folder, path)).filter((path) => existsSync(path));
  const stamps = paths.map((path) => [path, statSync(path).size, statSync(path).ctimeMs]);
  const memo = join(cacheDir, "folders", hash("sha256", JSON.stringify(stamps)));
  if (!existsSync(memo)) {
    const digests = await Promise.all(paths.map((path) => hashFile(path)));
    writeAtomically(memo, [Buffer.from(hash("sha256", digests.join()).slice(0, 40))]);
  }
  return readFileSync(memo, "utf8");
}
