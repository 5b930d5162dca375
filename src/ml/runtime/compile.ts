import { existsSync } from "node:fs";
import { join } from "node:path";
import { bertGraph, WORD_TABLE_FILE, wordTable } from "./bert-graph.js";
import type { Checkpoint } from "./checkpoint.js";
import { debertaGraph } from "./deberta-graph.js";
import type { Plan } from "./devices.js";
import type { Report } from "./encoder.js";
import { writeAtomically } from "./files.js";
import { ONNX_FILE, WEIGHTS_FILE } from "./hub.js";
import { Safetensors } from "./safetensors.js";
import { bertImage } from "./wasm/image.js";

/** Raise it with any change that alters an encoding, so that cached graphs and vectors are not reused. */
export const GRAPH_VERSION = 2;

export function compiledFolder({ revision }: Checkpoint, cacheDir: string): string {
  return join(cacheDir, "graphs", `${revision}-${GRAPH_VERSION}`);
}

/** The path of the model's file for this plan, which is built the first time that it is wanted. */
export function compileGraph(checkpoint: Checkpoint, plan: Plan, cacheDir: string, report: Report): string {
  if (!checkpoint.bert) return join(checkpoint.folder, ONNX_FILE);
  const folder = compiledFolder(checkpoint, cacheDir);
  const { depth } = checkpoint;
  const variant = `${plan.precision}${plan.padded ? "-padded" : ""}${depth ? `-lower${depth}` : ""}`;
  const graph = join(folder, `${variant}.${plan.wasm ? "image" : "onnx"}`);
  const table = join(folder, WORD_TABLE_FILE);
  if (existsSync(graph) && existsSync(table)) return graph;

  report(`Preparing ${checkpoint.name} for ${plan.device} in ${plan.precision}`, null);
  const weights = new Safetensors(join(checkpoint.folder, WEIGHTS_FILE));
  try {
    if (!existsSync(table)) writeAtomically(table, wordTable(weights));
    const write = plan.wasm ? bertImage : checkpoint.classifiesPairs ? debertaGraph : bertGraph;
    const extent = depth ? { layers: depth, pooling: null } : { pooling: checkpoint.pooling };
    writeAtomically(graph, [write(weights, { ...checkpoint.bert, ...plan, ...extent })]);
  } finally {
    weights.close();
  }
  return graph;
}
