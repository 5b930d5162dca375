import { hash } from "node:crypto";
import { PAPER_GROUPS, type Features } from "./features/paper.js";
import { fitLogistic, type Example } from "./logistic.js";
import type { Prior } from "./prior.js";

/** One question's distinct answers. */
export type TrainingQuestion = { features: Features; correct: boolean[] }[];

/** A question with more distinct answers than this weighs no more. */
const ANSWERS_A_QUESTION = 50;
const PENALTY = 200;
const PARSE_FEATURES = [...PAPER_GROUPS.Dependency, ...PAPER_GROUPS.Semantics];
/** What needs no reference answer. */
const UNREFERENCED = /^(length(Nearby|InClass|OfClass)?|echo|negated|question\w+|typical\w+)$/;

/** Each set of features that can occur: with or without a reference, the encoder, a parse and entailment. */
export const FEATURE_SETS = [
  "class",
  "class+encoder",
  "reference",
  "reference+encoder",
  "reference+parse",
  "reference+parse+encoder",
  "reference+parse+encoder+entailment",
];

function groupsOf(feature: string): string[] {
  return [
    ...(UNREFERENCED.test(feature) ? [] : ["reference"]),
    ...(/meaning/i.test(feature) ? ["encoder"] : []),
    ...(PARSE_FEATURES.includes(feature) ? ["parse"] : []),
    ...(PAPER_GROUPS.TE.some((name) => feature.startsWith(name)) ? ["entailment"] : []),
  ];
}

/** A set is left out where no question has its features. */
export function trainPrior(questions: TrainingQuestion[], sets = FEATURE_SETS): Prior {
  const all = [...new Set(questions.flatMap(([first]) => Object.keys(first.features)))].sort();
  const regressions = sets.flatMap((name) => {
    const groups = name.split("+");
    const names = all.filter((feature) => groupsOf(feature).every((group) => groups.includes(group)));
    const isWhole = groups.every(
      (group) => group === "class" || names.some((feature) => groupsOf(feature).includes(group)),
    );
    const examples = questions
      .filter(([first]) => names.every((feature) => feature in first.features))
      .flatMap(examplesOf);
    return isWhole ? [{ name, ...fitLogistic(examples, names, PENALTY) }] : [];
  });
  return { name: `grading-${hash("sha256", JSON.stringify(regressions)).slice(0, 8)}`, regressions };
}

function examplesOf(answers: TrainingQuestion): Example[] {
  const weight = Math.min(1, ANSWERS_A_QUESTION / answers.length);
  return answers.map(({ features, correct }) => ({
    features,
    weight,
    outcome: correct.filter(Boolean).length / correct.length,
  }));
}
