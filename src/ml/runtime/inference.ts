import { rm } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "../../domain/errors.js";
import type { CoordinatorApi, CoordinatorEvent } from "./coordinator.js";
import type { HeadApi, HeadModel } from "./head-runner.js";
import { type Readings, unpackReadings } from "./reading.js";
import type { Feeds } from "./session.js";
import { hubSettings, type InferenceSettings, type Precision, type Priority, type Shelf, SHELVES } from "./settings.js";
import { messageOf, Thread } from "./thread.js";

export interface InferenceStatus {
  state: "LOADING" | "READY" | "UNAVAILABLE" | "OFF";
  device: string | null;
  encoder: string | null;
  message: string;
}

export interface EncoderIdentity {
  name: string;
  /** The hub's commit, or a hash of a folder's files. */
  revision: string;
  precision: Precision;
}

export interface Embeddings {
  encoder: EncoderIdentity;
  width: number;
  /** A row of unit length for each text. */
  values: Float32Array;
}

/** More texts than this are a bulk job, whatever the caller says. */
const INTERACTIVE_TEXTS = 256;
/** How many texts may wait. A larger job is still taken when it is alone. */
const WAITING_TEXTS: Record<Priority, number> = { interactive: 4096, bulk: 500_000 };

/** Few enough that an interactive request is not kept waiting. */
const HEAD_INPUTS_A_TURN = 16;

/** The process's one way to run a model. All the work happens on other threads. */
export class Inference {
  private current: InferenceStatus;
  private thread: Thread<CoordinatorApi, CoordinatorEvent> | null = null;
  private heads: Thread<HeadApi> | null = null;
  private started: Promise<void> | null = null;
  private readonly waiting: Record<Priority, number> = { interactive: 0, bulk: 0 };

  constructor(private readonly settings: InferenceSettings) {
    const { encoder } = settings;
    this.current =
      encoder === null
        ? { state: "OFF", device: null, encoder, message: "The text encoder is switched off." }
        : { state: "LOADING", device: null, encoder, message: "The text encoder is loading." };
  }

  /** Resolves also when the encoder cannot be had. Rejects only when the device that was asked for is missing. */
  ready(): Promise<void> {
    return (this.started ??= this.start());
  }

  status(): InferenceStatus {
    return { ...this.current };
  }

  /** Null while the encoder is not ready. Refuses with `BUSY` when too many texts are waiting. */
  embed(texts: string[], priority: Priority, shelf: Shelf = "personal"): Promise<Embeddings | null> {
    return this.queue(texts, priority, (lane) => this.thread!.call("embed", texts, lane, shelf));
  }

  /** The same for questions' texts, token by token, from the layers that lie under that many trained ones. */
  async read(texts: string[], priority: Priority, topLayers: number): Promise<Readings | null> {
    const packed = await this.queue(texts, priority, (lane) => this.thread!.call("read", texts, lane, topLayers));
    return packed && unpackReadings(packed);
  }

  /** Compiles and loads the layers that every prediction reads, so that the first one need not wait for that. */
  async prepareReading(): Promise<void> {
    await this.read([], "bulk", 0);
  }

  /** Runs a model that was trained on such readings, once for each input, so that none depends on another. */
  async runHead({ id, onnx }: HeadModel, inputs: Feeds[]): Promise<Float32Array[]> {
    if (this.current.state === "OFF") throw new Error(this.current.message);
    if (!this.heads?.running) this.heads = new Thread(new URL("./head-runner.js", import.meta.url));
    const { heads } = this;
    const outputs: Float32Array[] = [];
    for (let from = 0; from < inputs.length; from += HEAD_INPUTS_A_TURN) {
      const part = inputs.slice(from, from + HEAD_INPUTS_A_TURN);
      outputs.push(...((await heads.call("run", id, part)) ?? (await heads.call("run", id, part, onnx))!));
    }
    return outputs;
  }

  /** Tells whoever follows the runtime's progress of a fault that was worked around. */
  warn(message: string): void {
    this.settings.onProgress?.(message, null);
  }

  private async queue<Result>(
    texts: string[],
    priority: Priority,
    call: (lane: Priority) => Promise<Result>,
  ): Promise<Result | null> {
    if (this.current.state !== "READY") return null;
    const lane = texts.length > INTERACTIVE_TEXTS ? "bulk" : priority;
    if (this.waiting[lane] > 0 && this.waiting[lane] + texts.length > WAITING_TEXTS[lane]) {
      throw new UserError("BUSY", "Too many texts are waiting to be encoded. Try again in a moment.");
    }
    this.waiting[lane] += texts.length;
    try {
      return await call(lane);
    } catch (error) {
      if (error instanceof UserError && error.code === "TOO_MANY_LAYERS") throw error;
      this.giveUp(error);
      return null;
    } finally {
      this.waiting[lane] -= texts.length;
    }
  }

  /** Deletes the cached vectors of everything but questions, for every model and process that uses this cache folder. */
  async forgetPersonalTexts(): Promise<void> {
    await rm(join(this.settings.cacheDir, SHELVES.personal), { recursive: true, force: true, maxRetries: 3 });
  }

  async close(): Promise<void> {
    this.current = { ...this.current, state: "OFF", device: null, message: "The text encoder has been shut down." };
    // The runners must have left the runtime before their parent thread ends.
    await this.thread?.call("stop").catch(() => undefined);
    await this.thread?.close();
    await this.heads?.call("release").catch(() => undefined);
    await this.heads?.close();
  }

  private async start(): Promise<void> {
    const { onProgress, encoder, hub = hubSettings(process.env), ...settings } = this.settings;
    if (encoder === null || this.current.state === "OFF") return;
    // The runtime reads the real environment, which only the main thread can change.
    process.env.ORT_DISABLE_TELEMETRY = "1";
    this.thread = new Thread(new URL("./coordinator.js", import.meta.url), ({ message, fraction, device }) => {
      if (this.current.state === "OFF") return;
      this.current = { ...this.current, message, ...(device && { state: "READY", device }) };
      onProgress?.(message, fraction);
    });
    try {
      await this.thread.call("start", { ...settings, encoder, hub });
    } catch (error) {
      this.giveUp(error);
      if (error instanceof UserError && error.code === "DEVICE_MISSING") throw error;
    }
  }

  private giveUp(error: unknown): void {
    if (this.current.state === "OFF" || this.current.state === "UNAVAILABLE") return;
    const message = `The text encoder is not available, so predictions use words and tags alone. ${messageOf(error)}`;
    this.current = { ...this.current, state: "UNAVAILABLE", device: null, message };
    if (!(error instanceof UserError && error.code === "DEVICE_MISSING")) this.warn(message);
  }
}
