import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { UserError } from "../../domain/errors.js";

const runtime = dirname(createRequire(import.meta.url).resolve("onnxruntime-node/package.json"));
const libraries = join(runtime, "bin/napi-v6/linux/x64");
const supported = process.platform === "linux" && process.arch === "x64";

/** An empty file is the stand-in that our install script leaves. */
export function hasCudaProvider(): boolean {
  const size = (name: string): number | undefined =>
    statSync(join(libraries, `libonnxruntime_providers_${name}.so`), { throwIfNoEntry: false })?.size;
  return supported && Boolean(size("cuda") && size("shared"));
}

/** Runs ONNX Runtime's own installer, which fetches the provider for its version from NuGet. */
export async function installCudaProvider(): Promise<void> {
  if (!supported) {
    throw new UserError("DEVICE_MISSING", "The CUDA provider is for Linux on x64. Here, a GPU is used through WebGPU.");
  }
  if (hasCudaProvider()) return;
  const env = { ...process.env, ONNXRUNTIME_NODE_INSTALL: "1" };
  await once(spawn(process.execPath, [join(runtime, "script/install.js")], { env, stdio: ["ignore", 2, 2] }), "exit");
  if (hasCudaProvider()) return;
  throw new UserError(
    "DEVICE_MISSING",
    "The CUDA provider could not be fetched from NuGet. Take libonnxruntime_providers_cuda.so and " +
      `libonnxruntime_providers_shared.so from the onnxruntime-gpu wheel of the same version, and put them in ${libraries}.`,
  );
}
