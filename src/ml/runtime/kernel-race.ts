import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import type { Engine } from "./engine.js";
import { writeAtomically } from "./files.js";
import type { Kernels } from "./settings.js";

const TEXT =
  "A student heats equal masses of sand and water under the same lamp for ten minutes. The sand grows warmer than " +
  "the water. Which property of the two materials explains this best?";
const ROUNDS = 6;

/**
 * Our kernels win where the processor's vectors are 128 bits wide, and ONNX Runtime's where they are wider. No flag says
 * which, so both are timed. The answer is kept in `folder`, since the two round differently and cache apart.
 */
export async function fasterKernels(folder: string, start: (kernels: Kernels) => Promise<Engine>): Promise<Kernels> {
  const path = join(folder, `kernels-${hash("sha256", cpus()[0]?.model ?? "").slice(0, 16)}`);
  if (!existsSync(path)) {
    const faster = await race(start);
    // A process that started beside this one may have decided meanwhile, and the two must agree.
    if (!existsSync(path)) writeAtomically(path, [Buffer.from(faster)]);
  }
  return readFileSync(path, "utf8") === "wasm" ? "wasm" : "onnx";
}

async function race(start: (kernels: Kernels) => Promise<Engine>): Promise<Kernels> {
  const engines: Engine[] = [];
  const best = [Infinity, Infinity];
  try {
    for (const kernels of ["onnx", "wasm"] as const) engines.push(await start(kernels));
    // In turn, and each one's best, so that a busy machine slows both alike.
    for (let round = 0; round < ROUNDS; round++) {
      for (const [at, engine] of engines.entries()) {
        const began = performance.now();
        await engine.embed([TEXT], "interactive");
        best[at] = Math.min(best[at], performance.now() - began);
      }
    }
  } finally {
    await Promise.all(engines.map((engine) => engine.close()));
  }
  return best[1] < best[0] ? "wasm" : "onnx";
}
