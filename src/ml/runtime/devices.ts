import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { UserError } from "../../domain/errors.js";
import { hasCudaProvider } from "./cuda-provider.js";
import type { Device, DeviceSetting, InferenceSettings, Precision } from "./settings.js";

/** How a model is run. */
export interface Plan {
  device: Device;
  precision: Precision;
  runners: number;
  /** The most tokens in a batch. A slow CPU takes fewer. */
  batchTokens: number;
  /**
   * A CPU batches texts of exactly one length. A GPU picks its kernels by shape, so there a text's own length fixes the
   * whole shape of its batch, and padding fills it. Either way, a text's encoding does not depend on the others.
   */
  padded: boolean;
  /** Our own kernels, which take texts of any lengths end to end. */
  wasm?: boolean;
}

/** What `probe.ts` prints: how long a small model took on the device and on one core, or why it did not run. */
export type ProbeResult = { deviceMs: number; cpuMs: number } | { failure: string };

function cpuRunners(): number {
  return Math.min(availableParallelism(), 8);
}

export function planFor(
  device: Device,
  precision: Precision,
  { threads, batchTokens }: Pick<InferenceSettings, "threads" | "batchTokens">,
): Plan {
  const defaults = {
    cpu: { runners: cpuRunners(), batchTokens: 512 },
    cuda: { runners: 2, batchTokens: 8192 },
    webgpu: { runners: 1, batchTokens: 512 },
  }[device];
  return {
    device,
    precision,
    runners: device === "cpu" ? (threads ?? defaults.runners) : Math.min(threads ?? Infinity, defaults.runners),
    batchTokens: batchTokens ?? defaults.batchTokens,
    padded: device !== "cpu",
  };
}

/** Best first. `auto` passes over a GPU that is slower than the CPU, as a software driver is. */
export async function usableDevices(setting: DeviceSetting): Promise<Device[]> {
  if (setting === "cpu") return ["cpu"];
  if (setting !== "auto") {
    const result = await probe(setting);
    if ("failure" in result) throw deviceMissing(setting, result.failure);
    return [setting];
  }
  for (const device of ["cuda", "webgpu"] as const) {
    const result = await probe(device);
    if ("deviceMs" in result && result.deviceMs < result.cpuMs / cpuRunners()) return [device, "cpu"];
  }
  return ["cpu"];
}

export function deviceMissing(device: "cuda" | "webgpu", cause: string): UserError {
  const remedy = {
    cuda: "It needs an NVIDIA GPU, CUDA 13, cuDNN 9 and the provider that `itemwise models --cuda` adds.",
    webgpu: "It needs a GPU with a Vulkan, Direct3D 12 or Metal driver.",
  }[device];
  const message = `ITEMWISE_DEVICE is ${device}, which does not work here (${cause}). ${remedy} Or set ITEMWISE_DEVICE to auto.`;
  return new UserError("DEVICE_MISSING", message, "ITEMWISE_DEVICE");
}

/** In a process of its own, since a broken driver can crash or hang whatever loads it. */
async function probe(device: "cuda" | "webgpu"): Promise<ProbeResult> {
  if (device === "cuda" && !hasCudaProvider()) return { failure: "the CUDA provider is not installed" };
  const script = fileURLToPath(new URL("./probe.js", import.meta.url));
  // Only module loaders are passed on: a flag such as --eval or --watch would change what the child runs.
  const flags = process.execArgv.filter((flag, at, all) => flag.startsWith("--import") || all[at - 1] === "--import");
  try {
    const { stdout } = await promisify(execFile)(process.execPath, [...flags, script, device], { timeout: 60_000 });
    return JSON.parse(stdout.trim().split("\n").at(-1)!) as ProbeResult;
  } catch {
    return { failure: "its driver crashed or hung" };
  }
}
