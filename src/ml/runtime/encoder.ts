import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { cached } from "../../domain/collections.js";
import { UserError } from "../../domain/errors.js";
import { cosine } from "../text/vectors.js";
import { openCheckpoint, type Checkpoint } from "./checkpoint.js";
import { compiledFolder, compileGraph, GRAPH_VERSION } from "./compile.js";
import { deviceMissing, planFor, usableDevices, type Plan } from "./devices.js";
import { Engine } from "./engine.js";
import { writeAtomically } from "./files.js";
import { WEIGHTS_FILE } from "./hub.js";
import type { Embeddings, EncoderIdentity } from "./inference.js";
import { fasterKernels } from "./kernel-race.js";
import type { PackedReadings } from "./reading.js";
import {
  type Device,
  type HubSettings,
  type InferenceSettings,
  type Kernels,
  type Precision,
  type Priority,
  type Shelf,
  SHELVES,
} from "./settings.js";
import { messageOf } from "./thread.js";
import { TextTokenizer } from "./tokenizer.js";
import { VectorCache } from "./vector-cache.js";
import { suitsKernels } from "./wasm/image.js";

export type EncoderSettings = Omit<InferenceSettings, "onProgress"> & { encoder: string; hub: HubSettings };
export type Report = (message: string, fraction: number | null, device?: Device) => void;

const READINGS = "question-readings";
/** Enough for about 50,000 questions. */
const READINGS_BYTES = 2 * 2 ** 30;

const TRIAL_TEXTS = [
  "Which of these best explains why the seasons change?",
  "Warum schwimmt Eis auf Wasser?",
  "下列哪一项是栈的特点？",
  "3.5 kg",
];
/** The least cosine with full precision on the CPU that passes a trial run. */
const TRIAL_AGREEMENT: Record<Precision, number> = { fp32: 0.999, fp16: 0.999, int8: 0.995 };

function describe({ device, precision, wasm }: Plan): string {
  return `${device} in ${precision}${wasm ? ", on WebAssembly kernels" : ""}`;
}

/** A sentence encoder on the best device and precision that work, moving to the next when one fails. */
export class Encoder {
  private checkpoint!: Checkpoint;
  private tokenizer!: TextTokenizer;
  /** Those not yet tried, best first. */
  private plans: Plan[] = [];
  private active!: Promise<Engine>;
  private readonly engines = new Set<Engine>();
  /** By depth: the lower layers alone, under the active engine's plan. */
  private readonly readers = new Map<number, Promise<Engine>>();
  private stopped = false;

  constructor(
    private readonly settings: EncoderSettings,
    private readonly report: Report,
  ) {}

  async start(): Promise<void> {
    const { device, precision, kernels } = this.settings;
    const devices = usableDevices(device);
    // A device that was asked for is checked before any download; `auto` looks around while the model loads.
    if (device !== "auto") await devices;
    this.checkpoint = await openCheckpoint(this.settings, this.report);
    // Lets a request to stop be heard before the slow part.
    await setImmediate();
    this.tokenizer = new TextTokenizer(this.checkpoint);
    const wasm = kernels !== "onnx" && suitsKernels(this.checkpoint);
    const plansOn = (device: Device): Plan[] => {
      const reduced: Precision[] = this.checkpoint.bert ? [device === "cpu" ? "int8" : "fp16"] : [];
      return [...reduced, "fp32" as const]
        .filter((each) => !precision || each === precision)
        .map((each) => planFor(device, each, this.settings))
        .flatMap((plan) => (wasm && plan.precision === "int8" ? [{ ...plan, wasm }, plan] : [plan]));
    };
    this.plans = (await devices).flatMap(plansOn);
    try {
      await (this.active = this.nextEngine(""));
    } catch (error) {
      throw device === "cuda" || device === "webgpu" ? deviceMissing(device, messageOf(error)) : error;
    }
    if (device === "cuda" || device === "webgpu") this.plans.push(...plansOn("cpu"));
  }

  embed(texts: string[], priority: Priority, shelf: Shelf = "personal"): Promise<Embeddings> {
    return this.onActive(async (engine, encoder) => {
      const { values } = await engine.embed(texts, priority, shelf);
      return { encoder, width: engine.width, values };
    });
  }

  /** Questions' texts, as the frozen layers leave them. */
  async read(texts: string[], priority: Priority, topLayers: number): Promise<PackedReadings> {
    const { bert, name, folder } = this.checkpoint;
    const most = bert ? bert.layers - 1 : 0;
    if (topLayers > most) {
      throw new UserError("TOO_MANY_LAYERS", `At most ${most} of the layers of ${name} can be trained.`, "topLayers");
    }
    // With nothing on top, the middle layer says more about difficulty than the last, at half the cost.
    const depth = !bert ? 1 : topLayers > 0 ? bert.layers - topLayers : Math.ceil(bert.layers / 2);
    const top = bert && topLayers > 0 ? { ...bert, first: depth, weights: join(folder, WEIGHTS_FILE) } : null;
    return this.onActive(async ({ plan }, encoder) => {
      const reader = await cached(this.readers, depth, () => this.startReader(plan, depth));
      return { encoder, width: reader.width, top, ...(await reader.embed(texts, priority, "questions")) };
    });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all([...this.engines].map((engine) => engine.close()));
  }

