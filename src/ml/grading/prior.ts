import { readFileSync } from "node:fs";
import type { Features } from "./features/paper.js";

/** A logistic regression for correct or incorrect, on raw features. */
export interface Regression {
  /** The groups of features that it needs. */
  name: string;
  intercept: number;
  weights: Record<string, number>;
}

/** What is known before any answer to a question is marked: a regression for each set of features that can occur. */
export interface Prior {
  name: string;
  regressions: Regression[];
}

export const PRIOR_FILE = new URL("../../../models/grading/prior.json", import.meta.url);

let shipped: Prior | undefined;

export function shippedPrior(): Prior {
  return (shipped ??= JSON.parse(readFileSync(PRIOR_FILE, "utf8")) as Prior);
}

/** The richest that these features allow. */
export function regressionFor({ regressions }: Prior, features: Features): Regression {
  const size = ({ weights }: Regression): number => Object.keys(weights).length;
  const usable = regressions.filter(({ weights }) => Object.keys(weights).every((name) => name in features));
  return usable.sort((a, b) => size(b) - size(a))[0] ?? regressions[0];
}

export function logitOf({ intercept, weights }: Pick<Regression, "intercept" | "weights">, features: Features): number {
  let logit = intercept;
  for (const name in weights) logit += weights[name] * features[name];
  return logit;
}
