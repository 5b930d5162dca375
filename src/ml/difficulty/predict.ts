import type { Normal } from "../../domain/difficulty.js";
import type { QuestionContent } from "../../domain/question.js";
import { sum } from "../../psychometrics/statistics.js";
import { exampleOf } from "./cases.js";
import type { QuestionEncodings } from "./encodings.js";
import { guessFromNeighbours } from "./kernel/neighbours.js";
import type { DifficultyModel } from "./model.js";
import { noveltyFactor, predictionSd } from "./spread.js";
import { scorerOf } from "./stored-regression.js";

export interface PredictedDifficulty extends Normal {
  /** The name of the predictor that made it. */
  model: string;
}

/**
 * A function from a question and its row of the encodings to its logit on a scale. Without encodings from the encoder
 * that the model was trained with, it uses words alone, and without its network's outputs, its ridge.
 */
export function predictorOf(
  model: DifficultyModel,
  encodings: QuestionEncodings | null,
): (question: QuestionContent, row: number, scale: string) => PredictedDifficulty {
  const usable = encodings?.encoder.revision === model.encoder?.revision ? encodings : null;
  const predictor = (usable && model.withEncoder) ?? model.withoutEncoder;
  const words = scorerOf("words", predictor.words, model.sampleSize);
  const meaning = predictor.meaning && scorerOf("meaning", predictor.meaning, model.sampleSize);
  const network = model.ensemble?.network;
  const whole = (usable || !model.encoder) && (!network || network.id === usable?.network?.id);
  const ensemble = whole ? model.ensemble : null;
  const overallMean = sum(model.scales.map(({ mean, sampleSize }) => mean * sampleSize)) / model.sampleSize;

  return (question, row, scale) => {
    const group = model.scales.findIndex(({ id }) => id === scale);
    const scaleSize = question.text.trim() === "" ? 0 : (model.scales[group]?.sampleSize ?? 0);
    const example = exampleOf(question, usable, row);
    const ridge = (predictor.intercepts[group] ?? predictor.intercept) + words(example) + (meaning?.(example) ?? 0);
    if (!ensemble) return { mean: ridge, sd: predictionSd(predictor.sd, scaleSize), model: predictor.name };

    const { shares, neighbours } = ensemble;
    const origin = model.scales[group]?.mean ?? overallMean;
    const { deviation = 0, novelty = 1 } = neighbours ? guessFromNeighbours(neighbours, question, example) : {};
    const learned = network ? usable!.network!.deviations[row] : 0;
    const mean =
      origin + shares.ridge * (ridge - origin) + shares.neighbours * deviation + shares["orms-bert"] * learned;
    return { mean, sd: predictionSd(ensemble.sd * noveltyFactor(novelty), scaleSize), model: model.name };
  };
}

export function predictDifficulty(
  model: DifficultyModel,
  questions: QuestionContent[],
  encodings: QuestionEncodings | null,
  scale: string,
): PredictedDifficulty[] {
  const predict = predictorOf(model, encodings);
  return questions.map((question, row) => predict(question, row, scale));
}
