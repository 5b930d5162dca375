import type { AndersenTest } from "../domain/calibration.js";
import { maximiseConditional } from "./cml.js";
import { estimableItems } from "./estimable.js";
import {
  indices,
  itemCount,
  personCount,
  type ResponseMatrix,
  select,
  topScore,
  unchanged,
} from "./response-matrix.js";
import { scoreGroups, startingSteps } from "./score-groups.js";
import { chiSquareTail } from "./statistics.js";

/**
 * Andersen's (1973) test that two groups of persons share the same difficulties. It is run on the items that have all
 * their scores in both groups; null where fewer than two do.
 */
export function andersenTest(matrix: ResponseMatrix, inFirst: (person: number) => boolean): AndersenTest | null {
  const everyone = indices(personCount(matrix));
  const halves = [everyone.filter(inFirst), everyone.filter((person) => !inFirst(person))];
  for (let items = indices(itemCount(matrix)); items.length > 1;) {
    const kept = items.map((item) => unchanged(matrix, item));
    const parts = halves.map((persons) => select(matrix, persons, kept));
    const [first, second] = parts.map(wholeItems);
    const shared = items.filter((_, index) => first.has(index) && second.has(index));
    if (shared.length < items.length) {
      items = shared;
      continue;
    }
    const pooled = scoreGroups(select(matrix, everyone, kept));
    const whole = maximiseConditional(pooled, startingSteps(pooled));
    const apart = parts.map((part) => maximiseConditional(scoreGroups(part), whole.point));
    if (![whole, ...apart].every((fit) => fit.converged)) return null;
    const likelihoodRatio = Math.max(
      0,
      2 * (whole.evaluation.value - apart[0].evaluation.value - apart[1].evaluation.value),
    );
    const df = whole.point.length - 1;
    return { likelihoodRatio, df, p: chiSquareTail(likelihoodRatio, df), questionCount: items.length };
  }
  return null;
}

function wholeItems(matrix: ResponseMatrix): Set<number> {
  const whole = estimableItems(matrix).filter(({ item, scores }) => scores.at(-1) === topScore(matrix, item));
  return new Set(whole.map(({ item }) => item));
}
