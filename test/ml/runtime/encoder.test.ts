import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, describe, expect, it, vi } from "vitest";
import { openCheckpoint } from "../../../src/ml/runtime/checkpoint.js";
import { compileGraph } from "../../../src/ml/runtime/compile.js";
import { type Plan, usableDevices } from "../../../src/ml/runtime/devices.js";
import { Encoder, type EncoderSettings } from "../../../src/ml/runtime/encoder.js";
import { Engine } from "../../../src/ml/runtime/engine.js";
import { GraphBuilder } from "../../../src/ml/runtime/onnx.js";
import type { Batch } from "../../../src/ml/runtime/runner.js";
import { Thread } from "../../../src/ml/runtime/thread.js";
import { TextTokenizer } from "../../../src/ml/runtime/tokenizer.js";
import { cosine } from "../../../src/ml/text/vectors.js";
import { TINY, TINY_VOCABULARY, writeTinyEncoder } from "../../support/tiny-encoder.js";
import { plainBert } from "./plain-bert.js";

vi.mock("../../../src/ml/runtime/devices.js", { spy: true });

const root = mkdtempSync(join(tmpdir(), "itemwise-encoder-"));
const tensors = writeTinyEncoder(join(root, "tiny"));
const settings: EncoderSettings = {
  device: "cpu",
  threads: 1,
  batchTokens: 48,
  cacheDir: join(root, "cache"),
  encoder: join(root, "tiny"),
  hub: { endpoint: "", offline: true, token: null },
};
const TEXTS = ["why does ice float", "cells", "a", "x y", "this text is far longer than the model can read"];
const numbered = (count: number, word: string): string[] => Array.from({ length: count }, (_, at) => `${word} ${at}`);
const rowOf = (values: Float32Array, at: number): Float32Array => values.slice(at * TINY.width, (at + 1) * TINY.width);
const forgetVectors = (): void => rmSync(join(settings.cacheDir, "vectors"), { recursive: true, force: true });

const cleanUps: (() => Promise<void>)[] = [];
afterEach(async () => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  await Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp()));
  forgetVectors();
});
afterAll(() => rmSync(root, { recursive: true }));

async function start(changes: Partial<EncoderSettings> = {}, messages: string[] = []): Promise<Encoder> {
  const encoder = new Encoder({ ...settings, ...changes }, (message) => messages.push(message));
  cleanUps.push(() => encoder.stop());
  await encoder.start();
  return encoder;
}

/** The batches that reach a runner from now on. `before` sees each one first. */
function watchBatches(before?: (count: number, runner: Thread<never>) => void): Batch[] {
  const batches: Batch[] = [];
  const { call } = Thread.prototype;
  vi.spyOn(Thread.prototype, "call").mockImplementation(function (this: Thread<never>, method, ...args) {
    if (method === "run") batches.push(args[0] as Batch);
    if (method === "run") before?.(batches.length, this);
    return call.call(this, method, ...args);
  });
  return batches;
}
const textCount = (batches: Batch[]): number => batches.reduce((sum, batch) => sum + batch.lengths.length, 0);

describe("the compiled graph", () => {
  it.each([
    ["fp32", false, 0.99999],
    ["fp32", true, 0.99999],
    ["fp16", true, 0.9999],
    ["int8", false, 0.999],
  ] as const)("in %s (padded: %s) is BERT, whatever shares the batch", async (precision, padded, least) => {
    const checkpoint = await openCheckpoint(settings, () => undefined);
    const plan = { device: "cpu", precision, padded, runners: 1, batchTokens: 64 } as const;
    const engine = new Engine(plan, checkpoint, new TextTokenizer(checkpoint));
    cleanUps.push(() => engine.close());
    await engine.load(compileGraph(checkpoint, plan, settings.cacheDir, () => undefined));

    const { values: together } = await engine.embed([...TEXTS, "zzzzz", "9", "q 0", "how do magnets work"], "bulk");
    for (const [at, text] of TEXTS.entries()) {
      expect(cosine(rowOf(together, at), plainBert(tensors, text))).toBeGreaterThan(least);
      expect((await engine.embed([text], "interactive")).values).toEqual(rowOf(together, at));
    }
  });
});

