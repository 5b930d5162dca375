// A thread that holds one instance of a model and runs one batch at a time.
import { InferenceSession, Tensor } from "onnxruntime-node";
import { normalize } from "../text/vectors.js";
import { WORD_LOOKUP_NODES } from "./bert-graph.js";
import type { Pooling } from "./checkpoint.js";
import type { Plan } from "./devices.js";
import { packReading } from "./reading.js";
import { joinRows, type Rows } from "./rows.js";
import { inTurn, serve } from "./thread.js";
import { WasmBert } from "./wasm/bert.js";

export interface Batch {
  /** `rows` by `columns`; the texts come first, and the rest is padding. */
  ids: Int32Array;
  rows: number;
  columns: number;
  /** Each text's token count. */
  lengths: Int32Array;
  /** Null for a packed `Reading` of each text. */
  pooling: Pooling | null;
}

/** A row for each text, from a model of that width. */
type Output = Rows & { width: number };

let session: InferenceSession | undefined;
let wasmBert: WasmBert | undefined;

/** The inputs that the model declares, by the names that Transformers gives them. */
function feeds({ ids, rows, columns, lengths }: Batch): Record<string, Tensor> {
  const inputs: Record<string, () => Int32Array> = {
    input_ids: () => ids,
    token_type_ids: () => new Int32Array(ids.length),
    position_ids: () => ids.map((_, at) => at % columns),
    attention_mask: () => {
      const mask = new Int32Array(ids.length);
      // A row of padding attends to one token, since a softmax over none is undefined.
      for (let row = 0; row < rows; row++) mask.fill(1, row * columns, row * columns + (lengths[row] ?? 1));
      return mask;
    },
  };
  return Object.fromEntries(
    session!.inputMetadata.map((input) => {
      if (!inputs[input.name]) throw new Error(`The model wants an input named ${input.name}, which is not known.`);
      const values = inputs[input.name]();
      const wide = input.isTensor && input.type === "int64";
      return [input.name, new Tensor(wide ? BigInt64Array.from(values, BigInt) : values, [rows, columns])];
    }),
  );
}

async function firstOutput(batch: Batch): Promise<Pick<Tensor, "data" | "dims">> {
  const { ids, rows, columns, lengths } = batch;
  if (wasmBert) return { data: wasmBert.run(ids, columns, lengths), dims: [rows, columns, wasmBert.width] };
  const [name] = session!.outputNames;
  return (await session!.run(feeds(batch), [name]))[name];
}

/** For a model that gives a vector for each token. */
function pool(hidden: Float32Array, width: number, { lengths, columns, pooling }: Batch): Float32Array {
  const pooled = new Float32Array(lengths.length * width);
  lengths.forEach((length, row) => {
    for (let token = 0; token < (pooling === "first" ? 1 : length); token++) {
      const from = (row * columns + token) * width;
      for (let at = 0; at < width; at++) pooled[row * width + at] += hidden[from + at];
    }
  });
  return pooled;
}

/** A model that gives only a vector for each text is read as if that were its one token. */
function readings(hidden: Float32Array, dims: readonly number[], { lengths }: Batch): Output {
  const [width, columns] = [dims.at(-1)!, dims.length === 3 ? dims[1] : 1];
  const rows = Array.from(lengths, (length, row) =>
    packReading(hidden.subarray(row * columns * width, (row * columns + Math.min(length, columns)) * width), width),
  );
  return { width, ...joinRows(rows) };
}

function vectors(output: Float32Array, dims: readonly number[], batch: Batch): Output {
  const width = dims.at(-1)!;
  const values = dims.length === 3 ? pool(output, width, batch) : output.slice(0, batch.lengths.length * width);
  for (let at = 0; at < values.length; at += width) {
    if (!(normalize(values.subarray(at, at + width)) < Infinity)) throw new Error("Its output is not a number.");
  }
  return { width, values, ends: Array.from(batch.lengths, (_, row) => (row + 1) * width) };
}

const api = {
  /** A graph that is `tuned` has its operators chosen already, and the runtime must not fuse them again. */
  async load(graph: string, { device, wasm }: Plan, tuned: boolean): Promise<void> {
    if (wasm) return void (wasmBert = new WasmBert(graph));
    // The word table is in half precision and very large, and a WebGPU adapter need not allow either.
    const provider = device === "webgpu" ? { name: device, forceCpuNodeNames: WORD_LOOKUP_NODES } : device;
    session = await InferenceSession.create(graph, {
      executionProviders: [provider],
      graphOptimizationLevel: tuned ? "basic" : "all",
      // An instance for each core beats threads inside one instance, whose small matrices divide badly.
      intraOpNumThreads: 1,
      logSeverityLevel: 4,
    });
  },

  async run(batch: Batch): Promise<Output & { ms: number }> {
    const start = performance.now();
    const { data, dims } = await firstOutput(batch);
    const output = (batch.pooling === null ? readings : vectors)(data as Float32Array, dims, batch);
    return { ...output, ms: performance.now() - start };
  },

  release: async (): Promise<void> => (wasmBert ?? session)?.release(),
};

export type RunnerApi = typeof api;

serve(inTurn(api));
