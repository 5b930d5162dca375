import type { Normal } from "../../domain/difficulty.js";
import { spearman } from "../../psychometrics/rank-correlation.js";
import { type Case, originsOf, originsWithout } from "./cases.js";
import type { CrossValidation } from "./model.js";

export function rootMeanSquare(values: number[]): number {
  return Math.sqrt(values.reduce((sum, value) => sum + value ** 2, 0) / values.length);
}

/** The share of the targets inside their predictions' 95% intervals, allowing for the targets' own error. */
export function coverage(predictions: Normal[], targets: { logit: number; se: number }[]): number {
  const inside = targets.filter(
    ({ logit, se }, at) => Math.abs(logit - predictions[at].mean) <= 1.96 * Math.hypot(predictions[at].sd, se),
  );
  return inside.length / targets.length;
}

export function heldOutFigures(cases: Case[], folds: number[], heldOut: Normal[]): CrossValidation {
  // Ranks are taken within scales, whose origins would otherwise pass for skill.
  const origins = originsOf(cases);
  const centred = (value: number, row: number): number => value - origins.get(cases[row].scale)!.mean;
  const guesses = originsWithout(cases, folds);
  return {
    spearman: spearman(
      heldOut.map(({ mean }, row) => centred(mean, row)),
      cases.map(({ logit }, row) => centred(logit, row)),
    ),
    rmse: rootMeanSquare(cases.map(({ logit }, row) => logit - heldOut[row].mean)),
    baselineRmse: rootMeanSquare(cases.map(({ logit, scale }, row) => logit - guesses[folds[row]](scale).mean)),
    coverage: coverage(heldOut, cases),
  };
}