describe("Encoder", () => {
  it("encodes each distinct text once, across requests and restarts", async () => {
    const first = await start();
    const batches = watchBatches();
    const texts = numbered(100, "cell");
    const [once] = await Promise.all([
      first.embed([...texts, ...texts], "bulk"),
      first.embed(texts.slice(50), "interactive"),
    ]);
    expect(textCount(batches)).toBe(100);
    expect(batches.length).toBeLessThan(25);
    expect(batches.every(({ rows, columns }) => rows * columns <= 48)).toBe(true);
    await first.stop();

    const second = await start();
    batches.length = 0;
    expect((await second.embed(texts, "bulk")).values).toEqual(once.values.slice(0, 100 * TINY.width));
    expect(batches).toEqual([]);
  });

  it("keeps two models' vectors apart", async () => {
    writeTinyEncoder(join(root, "other"), 2);
    const first = await (await start()).embed(["cells"], "bulk");
    const second = await (await start({ encoder: join(root, "other") })).embed(["cells"], "bulk");
    expect(second.encoder.revision).not.toBe(first.encoder.revision);
    expect(cosine(first.values, second.values)).toBeLessThan(0.9);
  });

  it("runs an interactive text next, however much bulk work waits", async () => {
    const encoder = await start();
    let interactive: Promise<unknown> | undefined;
    const batches = watchBatches((count) => {
      if (count === 3) interactive = encoder.embed(["a"], "interactive");
    });
    await encoder.embed(numbered(2000, "cell"), "bulk");
    await interactive;
    expect(batches.length).toBeGreaterThan(100);
    // It came as the third was sent, and a runner holds two.
    expect([3, 4]).toContain(batches.findIndex(({ columns }) => columns === 3));
  });

  it("moves on when a runner dies mid-job, and loses no job", async () => {
    const messages: string[] = [];
    const encoder = await start({}, messages);
    watchBatches((count, runner) => count === 5 && void runner.close());
    const jobs = [numbered(200, "cell"), numbered(200, "atom")];
    const results = await Promise.all(jobs.map((texts) => encoder.embed(texts, "bulk")));
    for (const [job, { encoder, values }] of results.entries()) {
      expect(encoder.precision).toBe("fp32");
      for (const at of [0, 199])
        expect(cosine(rowOf(values, at), plainBert(tensors, jobs[job][at]))).toBeGreaterThan(0.99999);
    }
    expect(messages.at(-1)).toMatch(/runs on cpu in fp32. It moved there when cpu failed/);
  });

  it.each(["run", "load"])("leaves a GPU that never answers a %s, and loses no job", async (silentAt) => {
    const gpuRunners = new Set<Thread<never>>();
    let wake = (): void => undefined;
    const driverWakes = new Promise<void>((resolve) => (wake = resolve));
    let hanging = false;
    const { call } = Thread.prototype;
    vi.mocked(usableDevices).mockResolvedValueOnce(["cuda", "cpu"]);
    vi.spyOn(Thread.prototype, "call").mockImplementation(function (this: Thread<never>, method, ...args) {
      // The CPU stands in for the GPU.
      if (method === "load" && (args[1] as Plan).device === "cuda") {
        gpuRunners.add(this);
        args[1] = { ...(args[1] as Plan), device: "cpu" };
      }
      if (!hanging || !gpuRunners.has(this)) return call.call(this, method, ...args);
      if (method === silentAt) setImmediate(() => vi.advanceTimersByTime(120_000));
      return driverWakes.then(() => call.call(this, method, ...args));
    });
    const messages: string[] = [];
    const encoder = await start({ device: "auto" }, messages);
    expect(messages.at(-1)).toMatch(/runs on cuda in fp16.$/);

    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    hanging = true;
    // The first reading loads the lower layers.
    const job = () => (silentAt === "run" ? encoder.embed(TEXTS, "bulk") : encoder.read(TEXTS, "bulk", 0));
    const { values } = await job().finally(wake);
    expect(messages.at(-1)).toMatch(/runs on cpu in int8. It moved there when cuda failed: It gave no answer/);
    expect(values).toEqual((await job()).values);
  });

  it("ends no runner that is still loading, which would abort the process", async () => {
    const events: string[] = [];
    const encoder = new Encoder(settings, () => undefined);
    const { call, close } = Thread.prototype;
    vi.spyOn(Thread.prototype, "call").mockImplementation(function (this: Thread<never>, method, ...args) {
      const reply = call.call(this, method, ...args);
      if (method === "load") void encoder.stop();
      return reply.finally(() => events.push(method as string));
    });
    vi.spyOn(Thread.prototype, "close").mockImplementation(function (this: Thread<never>) {
      events.push("close");
      return close.call(this);
    });
    await expect(encoder.start()).rejects.toThrow("shut down");
    expect(events).toEqual(["load", "release", "close"]);
  });

  it("passes over a precision that fails the trial run", async () => {
    const { embed } = Engine.prototype;
    vi.spyOn(Engine.prototype, "embed").mockImplementation(async function (this: Engine, ...args) {
      const rows = await embed.apply(this, args);
      return this.plan.precision === "int8" ? { ...rows, values: rows.values.map((value) => value + 0.05) } : rows;
    });
    const messages: string[] = [];
    await start({}, messages);
    expect(messages.at(-1)).toMatch(
      /runs on cpu in fp32. The trial run on cpu in int8 failed: its output has a cosine/,
    );
  });

  it("runs another architecture from its own ONNX file, and pools its tokens", async () => {
    const folder = join(root, "foreign");
    writeTinyEncoder(folder);
    writeFileSync(join(folder, "config.json"), JSON.stringify({ model_type: "bag-of-letters" }));
    const graph = new GraphBuilder();
    const size = TINY_VOCABULARY.length;
    const identity = Float32Array.from({ length: size * size }, (_, at) => Number(at % (size + 1) === 0));
    const ids = graph.input("input_ids", "int64", ["texts", "tokens"]);
    const hidden = graph.node("Gather", [graph.constant("float32", [size, size], identity), ids]);
    graph.output("last_hidden_state", hidden, "float32", ["texts", "tokens", size]);
    mkdirSync(join(folder, "onnx"));
    writeFileSync(join(folder, "onnx/model.onnx"), graph.toBytes());

    const { values } = await (await start({ encoder: folder })).embed(["a a"], "interactive");
    // [CLS], [SEP] and twice "a".
    expect([...values.slice(0, 6)]).toEqual([0, 0, 1, 1, 2, 0].map((count) => expect.closeTo(count / Math.sqrt(6))));
  });
});
