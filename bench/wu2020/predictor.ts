import type { TextPrediction } from "../../src/domain/analysis.js";
import { cached } from "../../src/domain/collections.js";
import type { Inference } from "../../src/ml/runtime/inference.js";
import { Random } from "../../src/psychometrics/random.js";
import { logitFigures, predictWith, rounded, trainOn } from "../support/difficulty.js";
import { DT_QDC_CUTS, type LevelledQuestion } from "../support/dt-qdc.js";
import { levelFigures } from "./figures.js";
import { nearDuplicateGroups } from "./near-duplicates.js";
import { rotatedSplits, type Split } from "./splits.js";

const CURVE = [30, 100, 300, 1000];
const CURVE_DRAWS = 3;

type Trial = Pick<Split, "training" | "test">;
type Table = Record<string, Record<string, number>>;
type Outcome = { question: LevelledQuestion; prediction: TextPrediction };

/** The ways in which the product's predictor is tried, each with its rows' trials. */
export const PROTOCOLS: Record<string, (bank: LevelledQuestion[]) => Record<string, Trial[]>> = {
  rotated: (bank) => ({ "ten rotated splits": rotatedSplits([...bank.keys()]) }),
  files: (bank) => ({ "validation file → test file": [byFile(bank)] }),
  grouped: (bank) => ({
    "near-duplicates kept together": rotatedSplits(nearDuplicateGroups(bank.map(({ content }) => content))),
  }),
  curve: (bank) => {
    const { training, test } = byFile(bank);
    const draws = (size: number): Trial[] =>
      Array.from({ length: CURVE_DRAWS }, (_, draw) => ({ training: new Random(draw).sample(training, size), test }));
    return Object.fromEntries(CURVE.map((size) => [`${size} of the validation file → test file`, draws(size)]));
  },
};

function byFile(bank: LevelledQuestion[]): Trial {
  const [training, test] = ["val", "test"].map((file) => [...bank.keys()].filter((at) => bank[at].file === file));
  return { training, test };
}

/** Figures are over the predictions of all of a row's trials together. */
export async function predictorTable(bank: LevelledQuestion[], inference: Inference, protocol: string): Promise<Table> {
  const outcomes = new Map<string, Outcome[]>();
  for (const [row, trials] of Object.entries(PROTOCOLS[protocol](bank))) {
    for (const trial of trials) {
      const [training, test] = [trial.training, trial.test].map((rows) => rows.map((at) => bank[at]));
      const { quick, full } = await trainOn(inference, training);
      for (const [name, model] of [[row, full] as const, [`${row}, ridge alone`, quick] as const]) {
        const predictions = await predictWith(inference, model, test, DT_QDC_CUTS);
        const fresh = test.map((question, at) => ({ question, prediction: predictions[at] }));
        cached(outcomes, name, (): Outcome[] => []).push(...fresh);
      }
      console.error(row, JSON.stringify({ ...full.ensemble!.shares, soFar: figuresOf(outcomes.get(row)!) }));
    }
    // The model's form was chosen on the validation file alone.
    const unseen = outcomes.get(row)!.filter(({ question }) => question.file === "test");
    if (protocol === "rotated") outcomes.set(`${row}, only the test file's questions`, unseen);
  }
  const table = Object.fromEntries([...outcomes].map(([row, each]) => [row, figuresOf(each)]));
  console.table(table);
  return table;
}

function figuresOf(outcomes: Outcome[]): Record<string, number> {
  const [questions, predictions] = [outcomes.map((each) => each.question), outcomes.map((each) => each.prediction)];
  const [truths, guesses] = [questions, predictions].map((list) => list.map(({ level }) => level));
  return rounded({ ...levelFigures(truths, guesses), ...logitFigures(predictions, questions) });
}