  private async onActive<Result>(job: (engine: Engine, encoder: EncoderIdentity) => Promise<Result>): Promise<Result> {
    for (;;) {
      const active = this.active;
      const engine = await active;
      try {
        const { name, revision } = this.checkpoint;
        return await job(engine, { name, revision, precision: engine.plan.precision });
      } catch (error) {
        // The whole job runs again, so that its rows never mix two precisions.
        if (this.active === active) this.active = this.replace(engine, error);
      }
    }
  }

  private replace(failed: Engine, error: unknown): Promise<Engine> {
    const { device } = failed.plan;
    for (const engine of this.engines) void engine.close();
    this.readers.clear();
    if (device !== "cpu") this.plans = this.plans.filter((plan) => plan.device !== device);
    return this.nextEngine(` It moved there when ${device} failed: ${messageOf(error)}`);
  }

  private async nextEngine(note: string): Promise<Engine> {
    let failure: unknown = new Error(`No device is left to run it on.${note}`);
    for (let plan = this.plans.shift(); plan && !this.stopped; plan = this.plans.shift()) {
      try {
        if (plan.wasm && (await this.kernelsFor(plan)) !== "wasm") continue;
        const engine = await this.passTrial(plan);
        const { name } = this.checkpoint;
        const key = this.cacheKey(plan);
        for (const [shelf, folder] of Object.entries(SHELVES)) {
          engine.caches.set(shelf as Shelf, new VectorCache(join(this.settings.cacheDir, folder), key, engine.width));
        }
        this.report(`The text encoder ${name} runs on ${describe(plan)}.${note}`, null, plan.device);
        return engine;
      } catch (error) {
        failure = error;
        note += ` The trial run on ${describe(plan)} failed: ${messageOf(error)}`;
      }
    }
    throw failure;
  }

  private async kernelsFor(plan: Plan): Promise<Kernels> {
    const start = (kernels: Kernels): Promise<Engine> =>
      this.startEngine({ ...plan, runners: 1, wasm: kernels === "wasm" });
    return this.settings.kernels ?? fasterKernels(compiledFolder(this.checkpoint, this.settings.cacheDir), start);
  }

  private async startReader(plan: Plan, depth: number): Promise<Engine> {
    const reader = await this.startEngine(plan, { ...this.checkpoint, depth });
    const key = `${this.cacheKey(plan)}-lower${depth}`;
    reader.caches.set("questions", new VectorCache(join(this.settings.cacheDir, READINGS), key, null, READINGS_BYTES));
    return reader;
  }

  private cacheKey({ device, precision, padded, batchTokens, wasm }: Plan): string {
    const variant = wasm ? "-wasm" : padded ? `-${batchTokens}` : "";
    return `${this.checkpoint.revision}-${GRAPH_VERSION}-${device}-${precision}${variant}`;
  }

  private async passTrial(plan: Plan): Promise<Engine> {
    const expected = await this.trialReference();
    const engine = await this.startEngine(plan);
    try {
      const { values: actual } = await engine.embed(TRIAL_TEXTS, "interactive");
      const row = (values: Float32Array, at: number): Float32Array =>
        values.subarray(at * engine.width, (at + 1) * engine.width);
      const agreement = Math.min(...TRIAL_TEXTS.map((_, at) => cosine(row(actual, at), row(expected, at))));
      if (agreement >= TRIAL_AGREEMENT[plan.precision]) return engine;
      throw new Error(`its output has a cosine of only ${agreement.toFixed(4)} with full precision.`);
    } catch (error) {
      await engine.close();
      throw error;
    }
  }

  private async trialReference(): Promise<Float32Array> {
    const path = join(compiledFolder(this.checkpoint, this.settings.cacheDir), "trial.json");
    if (!existsSync(path)) {
      const engine = await this.startEngine(planFor("cpu", "fp32", { threads: 1 }));
      const { values } = await engine.embed(TRIAL_TEXTS, "interactive").finally(() => engine.close());
      writeAtomically(path, [Buffer.from(JSON.stringify([...values]))]);
    }
    return Float32Array.from(JSON.parse(readFileSync(path, "utf8")) as number[]);
  }

  private async startEngine(plan: Plan, checkpoint = this.checkpoint): Promise<Engine> {
    if (this.stopped) throw new Error("Inference was shut down.");
    // A reader starts once the encoder is ready, and must not leave its status saying otherwise.
    const report = checkpoint.depth ? (): void => undefined : this.report;
    const graph = compileGraph(checkpoint, plan, this.settings.cacheDir, report);
    const engine = new Engine(plan, checkpoint, this.tokenizer);
    this.engines.add(engine);
    await engine.load(graph);
    return engine;
  }
}
