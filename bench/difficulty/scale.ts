import { fitDifficultyModel, predictDifficulty, type QuestionEncodings } from "../../src/ml/difficulty/index.js";
import type { RatedQuestion } from "../support/naep.js";

/** Time and memory on a bank of that size, made by joining real stems in pairs. Its accuracy would mean nothing. */
export function timeFit(bank: RatedQuestion[], encoded: QuestionEncodings, size: number): Record<string, number> {
  const { width } = encoded;
  const values = new Float32Array(size * width);
  const pairs = Array.from({ length: size }, (_, at) => [
    at % bank.length,
    (at + 1 + Math.floor(at / bank.length)) % bank.length,
  ]);
  const questions = pairs.map(([first, second], at) => {
    for (let column = 0; column < width; column++) {
      values[at * width + column] =
        (encoded.values[first * width + column] + encoded.values[second * width + column]) / 2;
    }
    return { ...bank[first].content, text: `${bank[first].content.text} ${bank[second].content.text}` };
  });
  const targets = pairs.map(([first, second]) => ({
    logit: 4 * (bank[first].errorRate - bank[second].errorRate),
    se: 0.3,
    scale: "s",
  }));
  const encodings = { ...encoded, values };

  const start = performance.now();
  const { model } = fitDifficultyModel(questions, encodings, targets)!;
  const fitted = performance.now();
  predictDifficulty(model, questions, encodings, "s");
  return {
    questions: size,
    fitSeconds: Math.round((fitted - start) / 100) / 10,
    predictionsPerSecond: Math.round((1000 * size) / (performance.now() - fitted)),
    modelMB: Math.round(JSON.stringify(model).length / 1e5) / 10,
    peakMB: Math.round(process.resourceUsage().maxRSS / 1000),
  };
}
