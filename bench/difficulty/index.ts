// npm run bench -- difficulty [--json] [--precisions fp32,int8] [--sizes 30,100] [--timing 2000,30000]
import { hash } from "node:crypto";
import { parseArgs } from "node:util";
import { DEFAULT_LEVEL_CUTS, levelOf, type Normal } from "../../src/domain/difficulty.js";
import { coverage, rootMeanSquare } from "../../src/ml/difficulty/figures.js";
import { spearman } from "../../src/psychometrics/rank-correlation.js";
import { copyKey, dealFolds } from "../../src/ml/difficulty/folds.js";
import {
  encodeQuestions,
  fitDifficultyModel,
  predictDifficulty,
  type QuestionEncodings,
} from "../../src/ml/difficulty/index.js";
import { Inference } from "../../src/ml/runtime/inference.js";
import { inferenceSettings, type Precision } from "../../src/ml/runtime/settings.js";
import { naepQuestions, type RatedQuestion } from "../support/naep.js";
import { timeFit } from "./scale.js";

const FOLDS = 5;
const REPEATS = 3;
const SCALE = "naep";

export async function run(args: string[]): Promise<void> {
  const options = {
    json: { type: "boolean" },
    precisions: { type: "string", default: "fp32,int8" },
    sizes: { type: "string" },
    timing: { type: "string" },
  } as const;
  const { values } = parseArgs({ args, options });
  const bank = naepQuestions();
  const results: Record<string, Record<string, number>> = { "no encoder": evaluate(bank, null) };
  let encodings: QuestionEncodings | null = null;
  for (const precision of values.precisions.split(",") as Precision[]) {
    encodings = await encode(bank, precision);
    results[precision] = evaluate(bank, encodings);
  }
  for (const size of values.sizes?.split(",").map(Number) ?? [])
    results[`from ${size}`] = evaluate(bank, encodings, size);

  console.log(`NAEP, ${bank.length} questions: the mean of ${REPEATS} deals into ${FOLDS} folds, copies kept together`);
  console.table(results);
  if (values.timing) console.table(values.timing.split(",").map((size) => timeFit(bank, encodings!, Number(size))));
  if (values.json) console.log(JSON.stringify(results));
}

async function encode(bank: RatedQuestion[], precision: Precision): Promise<QuestionEncodings> {
  const inference = new Inference({ ...inferenceSettings(process.env), device: "cpu", precision });
  await inference.ready();
  const encodings = await encodeQuestions(
    inference,
    bank.map(({ content }) => content),
    "bulk",
  );
  const { message } = inference.status();
  await inference.close();
  if (!encodings) throw new Error(message);
  return encodings;
}

/** Each fold is predicted by a model that is given none of its targets, and at most `size` of the others. */
function evaluate(bank: RatedQuestion[], encodings: QuestionEncodings | null, size = Infinity): Record<string, number> {
  const questions = bank.map(({ content }) => content);
  // The samples are national, so the targets' own error is slight.
  const targets = bank.map(({ errorRate }) => ({
    logit: Math.log(errorRate / (1 - errorRate)),
    se: 0.05,
    scale: SCALE,
  }));
  const logits = targets.map(({ logit }) => logit);
  const level = (logit: number): number => levelOf(1 / (1 + Math.exp(-logit)), DEFAULT_LEVEL_CUTS);
  const mean = (values: number[]): number => values.reduce((a, b) => a + b) / values.length;

  const deals = Array.from({ length: REPEATS }, (_, deal) => {
    const keys = questions.map((question) => hash("sha256", `${deal} ${copyKey(question)}`));
    const folds = dealFolds(keys, FOLDS);
    const predictions: Normal[] = [];
    const guesses: number[] = [];
    for (let fold = 0; fold < FOLDS; fold++) {
      const others = [...keys.keys()].filter((at) => folds[at] !== fold);
      const order = (at: number): string => hash("sha256", `${fold} ${keys[at]}`);
      const training = new Set(others.sort((a, b) => order(a).localeCompare(order(b))).slice(0, size));
      const { model } = fitDifficultyModel(
        questions,
        encodings,
        targets.map((target, at) => (training.has(at) ? target : null)),
      )!;
      const guess = mean([...training].map((at) => logits[at]));
      predictDifficulty(model, questions, encodings, SCALE).forEach((prediction, at) => {
        if (folds[at] === fold) [predictions[at], guesses[at]] = [prediction, guess];
      });
    }
    const means = predictions.map((prediction) => prediction.mean);
    return {
      spearman: spearman(means, logits)!,
      rmse: rootMeanSquare(logits.map((logit, at) => logit - means[at])),
      rmseOfMean: rootMeanSquare(logits.map((logit, at) => logit - guesses[at])),
      sameLevel: mean(logits.map((logit, at) => Number(level(logit) === level(means[at])))),
      coverage: coverage(predictions, targets),
      halfWidth: 1.96 * mean(predictions.map(({ sd }) => sd)),
    };
  });
  const names = Object.keys(deals[0]) as (keyof (typeof deals)[0])[];
  return Object.fromEntries(names.map((name) => [name, Number(mean(deals.map((deal) => deal[name])).toFixed(4))]));
}
