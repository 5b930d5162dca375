import { hash } from "node:crypto";
import { IN_CLASS } from "./features/classmates.js";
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
const UNREFERENCED = /^(length(Nearby)?|echo|negated|question\w+|typical\w+)$/;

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

function groupsOf(name: string): string[] {
  const feature = name.replace(IN_CLASS, "");
  return [
    ...(UNREFERENCED.test(feature) ? [] : ["reference"]),
    ...(/meaning/i.test(feature) ? ["encoder"] : []),
    ...(PARSE_FEATURES.includes(feature) ? ["parse"] : []),
    ...(PAPER_GROUPS.TE.some((each) => feature.startsWith(each)) ? ["entailment"] : []),
  ];
}

export function trainPrior(questions: TrainingQuestion[], sets = FEATURE_SETS): Prior {
  const all = new Set(questions.flatMap(([first]) => Object.keys(first.features)));
  all.delete("referenceLength");
  const examples = questions.flatMap(examplesOf);
  const regressions = sets.map((name) => {
    const names = [...all].filter((feature) => groupsOf(feature).every((group) => name.includes(group))).sort();
    const standings = names.filter((feature) => feature.endsWith(IN_CLASS));
    return {
      name,
      absolute: fitLogistic(examples, names, PENALTY),
      relative: fitLogistic(examples, standings, PENALTY),
    };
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
