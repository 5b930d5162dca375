import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { UserError } from "../../domain/errors.js";

export const DEVICE_SETTINGS = ["auto", "cuda", "webgpu", "cpu"] as const;
export type DeviceSetting = (typeof DEVICE_SETTINGS)[number];
export type Device = Exclude<DeviceSetting, "auto">;
export type Precision = "fp32" | "fp16" | "int8";
/** What computes int8 on a CPU: ONNX Runtime, or our own kernels in WebAssembly. */
export type Kernels = "onnx" | "wasm";
export type Priority = "interactive" | "bulk";

/** The cache folders. Any text may be a student's unless its caller says otherwise, and an erasure empties that one. */
export const SHELVES = { personal: "vectors", questions: "question-vectors" } as const;
export type Shelf = keyof typeof SHELVES;

export const DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

export interface HubSettings {
  endpoint: string;
  offline: boolean;
  token: string | null;
}

export interface InferenceSettings {
  device: DeviceSetting;
  cacheDir: string;
  /** A hub name, with `@revision` if wanted, or a folder. Null switches the encoder off. */
  encoder: string | null;
  /** The same, for the model with which grading tests entailment. */
  entailment?: string | null;
  /** By default, what the environment says. */
  hub?: HubSettings;
  /** How many instances of the model run side by side. By default, what suits the device. */
  threads?: number;
  /** By default, the fastest that passes the trial run. */
  precision?: Precision;
  /** By default, the faster on this processor. A model that ours do not suit takes ONNX Runtime's. */
  kernels?: Kernels;
  /** For benchmarks. By default, what suits the device. */
  batchTokens?: number;
  onProgress?: (message: string, fraction: number | null) => void;
}

type Environment = Record<string, string | undefined>;

export function inferenceSettings(env: Environment): InferenceSettings {
  const device = DEVICE_SETTINGS.find((name) => name === (env.ITEMWISE_DEVICE?.toLowerCase() || "auto"));
  if (!device) throw invalid("ITEMWISE_DEVICE", env, "auto, cuda, webgpu or cpu");
  if (!/^([1-9]\d{0,2})?$/.test(env.ITEMWISE_THREADS ?? "")) {
    throw invalid("ITEMWISE_THREADS", env, "a whole number from 1 to 999");
  }
  if (!/^(auto|fp32|)$/.test(env.ITEMWISE_PRECISION ?? "")) throw invalid("ITEMWISE_PRECISION", env, "auto or fp32");
  const kernels = (["onnx", "wasm"] as const).find((name) => name === env.ITEMWISE_KERNELS);
  if (!kernels && (env.ITEMWISE_KERNELS || "auto") !== "auto")
    throw invalid("ITEMWISE_KERNELS", env, "auto, onnx or wasm");
  return {
    device,
    kernels,
    precision: env.ITEMWISE_PRECISION === "fp32" ? "fp32" : undefined,
    cacheDir: resolve(env.ITEMWISE_CACHE_DIR || join(userCacheDir(env), "itemwise")),
    encoder: env.ITEMWISE_ENCODER?.toLowerCase() === "none" ? null : env.ITEMWISE_ENCODER || DEFAULT_ENCODER,
    entailment: env.ITEMWISE_ENTAILMENT?.toLowerCase() === "none" ? null : env.ITEMWISE_ENTAILMENT || undefined,
    hub: hubSettings(env),
    threads: env.ITEMWISE_THREADS ? Number(env.ITEMWISE_THREADS) : undefined,
  };
}

export function hubSettings(env: Environment): HubSettings {
  return {
    endpoint: (env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, ""),
    offline: /^(1|on|yes|true)$/i.test(env.HF_HUB_OFFLINE ?? ""),
    token: env.HF_TOKEN || null,
  };
}

function userCacheDir(env: Environment): string {
  if (process.platform === "win32") return env.LOCALAPPDATA || join(homedir(), "AppData", "Local");
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches");
  return env.XDG_CACHE_HOME || join(homedir(), ".cache");
}

function invalid(name: string, env: Environment, expected: string): UserError {
  return new UserError("INVALID_SETTING", `${name} is ${JSON.stringify(env[name])}. Set it to ${expected}.`, name);
}
