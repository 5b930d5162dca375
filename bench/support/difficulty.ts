import { populationOf, predictFromText, STATED_SCALE, statedDifficulty } from "../../src/analysis/estimate.js";
import type { TextPrediction } from "../../src/domain/analysis.js";
import { DEFAULT_LEVEL_CUTS, type Normal } from "../../src/domain/difficulty.js";
import { coverage, rootMeanSquare } from "../../src/ml/difficulty/figures.js";
import { type DifficultyModel, encodeQuestions, fitDifficultyModel } from "../../src/ml/difficulty/index.js";
import { runTraining } from "../../src/ml/difficulty/run-training.js";
import { Inference } from "../../src/ml/runtime/inference.js";
import { inferenceSettings, type InferenceSettings } from "../../src/ml/runtime/settings.js";
import { logitOfErrorRate } from "../../src/psychometrics/error-rate.js";
import { spearman } from "../../src/psychometrics/rank-correlation.js";
import { mean } from "../../src/psychometrics/statistics.js";
import type { RatedQuestion } from "./naep.js";

/** On the scale on which the product puts a stated error rate. */
export function logitOf(errorRate: number): number {
  return logitOfErrorRate(errorRate, populationOf(null));
}

export async function withEncoder<Result>(
  changes: Partial<InferenceSettings>,
  work: (inference: Inference) => Promise<Result>,
): Promise<Result> {
  const inference = new Inference({ ...inferenceSettings(process.env), ...changes });
  try {
    await inference.ready();
    if (inference.status().state === "UNAVAILABLE") throw new Error(inference.status().message);
    return await work(inference);
  } finally {
    await inference.close();
  }
}

/** As `itemwise train` does with stated error rates. `quick` is what a calibration alone would give. */
export async function trainOn(
  inference: Inference,
  bank: RatedQuestion[],
): Promise<Record<"quick" | "full", DifficultyModel>> {
  const questions = bank.map(({ content }) => content);
  const targets = bank.map(({ errorRate }) => {
    const { difficulty, se } = statedDifficulty({ errorRate, level: null }, DEFAULT_LEVEL_CUTS)!;
    return { logit: difficulty.logit, se, scale: STATED_SCALE };
  });
  const encodings = await encodeQuestions(inference, questions, "bulk");
  const { model } = fitDifficultyModel(questions, encodings, targets)!;
  const options = { topLayers: 0, onProgress: () => undefined };
  return { quick: model, full: await runTraining(inference, { model, questions, encodings, targets }, options) };
}

export async function predictWith(
  inference: Inference,
  model: DifficultyModel,
  bank: RatedQuestion[],
  levelCuts = DEFAULT_LEVEL_CUTS,
): Promise<TextPrediction[]> {
  const questions = bank.map(({ content }) => content);
  const encodings = await encodeQuestions(inference, questions, "bulk", model);
  return predictFromText(questions, encodings, { model, scales: [], levelCuts }) as TextPrediction[];
}

/** The samples are huge, so the true difficulties are taken to have no error of their own. */
export function logitFigures(
  predictions: Normal[],
  bank: RatedQuestion[],
): Record<"spearman" | "rmse" | "coverage" | "halfWidth", number> {
  const truths = bank.map(({ errorRate }) => ({ logit: logitOf(errorRate), se: 0 }));
  const [means, logits] = [predictions.map((each) => each.mean), truths.map(({ logit }) => logit)];
  return {
    spearman: spearman(means, logits) ?? 0,
    rmse: rootMeanSquare(means.map((value, at) => value - logits[at])),
    coverage: coverage(predictions, truths),
    halfWidth: 1.96 * mean(predictions.map(({ sd }) => sd)),
  };
}

export function rounded<Figures extends Record<string, number>>(figures: Figures): Figures {
  return Object.fromEntries(
    Object.entries(figures).map(([name, value]) => [name, Number(value.toFixed(3))]),
  ) as Figures;
}
