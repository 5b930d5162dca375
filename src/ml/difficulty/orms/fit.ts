import { hash } from "node:crypto";
import { mean, normalCdf } from "../../../psychometrics/statistics.js";
import { softCode } from "../../training/ordinal.js";
import { Trainer } from "../../training/trainer.js";
import type { Case } from "../cases.js";
import type { Deviations } from "../kernel/neighbours.js";
import type { QuestionReadings } from "../read-questions.js";
import { precisionOf } from "../spread.js";
import { ormsInput } from "./input.js";
import { ormsBert } from "./network.js";
import { deviationOf, MAX_TOKENS, type StoredNetwork } from "./serve.js";
import { ormsShape } from "./shape.js";

/** Equally filled. A course's own five may leave some empty, and finer ones keep more of the logit. */
const LEVELS = 9;
/** About how many questions a run goes through, within these bounds on its epochs. */
const BUDGET = { questions: 8000, fewestEpochs: 1, mostEpochs: 8 };
const SCHEDULE = { batchSize: 24, rate: 2e-3, pretrainedRate: 2e-4, decay: 0.3, dropout: 0.2 };

/** As `fitNeighbours`. `readings` are of the cases, in their order. */
export async function fitNetwork(
  cases: Case[],
  readings: QuestionReadings,
  runs: Deviations[],
  onProgress: (done: number) => void,
): Promise<{ stored: StoredNetwork; heldOut: number[] }> {
  const contents = cases.map(({ content }) => content);
  const shape = ormsShape(contents, readings);
  const network = ormsBert(shape, LEVELS);
  const inputs = contents.map((content, at) => ormsInput(content, readings.questions[at], shape.tags, MAX_TOKENS));
  const epochs = Math.min(
    BUDGET.mostEpochs,
    Math.max(BUDGET.fewestEpochs, Math.round(BUDGET.questions / cases.length)),
  );

  const heldOut = new Array<number>(cases.length);
  let stored!: StoredNetwork;
  for (const [run, deviations] of runs.entries()) {
    const [taught, left] = [true, false].map((known) =>
      [...cases.keys()].filter((row) => (deviations[row] !== null) === known),
    );
    const { cuts, levels } = levelsOf(taught.map((row) => deviations[row]!));
    const usual = mean(taught.map((row) => precisionOf(cases[row].se)));
    const lessons = taught.map((row) => ({
      input: inputs[row],
      target: softCode(LEVELS, (cut) => normalCdf((cuts[cut - 1] - deviations[row]!) / (cases[row].se + 1e-6))),
      weight: precisionOf(cases[row].se) / usual,
    }));
    await Trainer.with(network, { ...SCHEDULE, epochs, seed: run }, async (trainer) => {
      for await (const { done } of trainer.fit(lessons)) onProgress((run + done) / runs.length);
      const outputs = await trainer.predict(left.map((row) => inputs[row]));
      left.forEach((row, at) => (heldOut[row] = deviationOf(outputs[at], levels)));
      if (run < runs.length - 1) return;
      const onnx = Buffer.from(trainer.export()).toString("base64");
      const topLayers = shape.top ? shape.top.layers - shape.top.first : 0;
      stored = { id: hash("sha256", onnx), onnx, topLayers, tags: shape.tags, levels };
    });
  }
  return { stored, heldOut };
}

function levelsOf(deviations: number[]): { cuts: number[]; levels: number[] } {
  const sorted = deviations.toSorted((a, b) => a - b);
  const edge = (level: number): number => Math.floor((level * sorted.length) / LEVELS);
  return {
    cuts: Array.from({ length: LEVELS - 1 }, (_, at) => sorted[edge(at + 1)]),
    levels: Array.from({ length: LEVELS }, (_, at) => mean(sorted.slice(edge(at), edge(at + 1)))),
  };
}
