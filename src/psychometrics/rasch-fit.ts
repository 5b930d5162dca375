import type { Normal } from "../domain/difficulty.js";
import type { StandardErrors } from "./information.js";
import { difficultiesOf, type Items } from "./model.js";
import { mean } from "./statistics.js";

/** What every estimator returns, on the scale whose difficulties have mean 0. */
export interface RaschFit extends Items, StandardErrors {
  difficulties: Float64Array;
  population: Normal;
  /** Marginal, conditional or joint, as the method is. */
  logLikelihood: number;
}

/** Moves the origin to the mean difficulty. `origin` is where that was. */
export function centred(
  stepStart: Uint32Array,
  point: Float64Array,
): Items & { difficulties: Float64Array; origin: number } {
  const difficulties = difficultiesOf({ stepStart, steps: point });
  const origin = mean(difficulties);
  return {
    stepStart,
    steps: point.slice(0, stepStart[difficulties.length]).map((step) => step - origin),
    difficulties: difficulties.map((difficulty) => difficulty - origin),
    origin,
  };
}

/** A search for a maximum that lies at infinity ends where the likelihood is flat. */
export function ranAway(centredSteps: Float64Array, stepSe: Float64Array): boolean {
  return !centredSteps.every((step, index) => Math.abs(step) < 12 && stepSe[index] < 50);
}
