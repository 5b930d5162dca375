import { estimateUnanswered } from "../../src/analysis/estimate.js";
import { groupBy } from "../../src/domain/collections.js";
import { DEFAULT_LEVEL_CUTS, type Normal } from "../../src/domain/difficulty.js";
import { encodeQuestions, predictDifficulty } from "../../src/ml/difficulty/index.js";
import { predictWithoutHistory } from "../../src/ml/difficulty/shipped.js";
import type { Inference } from "../../src/ml/runtime/inference.js";
import { mean } from "../../src/psychometrics/statistics.js";
import { logitFigures, logitOf, rounded, trainOn } from "../support/difficulty.js";
import type { RatedQuestion } from "../support/naep.js";
import { subjectOf, trainShipped } from "./shipped.js";

/** Moved so that their mean is the bank's, since a scale's origin is arbitrary. */
function centredFigures(predictions: Normal[], bank: RatedQuestion[]): Record<string, number> {
  const shift = mean(bank.map(({ errorRate }, at) => logitOf(errorRate) - predictions[at].mean));
  const centred = predictions.map(({ mean, sd }) => ({ mean: mean + shift, sd }));
  return rounded(logitFigures(centred, bank));
}

/** What a course with no history is told. */
function firstPredictions(bank: RatedQuestion[]): Normal[] {
  const drafts = bank.map(({ content }) => ({ content, previous: null }));
  const course = { scales: [], levelCuts: DEFAULT_LEVEL_CUTS, model: null, prior: null };
  return estimateUnanswered(drafts, null, course).map(({ prediction }) => prediction!);
}

/** Models on banks that they never saw. */
export async function transferTable(
  inference: Inference,
  naep: RatedQuestion[],
  driving: RatedQuestion[],
): Promise<Record<string, Record<string, number>>> {
  const table: Record<string, Record<string, number>> = {};
  table["shipped → DT-QDC"] = centredFigures(firstPredictions(driving), driving);
  const [spread] = firstPredictions([{ ...naep[0], content: { ...naep[0].content, type: "OTHER" } }]);
  for (const [subject, bank] of groupBy(naep, subjectOf)) {
    const shipped = trainShipped(naep.filter((question) => subjectOf(question) !== subject));
    const predictions = bank.map(({ content }) => predictWithoutHistory(content, spread, shipped));
    table[`shipped, trained without it → NAEP ${subject}`] = centredFigures(predictions, bank);
  }
  for (const [name, training, bank] of [
    ["NAEP → DT-QDC", naep, driving],
    ["1,000 of DT-QDC → NAEP", driving.slice(0, 1000), naep],
  ] as const) {
    const { full } = await trainOn(inference, training);
    const questions = bank.map(({ content }) => content);
    const encodings = await encodeQuestions(inference, questions, "bulk", full);
    table[name] = centredFigures(predictDifficulty(full, questions, encodings, "another"), bank);
  }
  return table;
}
