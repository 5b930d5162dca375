import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { answers, stems } from "../../bench/inference/texts.js";
import { HubModel, SETTINGS_FILES } from "../../src/ml/runtime/hub.js";
import { Inference } from "../../src/ml/runtime/inference.js";
import { DEFAULT_ENCODER, inferenceSettings } from "../../src/ml/runtime/settings.js";
import { TextTokenizer } from "../../src/ml/runtime/tokenizer.js";
import { cosine, dot } from "../../src/ml/text/vectors.js";

const TEXTS = [
  "Why does ice float on water?",
  "Warum schwimmt Eis auf Wasser?",
  "为什么冰会浮在水面上？",
  "Name the capital of Peru.",
  "Solve x² − 4 = 0 for x.",
];
/** The cosines of the first text with the others, from the same weights run in NumPy on the Rust tokenizer's ids. */
const EXPECTED = [0.944, 0.9687, -0.0921, 0.1649];

const settings = { ...inferenceSettings(process.env), device: "cpu", encoder: DEFAULT_ENCODER, threads: 1 } as const;
const exact = new Inference({ ...settings, precision: "fp32" });
beforeAll(() => exact.ready(), 900_000);
afterAll(() => exact.close());

async function rows(inference: Inference): Promise<Float32Array[]> {
  const { values, width } = (await inference.embed(TEXTS, "interactive"))!;
  return TEXTS.map((_, at) => values.subarray(at * width, (at + 1) * width));
}

it("gives the default encoder's similarities in English, German and Chinese", async () => {
  const [first, ...others] = await rows(exact);
  expect(others.map((row) => dot(first, row))).toEqual(EXPECTED.map((value) => expect.closeTo(value, 3)));
});

it.each(["onnx", "wasm"] as const)("keeps int8 on %s kernels within a cosine of 0.999 of fp32", async (kernels) => {
  const fast = new Inference({ ...settings, precision: undefined, kernels });
  onTestFinished(() => fast.close());
  await fast.ready();
  expect(fast.status().message).toContain("runs on cpu in int8");
  expect(fast.status().message).not.toContain("failed");
  const [wanted, actual] = await Promise.all([rows(exact), rows(fast)]);
  actual.forEach((row, at) => expect(cosine(row, wanted[at])).toBeGreaterThan(0.999));
});

it("takes no short cut that changes the tokens of an uncased BERT", async () => {
  const model = new HubModel(
    "sentence-transformers/all-MiniLM-L6-v2",
    settings.cacheDir,
    settings.hub!,
    () => undefined,
  );
  const folder = await model.fetch(await model.pin(), SETTINGS_FILES);
  const library = new Tokenizer(JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8")), {});
  const ours = new TextTokenizer({ folder, maxTokens: 512 });
  const texts = [...stems(), ...answers("beetle").slice(0, 500)];
  expect(texts.map((text) => ours.encode(text))).toEqual(texts.map((text) => library.encode(text).ids));
});
