import { mean } from "../../src/psychometrics/statistics.js";

export const LEVELS = 5;

export type Figures = Record<"precision" | "recall" | "f1" | "mae" | "mse", number>;

/** Precision, recall and F1 in per cent, weighted by each level's true count. */
export function levelFigures(truths: number[], guesses: number[]): Figures {
  const figures = { precision: 0, recall: 0, f1: 0 };
  for (let level = 1; level <= LEVELS; level++) {
    const [actual, guessed] = [truths, guesses].map((levels) => levels.filter((each) => each === level).length);
    const hits = truths.filter((truth, at) => truth === level && guesses[at] === level).length;
    if (hits === 0) continue;
    const share = (100 * actual) / truths.length;
    figures.precision += (share * hits) / guessed;
    figures.recall += (share * hits) / actual;
    figures.f1 += (share * 2 * hits) / (actual + guessed);
  }
  const misses = truths.map((truth, at) => Math.abs(truth - guesses[at]));
  return { ...figures, mae: mean(misses), mse: mean(misses.map((miss) => miss ** 2)) };
}
