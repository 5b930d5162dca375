import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { questionContent } from "../../../src/domain/question.js";
import { encodeQuestions } from "../../../src/ml/difficulty/index.js";
import { hasCudaProvider } from "../../../src/ml/runtime/cuda-provider.js";
import { Inference } from "../../../src/ml/runtime/inference.js";
import { DEFAULT_ENCODER, inferenceSettings, type InferenceSettings } from "../../../src/ml/runtime/settings.js";
import { TINY, writeTinyEncoder } from "../../support/tiny-encoder.js";
import { plainStates } from "./plain-bert.js";

const root = mkdtempSync(join(tmpdir(), "itemwise-inference-"));
const tensors = writeTinyEncoder(join(root, "tiny"));
afterAll(() => rmSync(root, { recursive: true }));

function create(changes: Partial<InferenceSettings> = {}): Inference {
  const hub = { endpoint: "", offline: true, token: null };
  const inference = new Inference({
    device: "cpu",
    threads: 1,
    cacheDir: root,
    encoder: join(root, "tiny"),
    hub,
    ...changes,
  });
  onTestFinished(() => inference.close());
  return inference;
}

describe("Inference", () => {
  it("gives nothing until it is ready, then says what runs where", async () => {
    const inference = create({ device: "auto" });
    const options = ["b", "c", "d"].map((text) => ({ text, html: null, correct: text === "b", credit: 0 }));
    const questions = [options, options.toReversed(), []].map((options) => questionContent({ text: "which", options }));
    expect(inference.status().state).toBe("LOADING");
    expect(await encodeQuestions(inference, questions, "interactive")).toBeNull();

    await inference.ready();
    expect(inference.status()).toMatchObject({
      state: "READY",
      message: expect.stringContaining(inference.status().device!),
    });
    const { values, width } = (await encodeQuestions(inference, questions, "interactive"))!;
    expect(values.slice(0, width)).toEqual(values.slice(width, 2 * width));
    expect(values.slice(2 * width, 2 * width + TINY.width)).toEqual(values.slice(0, TINY.width));
    expect(values.every(Number.isFinite)).toBe(true);
    expect((await encodeQuestions(inference, [], "bulk"))!.values).toHaveLength(0);
    expect(process.env.ORT_DISABLE_TELEMETRY).toBe("1");
  });

  it("reads each token's state from under the layers that are to be trained, and keeps it across restarts", async () => {
    const settings = { precision: "fp32", cacheDir: join(root, "readings") } as const;
    const inference = create(settings);
    await inference.ready();
    const texts = ["why do cells divide", "b"];
    const readings = (await inference.read(texts, "bulk", 1))!;
    expect(readings.top).toMatchObject({ first: 1, layers: 2 });
    readings.texts.forEach(({ levels, scales }, text) => {
      const states = Array.from(levels, (level, at) => level * scales[Math.floor(at / TINY.width)]);
      const expected = plainStates(tensors, texts[text], 1).flat();
      expect(states).toEqual(expected.map((value) => expect.closeTo(value, 1.4)));
    });
    await expect(inference.read(texts, "bulk", 2)).rejects.toMatchObject({ code: "TOO_MANY_LAYERS" });

    const restarted = create(settings);
    await restarted.ready();
    expect((await restarted.read(texts, "bulk", 1))!.texts).toEqual(readings.texts);
    expect(readdirSync(join(settings.cacheDir, "question-readings"))).toHaveLength(1);
  });

  it("refuses work beyond its queue's bound, and keeps room for interactive requests", async () => {
    const inference = create();
    await inference.ready();
    const job = inference.embed(new Array<string>(1000).fill("a"), "bulk");
    await expect(inference.embed(new Array<string>(500_000).fill("b"), "bulk")).rejects.toMatchObject({ code: "BUSY" });
    expect((await inference.embed(["c"], "interactive"))!.values).toHaveLength(TINY.width);
    expect((await job)!.values).toHaveLength(1000 * TINY.width);
  });

  it("forgets students' texts when asked, keeps questions, and goes on caching", async () => {
    const cacheDir = join(root, "erasure");
    const bytesIn = (folder: string): number =>
      readdirSync(join(cacheDir, folder)).reduce((sum, name) => sum + statSync(join(cacheDir, folder, name)).size, 0);
    const inference = create({ cacheDir });
    await inference.ready();
    await inference.embed(["an answer", "another"], "bulk");
    await inference.embed(["why"], "bulk", "questions");
    const record = bytesIn("question-vectors");
    expect(bytesIn("vectors")).toBe(2 * record);

    await inference.forgetPersonalTexts();
    await inference.embed(["another"], "bulk");
    expect([bytesIn("vectors"), bytesIn("question-vectors")]).toEqual([record, record]);
  });

  it("answers null to a job that a shutdown cuts short", async () => {
    const inference = create();
    await inference.ready();
    const job = inference.embed(
      Array.from({ length: 50_000 }, (_, at) => `cut short ${at}`),
      "bulk",
    );
    await inference.close();
    expect(await job).toBeNull();
    expect(inference.status().state).toBe("OFF");
  });

  it("starts without the encoder when it is not cached and the hub is off limits, and says so", async () => {
    const inference = create({ encoder: DEFAULT_ENCODER });
    await inference.ready();
    expect(inference.status()).toMatchObject({
      state: "UNAVAILABLE",
      message: expect.stringMatching(/words and tags alone.*itemwise models/),
    });
  });

  it("names the file when the weights are damaged", async () => {
    const encoder = join(root, "damaged");
    writeTinyEncoder(encoder);
    writeFileSync(join(encoder, "model.safetensors"), "version https://git-lfs.github.com/spec/v1");
    const inference = create({ encoder });
    await inference.ready();
    expect(inference.status()).toMatchObject({
      state: "UNAVAILABLE",
      message: expect.stringContaining("model.safetensors is cut short"),
    });
  });

  it.skipIf(hasCudaProvider())("refuses to start on a device that was asked for and is missing", async () => {
    await expect(create({ device: "cuda" }).ready()).rejects.toMatchObject({
      code: "DEVICE_MISSING",
      message: expect.stringContaining("itemwise models --cuda"),
    });
  });
});

describe("inferenceSettings", () => {
  it("reads the environment", () => {
    expect(inferenceSettings({})).toMatchObject({ device: "auto", encoder: DEFAULT_ENCODER, hub: { offline: false } });
    const env = {
      ITEMWISE_DEVICE: "CUDA",
      ITEMWISE_ENCODER: "none",
      HF_ENDPOINT: "https://hub.example/",
      HF_HUB_OFFLINE: "1",
    };
    expect(inferenceSettings(env)).toMatchObject({
      device: "cuda",
      encoder: null,
      hub: { endpoint: "https://hub.example", offline: true },
    });
  });

  it("names a setting that it cannot use", () => {
    expect(() => inferenceSettings({ ITEMWISE_DEVICE: "gpu" })).toThrow(
      /ITEMWISE_DEVICE is "gpu". Set it to auto, cuda/,
    );
    expect(() => inferenceSettings({ ITEMWISE_THREADS: "0" })).toThrow(/ITEMWISE_THREADS/);
    expect(() => inferenceSettings({ ITEMWISE_KERNELS: "fast" })).toThrow(/ITEMWISE_KERNELS/);
  });
});
