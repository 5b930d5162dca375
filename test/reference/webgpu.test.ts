import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { usableDevices } from "../../src/ml/runtime/devices.js";
import { Inference } from "../../src/ml/runtime/inference.js";
import { cosine } from "../../src/ml/text/vectors.js";
import { plainBert } from "../ml/runtime/plain-bert.js";
import { TINY, writeTinyEncoder } from "../support/tiny-encoder.js";

// A software Vulkan driver will do, such as the SwiftShader that comes with Chromium.
const hasAdapter = await usableDevices("webgpu").then(Boolean, () => false);

it.skipIf(!hasAdapter)("computes BERT on WebGPU, whatever shares the batch", async () => {
  const root = mkdtempSync(join(tmpdir(), "itemwise-webgpu-"));
  const tensors = writeTinyEncoder(join(root, "tiny"));
  const texts = ["why does ice float", "cells", "a", "this text is far longer than the model can read"];
  const encode = async (cacheDir: string, list: string[]): Promise<Float32Array> => {
    const inference = new Inference({ device: "webgpu", cacheDir: join(root, cacheDir), encoder: join(root, "tiny") });
    await inference.ready();
    const { values } = (await inference.embed(list, "bulk"))!;
    expect(inference.status()).toMatchObject({ state: "READY", device: "webgpu" });
    await inference.close();
    return values;
  };
  onTestFinished(() => rmSync(root, { recursive: true }));

  const together = await encode("first", texts);
  const row = (at: number): Float32Array => together.slice(at * TINY.width, (at + 1) * TINY.width);
  texts.forEach((text, at) => expect(cosine(row(at), plainBert(tensors, text))).toBeGreaterThan(0.9999));
  expect(await encode("second", [texts[2]])).toEqual(row(2));
});
