import { execFileSync, fork } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { inferenceSettings, type Kernels } from "../../src/ml/runtime/settings.js";
import { agreement, timeRuntime, withRuntime } from "./runtime.js";
import { answers, stems } from "./texts.js";

/** The same weights under both names. transformers.js needs an ONNX export, and this is its usual encoder. */
export const SHARED_ENCODER = "sentence-transformers/all-MiniLM-L6-v2";
const PEER_ENCODER = "Xenova/all-MiniLM-L6-v2";
const PEER = "@huggingface/transformers@4.3.2";

interface Timing {
  rate: number;
  values: Float32Array;
}

/** Texts a second on two cores: each contender's best round, the rounds taken in turn so that noise hits all alike. */
export async function compareOnCpu(count: number, rounds: number): Promise<Record<string, number>> {
  const pool = [answers("scientsbank", "beetle"), stems()];
  const texts = [...pool[0].slice(0, 0.8 * count), ...pool[1].slice(0, 0.2 * count)];
  const warmUp = pool.flatMap((list) => list.slice(-12));
  const folder = installPeer();
  const peer = (dtype: string, threads: number, batch: number) => (): Promise<Timing> =>
    runPeer({ folder, model: PEER_ENCODER, dtype, threads, batch, warmUp, texts });
  let chosen = "";
  const ours = (threads: number, kernels?: Kernels) => (): Promise<Timing> =>
    withRuntime({ device: "cpu", encoder: SHARED_ENCODER, threads, kernels }, async (inference) => {
      if (!kernels) chosen = inference.status().message;
      await inference.embed(warmUp, "bulk");
      return timeRuntime(inference, texts);
    });

  const contenders = [1, 2].flatMap((threads) => [
    { kind: "default", threads, name: "transformers.js fp32, one text a call", run: peer("fp32", threads, 1) },
    ...[1, 8, 32].map((batch) => ({
      kind: "tuned",
      threads,
      name: `transformers.js int8, sorted, batches of ${batch}`,
      run: peer("q8", threads, batch),
    })),
    { kind: "ours", threads, name: "Itemwise", run: ours(threads) },
    { kind: "onnx", threads, name: "Itemwise, held to ONNX Runtime's kernels", run: ours(threads, "onnx") },
  ]);
  const best: Timing[] = [];
  for (let round = 0; round < rounds; round++) {
    for (const [at, { run }] of contenders.entries()) {
      const timing = await run();
      if (timing.rate > (best[at]?.rate ?? 0)) best[at] = timing;
    }
  }

  console.log(`${SHARED_ENCODER}: ${texts.length} distinct texts, four short answers to each stem; best of ${rounds}`);
  console.log(chosen);
  console.table(
    contenders.map(({ name, threads }, at) => {
      const { mean, least } = agreement(best[at].values, best[0].values, best[0].values.length / texts.length);
      return {
        name,
        threads,
        "texts/s": Math.round(best[at].rate),
        "cosine with fp32": +mean.toFixed(4),
        least: +least.toFixed(4),
      };
    }),
  );
  const rate = (kind: string, threads: number): number =>
    Math.max(...contenders.map((each, at) => (each.kind === kind && each.threads <= threads ? best[at].rate : 0)));
  return {
    overDefault: rate("ours", 2) / rate("default", 2),
    overTuned: rate("ours", 2) / rate("tuned", 2),
    oneThreadOverDefault: rate("ours", 1) / rate("default", 1),
    oneThreadOverTuned: rate("ours", 1) / rate("tuned", 1),
    textsPerSecond: rate("ours", 2),
  };
}

/** Apart from the project's own dependencies. */
function installPeer(): string {
  const folder = join(inferenceSettings(process.env).cacheDir, "peers");
  if (!existsSync(join(folder, "node_modules/@huggingface/transformers"))) {
    console.error(`Installing ${PEER} into ${folder}`);
    execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", PEER], {
      stdio: ["ignore", 2, 2],
    });
  }
  return folder;
}

function runPeer(task: object): Promise<Timing> {
  const env = { ...process.env, ORT_DISABLE_TELEMETRY: "1" };
  const child = fork(new URL("transformers-js.mjs", import.meta.url), { env, execArgv: [], serialization: "advanced" });
  return new Promise((resolve, reject) => {
    let timing: Timing | undefined;
    child.on("message", (message: Timing) => (timing = message));
    child.on("exit", () => (timing ? resolve(timing) : reject(new Error("transformers.js failed."))));
    child.send(task);
  });
}
