// npm run bench -- inference [--json] [--only runtime|graphql] [--texts 500] [--rounds 3] [--drafts 5000]
// npm run bench -- inference --gpu cuda|webgpu [the same options]
import { availableParallelism, cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { DEFAULT_ENCODER, inferenceSettings } from "../../src/ml/runtime/settings.js";
import { compareOnCpu, SHARED_ENCODER } from "./cpu.js";
import type { Setup } from "./graphql.js";
import { answers, shuffled, stems } from "./texts.js";

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      json: { type: "boolean" },
      gpu: { type: "string" },
      only: { type: "string" },
      texts: { type: "string" },
      rounds: { type: "string", default: "3" },
      drafts: { type: "string", default: "5000" },
    },
  });
  const { gpu, only } = values;
  if (gpu !== undefined && gpu !== "cuda" && gpu !== "webgpu") throw new Error("--gpu is cuda or webgpu.");
  // As the command does, and before graphql is loaded.
  process.env.NODE_ENV ??= "production";
  const { measureGraphql, trainModel } = await import("./graphql.js");
  const { compareLevels, compareOnGpu } = await import("./gpu.js");
  console.log(
    `${cpus()[0].model}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}, Node.js ${process.version}`,
  );

  const results = {};
  const report = (figures: object): void => {
    console.table(
      Object.fromEntries(
        Object.entries(figures).map(([name, value]) => [
          name,
          typeof value === "number" ? +value.toPrecision(5) : value,
        ]),
      ),
    );
    Object.assign(results, figures);
  };
  const rounds = Number(values.rounds);
  if (only !== "graphql" && gpu) {
    const pool = shuffled([
      ...stems(),
      ...answers("scientsbank", "beetle", "saf-en", "saf-de", "digiklausur", "ads-zh"),
    ]);
    report(await compareOnGpu(gpu, pool.slice(0, Number(values.texts ?? Infinity)), rounds));
  } else if (only !== "graphql") {
    report(await compareOnCpu(Number(values.texts ?? 500), rounds));
  }
  if (only !== "runtime") {
    const setup: Setup = gpu
      ? { device: gpu, encoder: inferenceSettings(process.env).encoder ?? DEFAULT_ENCODER }
      : { device: "cpu", encoder: process.env.ITEMWISE_ENCODER ?? SHARED_ENCODER, threads: 2 };
    const model = await trainModel(setup);
    report(await measureGraphql(setup, model, Number(values.drafts)));
    if (gpu) report(await compareLevels(setup, model, Number(values.drafts)));
  }
  if (values.json) console.log(JSON.stringify(results));
}
