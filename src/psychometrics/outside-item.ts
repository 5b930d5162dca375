import type { Normal } from "../domain/difficulty.js";
import { STEP_SD } from "./bayes.js";
import { blockStandardErrors, type StandardErrors } from "./information.js";
import { type Evaluation, minimize } from "./minimize.js";
import { scoreProbabilities } from "./model.js";
import { mean } from "./statistics.js";
import { StepBlocks } from "./step-blocks.js";

/** Three-point Gauss-Hermite. */
const NODES = [
  { z: -Math.sqrt(3), weight: 1 / 6 },
  { z: 0, weight: 2 / 3 },
  { z: Math.sqrt(3), weight: 1 / 6 },
];

/** Responses with the same score from persons of the same ability. */
export interface OutsideResponses {
  ability: Normal;
  score: number;
  count: number;
}

/** Places an item on a scale that it had no part in, from its scores and the abilities that other items gave. */
export function fitOutsideItem(
  responses: readonly OutsideResponses[],
  top: number,
  prior: Normal,
): StandardErrors & { steps: Float64Array } {
  const probabilities = NODES.map(() => new Float64Array(top + 1));
  const evaluate = (steps: Float64Array): Evaluation & { blocks: StepBlocks } => {
    const blocks = new StepBlocks(Uint32Array.of(0, top));
    const passes = new Float64Array(top);
    const difficulty = mean(steps);
    const pull = (difficulty - prior.mean) / prior.sd ** 2;
    const gradient = steps.map((step) => pull / top + (step - difficulty) / STEP_SD ** 2);
    let value = 0.5 * pull * (difficulty - prior.mean);
    for (let row = 0; row < top; row++) {
      value += 0.5 * ((steps[row] - difficulty) / STEP_SD) ** 2;
      for (let column = 0; column < top; column++) {
        blocks.values[row * top + column] =
          1 / (top * prior.sd) ** 2 + (Number(row === column) - 1 / top) / STEP_SD ** 2;
      }
    }
    for (const { ability, score, count } of responses) {
      let chance = 0;
      NODES.forEach(({ z, weight }, node) => {
        scoreProbabilities(ability.mean + ability.sd * z, steps, 0, top, probabilities[node]);
        chance += weight * probabilities[node][score];
      });
      value -= count * Math.log(chance);
      NODES.forEach(({ weight }, node) => {
        blocks.addResponses(0, probabilities[node], (count * weight * probabilities[node][score]) / chance, passes);
      });
      for (let step = 0; step < score; step++) gradient[step] += count;
    }
    for (let step = 0; step < top; step++) gradient[step] -= passes[step];
    return { value, gradient, blocks, precondition: (vector) => blocks.solve(vector) };
  };
  const { point, evaluation } = minimize(evaluate, new Float64Array(top).fill(prior.mean), 1e-7);
  return { steps: point, ...blockStandardErrors(evaluation.blocks) };
}
