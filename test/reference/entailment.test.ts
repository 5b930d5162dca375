import { expect, it, onTestFinished } from "vitest";
import { ENTAILMENT_MODEL } from "../../src/ml/grading/models.js";
import { Inference } from "../../src/ml/runtime/inference.js";
import { inferenceSettings } from "../../src/ml/runtime/settings.js";
import { textPair } from "../../src/ml/runtime/text-pair.js";

const LABELS = ["contradiction", "entailment", "neutral"];
/** Puts a fact so far from its claim that their distance shares an embedding with others. */
const FILLER = " The weather was mild, and the market opened on time.".repeat(14);
const CASES = [
  // The same words in another order, which only the relative positions can tell apart.
  ["The dog chased the cat.", "The cat was chased by the dog.", "entailment"],
  ["The boy is taller than the girl.", "The girl is taller than the boy.", "contradiction"],
  ["A man is playing the guitar.", "The man is playing a song for his wife.", "neutral"],
  ["The bulb is not connected to the battery.", "The bulb is connected to the battery.", "contradiction"],
  [`Maria owns a red bicycle.${FILLER}`, "Maria has a bicycle.", "entailment"],
  [`Maria owns a red bicycle.${FILLER}`, "Maria has no bicycle.", "contradiction"],
];

it.each(["fp32", "int8"] as const)(
  "tells contradiction, entailment and neither apart in %s",
  async (precision) => {
    const settings = { ...inferenceSettings(process.env), encoder: ENTAILMENT_MODEL, device: "cpu" as const };
    const inference = new Inference({ ...settings, precision, threads: 1 });
    onTestFinished(() => inference.close());
    await inference.ready();
    const pairs = CASES.map(([text, claim]) => textPair(text, claim));
    const { values, width } = (await inference.embed(pairs, "interactive"))!;
    const chances = pairs.map((_, row) => [...values.subarray(row * width, row * width + LABELS.length)]);
    expect(chances.map((row) => LABELS[row.indexOf(Math.max(...row))])).toEqual(CASES.map(([, , label]) => label));
  },
  600_000,
);
