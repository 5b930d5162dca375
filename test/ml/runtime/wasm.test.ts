import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { BatchQueue } from "../../../src/ml/runtime/batch-queue.js";
import { Encoder, type EncoderSettings } from "../../../src/ml/runtime/encoder.js";
import { Engine } from "../../../src/ml/runtime/engine.js";
import { fasterKernels } from "../../../src/ml/runtime/kernel-race.js";
import { unpackReadings } from "../../../src/ml/runtime/reading.js";
import type { Kernels } from "../../../src/ml/runtime/settings.js";
import { reserve, startKernels } from "../../../src/ml/runtime/wasm/kernels.js";
import { PAIR_BLOCK_BYTES, packWeights, SIGNS } from "../../../src/ml/runtime/wasm/product.js";
import { cosine, dot } from "../../../src/ml/text/vectors.js";
import { writeTinyEncoder } from "../../support/tiny-encoder.js";
import { plainBert, plainStates } from "./plain-bert.js";

const WIDTH = 128;
const root = mkdtempSync(join(tmpdir(), "itemwise-wasm-"));
afterAll(() => rmSync(root, { recursive: true }));
afterEach(() => void vi.restoreAllMocks());

describe.runIf(process.arch === "x64")("the WebAssembly kernels", () => {
  const kernels = startKernels({ width: WIDTH, heads: 2, epsilon: 1e-12 });
  const memory = reserve(kernels, 2 ** 18);

  it("multiply to within rounding, even where an input is parallel to the weights and its sums are largest", () => {
    const [inputs, blocks] = [384, 3];
    const shapes = [
      (at: number) => Math.sin(at * at * 0.37),
      (at: number) => -Math.sin(at * at * 0.37),
      () => 5,
      (at: number) => (at === 7 ? 1000 : 0),
      (at: number) => (at === 200 ? 40 : Math.cos(at ** 1.5)),
      (at: number) => SIGNS[at % 128],
      (at: number) => Math.max(0, Math.sin(at ** 1.7)) ** 6 / 10,
      () => 0,
    ];
    const rows = shapes.map((shape) => Float32Array.from({ length: inputs }, (_, at) => shape(at)));
    const [signs, unit, bias, scratch, values, weights, bytes, output] = [0, 1, 2, 3, 4, 20, 30, 40].map(
      (k) => k << 10,
    );
    const place = (): void => rows.forEach((row, at) => memory.set(row, values / 4 + at * inputs));
    memory.set(SIGNS, signs / 4);
    place();
    kernels.rotate(values, rows.length * blocks, signs);
    const packed = packWeights(memory.slice(values / 4, values / 4 + rows.length * inputs), inputs);
    new Int8Array(memory.buffer).set(packed.bytes, weights);
    memory[unit / 4] = packed.unit;
    place();
    for (const token of rows.keys()) {
      const pair = bytes + (token >> 1) * blocks * PAIR_BLOCK_BYTES;
      kernels.quantize(values + 4 * token * inputs, blocks, signs, scratch, pair, token & 1, unit);
    }
    kernels.product(bytes, rows.length / 2, blocks, weights, bias, 1, output);
    for (const [token, x] of rows.entries()) {
      for (const [column, w] of rows.entries()) {
        const error = Math.abs(memory[output / 4 + 8 * token + column] - dot(x, w));
        expect(error, `${token} by ${column}`).toBeLessThan(0.02 * Math.sqrt(dot(x, x) * dot(w, w)) + 1e-6);
      }
    }
  });

  it("give GELU as the normal distribution's table does, and pass on what is no number", () => {
    memory.set([-30, -2, -1, 0, 0.5, 3, 30, NaN]);
    kernels.gelu(0, 1);
    const expected = [0, -2 * 0.02275, -0.15866, 0, 0.5 * 0.69146, 3 * 0.99865, 30];
    expect([...memory.subarray(0, 8)]).toEqual([...expected.map((value) => expect.closeTo(value, 3)), NaN]);
  });
});

