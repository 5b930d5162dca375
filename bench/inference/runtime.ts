import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Inference, type Embeddings } from "../../src/ml/runtime/inference.js";
import { inferenceSettings, type InferenceSettings } from "../../src/ml/runtime/settings.js";
import { cosine } from "../../src/ml/text/vectors.js";

/** A cache folder that shares the user's models but has no vectors. */
export async function withColdCache<Result>(use: (cacheDir: string) => Promise<Result>): Promise<Result> {
  const cacheDir = mkdtempSync(join(tmpdir(), "itemwise-bench-"));
  for (const name of ["models", "graphs", "folders"]) {
    const shared = join(inferenceSettings(process.env).cacheDir, name);
    mkdirSync(shared, { recursive: true });
    symlinkSync(shared, join(cacheDir, name), "junction");
  }
  try {
    return await use(cacheDir);
  } finally {
    rmSync(cacheDir, { recursive: true });
  }
}

export function withRuntime<Result>(
  settings: Partial<InferenceSettings>,
  use: (inference: Inference) => Promise<Result>,
): Promise<Result> {
  return withColdCache(async (cacheDir) => {
    const inference = new Inference({ ...inferenceSettings(process.env), ...settings, cacheDir });
    try {
      await inference.ready();
      const before = inference.status();
      if (before.state !== "READY") throw new Error(before.message);
      const result = await use(inference);
      if (inference.status().message !== before.message) throw new Error(inference.status().message);
      return result;
    } finally {
      await inference.close();
    }
  });
}

export async function timeRuntime(inference: Inference, texts: string[]): Promise<Embeddings & { rate: number }> {
  const start = performance.now();
  const embeddings = (await inference.embed(texts, "bulk"))!;
  return { ...embeddings, rate: (1000 * texts.length) / (performance.now() - start) };
}

/** Over the rows that both have. */
export function agreement(a: Float32Array, b: Float32Array, width: number): { least: number; mean: number } {
  const cosines = Array.from({ length: Math.min(a.length, b.length) / width }, (_, row) =>
    cosine(a.subarray(row * width, (row + 1) * width), b.subarray(row * width, (row + 1) * width)),
  );
  return { least: cosines.reduce((x, y) => Math.min(x, y)), mean: cosines.reduce((x, y) => x + y) / cosines.length };
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}
