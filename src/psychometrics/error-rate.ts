import type { Normal } from "../domain/difficulty.js";
import { scoreProbabilities } from "./model.js";

/**
 * The share of the marks that students drawn from `population` are expected to lose. With an `sd` of 0 it is the field
 * difficulty for one student (Wu et al. 2020, definition 2). `credits` is the share of the marks that each score
 * earns; without it the scores are evenly spaced from none to all.
 */
export function expectedErrorRate(steps: readonly number[], population: Normal, credits?: readonly number[]): number {
  const probabilities = new Float64Array(steps.length + 1);
  const spacing = Math.min(0.5, 0.6 / (population.sd * Math.sqrt(steps.length)));
  const reach = population.sd > 0 ? Math.ceil(6 / spacing) : 0;
  let lost = 0;
  let mass = 0;
  for (let node = -reach; node <= reach; node++) {
    const z = node * spacing;
    const weight = Math.exp(-0.5 * z * z);
    scoreProbabilities(population.mean + population.sd * z, steps, 0, steps.length, probabilities);
    for (let score = 0; score <= steps.length; score++) {
      lost += weight * probabilities[score] * (1 - (credits?.[score] ?? score / steps.length));
    }
    mass += weight;
  }
  return lost / mass;
}

/** No finite difficulty has an error rate of 0 or 1, so rates are held this far from both. */
const SMALLEST_RATE = 1e-4;

/** The difficulty of the right-or-wrong question on which `population` has this error rate. */
export function logitOfErrorRate(errorRate: number, population: Normal): number {
  const logit = (rate: number): number => Math.log(rate / (1 - rate));
  const target = logit(Math.min(Math.max(errorRate, SMALLEST_RATE), 1 - SMALLEST_RATE));
  // The logit of the rate is close to linear in the difficulty, with a slope between 1 / stretch and 1.
  const stretch = Math.sqrt(1 + (Math.PI * population.sd ** 2) / 8);
  let difficulty = population.mean + stretch * target;
  let gain = stretch;
  let miss = logit(expectedErrorRate([difficulty], population)) - target;
  for (let round = 0; round < 50 && Math.abs(miss) > 1e-10; round++) {
    const move = -gain * miss;
    difficulty += move;
    const next = logit(expectedErrorRate([difficulty], population)) - target;
    gain = move / (next - miss);
    miss = next;
  }
  return difficulty;
}