describe.runIf(process.arch === "x64")("an encoder that those kernels suit", () => {
  const tensors = writeTinyEncoder(join(root, "wide"), 1, WIDTH);
  const TEXTS = ["why does ice float", "cells", "a", "x y", "this text is far longer than the model can read"];
  async function start(cache: string, kernels?: EncoderSettings["kernels"]) {
    const hub = { endpoint: "", offline: true, token: null };
    const settings = { threads: 1, cacheDir: join(root, cache), encoder: join(root, "wide"), hub, kernels };
    let message = "";
    const encoder = new Encoder({ ...settings, device: "cpu" }, (said) => (message = said));
    onTestFinished(() => encoder.stop());
    await encoder.start();
    return { encoder, message };
  }

  it("is BERT, token by token too, whatever shares the batch", async () => {
    const { encoder, message } = await start("narrow", "wasm");
    expect(message).toMatch(/in int8, on WebAssembly kernels.$/);
    const { values } = await encoder.embed(TEXTS, "bulk", "personal");
    for (const [at, text] of TEXTS.entries()) {
      const together = values.slice(at * WIDTH, (at + 1) * WIDTH);
      expect(cosine(together, plainBert(tensors, text))).toBeGreaterThan(0.999);
      // The other shelf has not cached it.
      expect((await encoder.embed([text], "interactive", "questions")).values).toEqual(together);
    }
    unpackReadings(await encoder.read(TEXTS, "bulk", 1)).texts.forEach(({ levels, scales }, text) => {
      const states = Float32Array.from(levels, (level, at) => level * scales[Math.floor(at / WIDTH)]);
      expect(cosine(states, Float32Array.from(plainStates(tensors, TEXTS[text], 1).flat()))).toBeGreaterThan(0.999);
    });
  });

  it("moves to ONNX Runtime's kernels when ours fail mid-job, and takes nothing from their cache", async () => {
    const { encoder } = await start("failing", "wasm");
    const ours = await encoder.embed(TEXTS, "bulk");
    vi.spyOn(Engine.prototype, "embed").mockRejectedValueOnce(new Error("memory access out of bounds"));
    const moved = await encoder.embed(TEXTS, "bulk");
    expect(moved.values).not.toEqual(ours.values);
    expect(moved).toEqual(await (await start("failing", "onnx")).encoder.embed(TEXTS, "bulk", "questions"));
  });

  it("takes the faster kernels, and keeps to them", async () => {
    const { embed } = Engine.prototype;
    let slowed = "";
    vi.spyOn(Engine.prototype, "embed").mockImplementation(async function (this: Engine, ...args) {
      if (slowed === (this.plan.wasm ? "wasm" : "onnx")) await sleep(150);
      return embed.apply(this, args);
    });
    slowed = "onnx";
    expect((await start("narrow")).message).toMatch(/WebAssembly kernels.$/);
    slowed = "wasm";
    expect((await start("narrow")).message).toMatch(/WebAssembly kernels.$/);
    expect((await start("broad")).message).toMatch(/in int8.$/);
  });
});

it("gives two first starts the same kernels, though their timings disagree", async () => {
  const timing = (slowed: Kernels, ms: number) => async (kernels: Kernels) =>
    ({ embed: async () => kernels === slowed && sleep(ms), close: async () => undefined }) as unknown as Engine;
  const folder = join(root, "together");
  const [first, second] = await Promise.all([
    fasterKernels(folder, timing("onnx", 5)),
    fasterKernels(folder, timing("wasm", 20)),
  ]);
  expect(second).toBe(first);
  expect(await fasterKernels(folder, timing(first, 5))).toBe(first);
});

it("packs texts of any lengths up to the budget, and shares a few among the idle runners", () => {
  const queue = new BatchQueue({ padded: false, wasm: true }, 128);
  const add = (...lengths: number[]) => lengths.forEach((length) => queue.add({ ids: new Array(length) }, "bulk"));
  const take = (idle: number) => queue.take(64, idle)?.items.map(({ ids }) => ids.length);
  add(30, 5, 20, 10, 100);
  expect([take(1), take(1), take(1), take(1)]).toEqual([[30, 5, 20], [10], [100], undefined]);
  add(24, 6, 6, 6, 6);
  expect([take(2), take(1)]).toEqual([[24], [6, 6, 6, 6]]);
});
