import type { Inference } from "../../src/ml/runtime/inference.js";
import { logitFigures, predictWith, rounded, trainOn } from "../support/difficulty.js";
import type { RatedQuestion } from "../support/naep.js";

const TESTED = 500;

/**
 * Time and memory on a bank of that size, made by giving each real stem the options of another question. Its difficulty
 * is the mean of the two, and no tested pair is trained on.
 */
export async function timeTraining(
  inference: Inference,
  real: RatedQuestion[],
  size: number,
): Promise<Record<string, number>> {
  const bank = Array.from({ length: size + TESTED }, (_, at) => {
    const [first, second] = [at, at + 1 + Math.floor(at / real.length)].map((each) => real[each % real.length]);
    const content = { ...first.content, options: second.content.options };
    return { content, errorRate: (first.errorRate + second.errorRate) / 2 };
  });
  const start = performance.now();
  const { full } = await trainOn(inference, bank.slice(0, size));
  const trained = performance.now();
  const predictions = await predictWith(inference, full, bank.slice(size));
  return rounded({
    seconds: (trained - start) / 1000,
    cpuSeconds: process.cpuUsage().user / 1e6,
    predictionsPerSecond: (1000 * TESTED) / (performance.now() - trained),
    modelMB: JSON.stringify(full).length / 1e6,
    peakMB: process.resourceUsage().maxRSS / 1000,
    spearman: logitFigures(predictions, bank.slice(size)).spearman,
  });
}
