// npm run bench -- inference [--json] [--texts 500] [--rounds 3]
// npm run bench -- inference --gpu cuda|webgpu
import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { compareOnCpu } from "./cpu.js";
import { compareOnGpu } from "./gpu.js";
import { answers, shuffled, stems } from "./texts.js";

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      json: { type: "boolean" },
      gpu: { type: "string" },
      texts: { type: "string" },
      rounds: { type: "string", default: "3" },
    },
  });
  console.log(
    `${cpus()[0].model}, ${cpus().length} cores, load ${loadavg()[0].toFixed(1)}, Node.js ${process.version}`,
  );
  const rounds = Number(values.rounds);
  let results;
  if (values.gpu === "cuda" || values.gpu === "webgpu") {
    const pool = shuffled([
      ...stems(),
      ...answers("scientsbank", "beetle", "saf-en", "saf-de", "digiklausur", "ads-zh"),
    ]);
    results = await compareOnGpu(values.gpu, pool.slice(0, Number(values.texts ?? Infinity)), rounds);
  } else {
    results = await compareOnCpu(Number(values.texts ?? 500), rounds);
  }
  if (values.json) console.log(JSON.stringify(results));
  else console.table(results);
}
