import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import type { DifficultyModel } from "../../src/ml/difficulty/index.js";
import { openCheckpoint } from "../../src/ml/runtime/checkpoint.js";
import {
  DEFAULT_ENCODER,
  hubSettings,
  inferenceSettings,
  type Device,
  type InferenceSettings,
} from "../../src/ml/runtime/settings.js";
import { questionSets, withServer, type Predict, type Setup } from "./graphql.js";
import { agreement, timeRuntime, withRuntime } from "./runtime.js";

/** How many texts are compared across devices. */
const SAMPLE = 2000;
/** How many are encoded again, each alone. */
const ALONE = 50;

/** The bare runtime on a GPU, beside this machine's CPU and sentence-transformers. */
export async function compareOnGpu(
  device: Device,
  pool: string[],
  rounds: number,
): Promise<Record<string, number | boolean>> {
  const warmUp = pool.slice(0, pool.length / 10);
  const texts = pool.slice(warmUp.length);
  const measure = (settings: Partial<InferenceSettings>, list: string[]): ReturnType<typeof timeRuntime> =>
    withRuntime(settings, async (inference) => {
      await inference.embed(settings.device === "cpu" ? warmUp.slice(0, 100) : warmUp, "bulk");
      return timeRuntime(inference, list);
    });

  let gpu = await measure({ device }, texts);
  for (let round = 1; round < rounds; round++) {
    const again = await measure({ device }, texts);
    if (again.rate > gpu.rate) gpu = again;
  }
  const onCpu = { device: "cpu", threads: availableParallelism() } as const;
  const exact = await measure({ ...onCpu, precision: "fp32" }, texts.slice(0, SAMPLE));
  const cpu = await measure(onCpu, texts.slice(0, SAMPLE));
  const { width } = gpu;
  const independent = await withRuntime({ device }, async (inference) => {
    for (const [at, text] of texts.slice(0, ALONE).entries()) {
      const { values } = (await inference.embed([text], "interactive"))!;
      if (values.some((value, column) => value !== gpu.values[at * width + column])) return false;
    }
    return true;
  });
  const peer = await sentenceTransformers(warmUp, texts, rounds);

  const row = (name: string, rate: number, values?: Float32Array): object => {
    const found = values && agreement(values, exact.values, width);
    return {
      name,
      "texts/s": Math.round(rate),
      ...(found && { "cosine with CPU fp32": +found.mean.toFixed(6), least: +found.least.toFixed(6) }),
    };
  };
  const peerRates = Object.entries(peer?.rates ?? {});
  console.log(
    `${gpu.encoder.name} on ${peer?.gpu ?? device}: ${texts.length} distinct texts (${Math.min(SAMPLE, texts.length)} on the CPU); best of ${rounds}`,
  );
  console.table([
    row(`Itemwise, ${device}, ${gpu.encoder.precision}`, gpu.rate, gpu.values),
    ...[cpu, exact].map((each) =>
      row(`Itemwise, ${onCpu.threads} cores, ${each.encoder.precision}`, each.rate, each.values),
    ),
    ...peerRates.map(([name, rate], at) =>
      row(`sentence-transformers, ${name}`, rate, at === 0 ? Float32Array.from(peer!.sample) : undefined),
    ),
  ]);
  const withInt8 = agreement(gpu.values, cpu.values, width);
  return {
    textsPerSecond: gpu.rate,
    overCpu: gpu.rate / cpu.rate,
    ...(peer && {
      overTorchDefault: gpu.rate / peerRates[0][1],
      overTorchTuned: gpu.rate / Math.max(...peerRates.map(([, rate]) => rate)),
    }),
    leastCosineWithFp32: agreement(gpu.values, exact.values, width).least,
    meanCosineWithInt8: withInt8.mean,
    leastCosineWithInt8: withInt8.least,
    independentOfBatch: independent,
  };
}

/** The same model's predictions through GraphQL, from a server on the GPU and from servers on the CPU. */
export async function compareLevels(
  setup: Setup,
  model: DifficultyModel,
  count: number,
): Promise<Record<string, number>> {
  const drafts = questionSets().drafts.slice(0, count);
  const serve = (on: Setup): ReturnType<Predict> => withServer(on, model, (predict) => predict(drafts));
  const onGpu = await serve(setup);
  const figures: Record<string, number> = { questions: drafts.length };
  for (const [name, precision] of [
    ["Fp32", "fp32"],
    ["Int8", undefined],
  ] as const) {
    const onCpu = await serve({ ...setup, device: "cpu", precision });
    figures[`sameLevelAs${name}`] = onCpu.filter(({ level }, at) => level === onGpu[at].level).length;
    figures[`largestLogitGapTo${name}`] = Math.max(...onCpu.map(({ logit }, at) => Math.abs(logit - onGpu[at].logit)));
  }
  return figures;
}

async function sentenceTransformers(
  warmUp: string[],
  texts: string[],
  rounds: number,
): Promise<{ gpu: string; rates: Record<string, number>; sample: number[] } | null> {
  const settings = inferenceSettings(process.env);
  const encoder = settings.encoder ?? DEFAULT_ENCODER;
  const { name, revision } = await openCheckpoint(
    { ...settings, encoder, hub: hubSettings(process.env) },
    () => undefined,
  );
  const model = existsSync(encoder) ? { name: encoder } : { name, revision };
  const { status, stdout, stderr, error } = spawnSync(
    "python3",
    [fileURLToPath(new URL("sentence-transformers.py", import.meta.url))],
    {
      input: JSON.stringify({ ...model, warmUp, texts, rounds, sample: SAMPLE }),
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    },
  );
  if (status === 0) return JSON.parse(stdout.trim().split("\n").at(-1)!);
  console.error(`sentence-transformers was left out: ${stderr?.trim().split("\n").at(-1) || error?.message}`);
  return null;
}
