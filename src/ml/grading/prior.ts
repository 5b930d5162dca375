import { readFileSync } from "node:fs";
import { mean } from "../../psychometrics/statistics.js";
import type { Features } from "./features/paper.js";

/** A logistic regression on raw features. */
export interface Logistic {
  intercept: number;
  weights: Record<string, number>;
}

/** For correct or incorrect, from one set of features. */
export interface Regression {
  /** The groups of features that it needs. */
  name: string;
  absolute: Logistic;
  /** From nothing but where an answer stands in its class. */
  relative: Logistic;
}

/** What is known before any answer to a question is marked: a regression for each set of features that can occur. */
export interface Prior {
  name: string;
  regressions: Regression[];
}

export const PRIOR_FILE = new URL("../../../models/grading/prior.json", import.meta.url);

/** In words that are not function words. */
const SHORT_REFERENCE = 12;
const LONG_REFERENCE = 18;

let shipped: Prior | undefined;

export function shippedPrior(): Prior {
  return (shipped ??= JSON.parse(readFileSync(PRIOR_FILE, "utf8")) as Prior);
}

/** The richest that these features allow. */
export function regressionFor({ regressions }: Prior, features: Features): Regression {
  const needs = ({ absolute }: Regression): string[] => Object.keys(absolute.weights);
  const usable = regressions.filter((regression) => needs(regression).every((name) => name in features));
  return usable.sort((a, b) => needs(b).length - needs(a).length)[0] ?? regressions[0];
}

/**
 * The log odds of each of a class's answers. A long reference says more than a correct answer needs to, so how much of
 * it an answer holds means little, and the answer's standing in the class is trusted more.
 */
export function priorLogits({ absolute, relative }: Regression, answers: Features[]): number[] {
  const referenceWords = mean(answers.map(({ referenceLength = 0 }) => Math.expm1(referenceLength)));
  const length = Math.min(1, Math.max(0, (referenceWords - SHORT_REFERENCE) / (LONG_REFERENCE - SHORT_REFERENCE)));
  const weight = ((0.2 + 0.8 * length) * answers.length) / (answers.length + 5);
  return answers.map((features) => (1 - weight) * logitOf(absolute, features) + weight * logitOf(relative, features));
}

export function logitOf({ intercept, weights }: Logistic, features: Features): number {
  let logit = intercept;
  for (const name in weights) logit += weights[name] * features[name];
  return logit;
}
