// Runs before onnxruntime-node's install script, which on Linux downloads a 280 MB CUDA provider from NuGet and fails the
// whole install where only a registry can be reached. That script skips files that exist, so this leaves empty ones.
// `itemwise models --cuda` replaces them. Where install scripts are blocked, neither runs, and nothing is needed.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

try {
  const folder = join(
    dirname(createRequire(import.meta.url).resolve("onnxruntime-node/package.json")),
    "bin/napi-v6/linux/x64",
  );
  for (const name of ["cuda", "shared", "tensorrt"]) {
    writeFileSync(join(folder, `libonnxruntime_providers_${name}.so`), "", { flag: "a" });
  }
} catch {
  // In a clone this may run before the dependencies are there, and `allowScripts` does the job.
}
