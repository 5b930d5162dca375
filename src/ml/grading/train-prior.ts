import { hash } from "node:crypto";
import { groupBy } from "../../domain/collections.js";
import { sum } from "../../psychometrics/statistics.js";
import { IN_CLASS } from "./features/classmates.js";
import { PAPER_GROUPS, type Features } from "./features/paper.js";
import { fitLogistic, type Example } from "./logistic.js";
import type { Prior } from "./prior.js";

export interface TrainingQuestion {
  corpus: string;
  /** The distinct ones. */
  answers: { features: Features; correct: boolean[] }[];
}

/** A question with more distinct answers than this weighs no more. */
const ANSWERS_A_QUESTION = 50;
const PENALTY = 200;
const PARSE_FEATURES = [...PAPER_GROUPS.Dependency, ...PAPER_GROUPS.Semantics];
/** What needs no reference answer. */
const UNREFERENCED = /^(length(Nearby)?|echo|negated|consensus|question\w+|typical\w+)$/;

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
  const all = new Set(questions.flatMap(({ answers }) => Object.keys(answers[0].features)));
  all.delete("referenceLength");
  const examples = questions.flatMap(examplesOf);
  const balanced = balancedExamples(questions);
  const regressions = sets.map((name) => {
    const names = [...all].filter((feature) => groupsOf(feature).every((group) => name.includes(group))).sort();
    const standings = names.filter((feature) => feature.endsWith(IN_CLASS));
    return {
      name,
      absolute: fitLogistic(examples, names, PENALTY),
      relative: fitLogistic(balanced, standings, PENALTY),
    };
  });
  return { name: `grading-${hash("sha256", JSON.stringify(regressions)).slice(0, 8)}`, regressions };
}

/** Small corpora count for more here: they have the long references, for which an answer's standing matters most. */
function balancedExamples(questions: TrainingQuestion[]): Example[] {
  const corpora = [...groupBy(questions, ({ corpus }) => corpus).values()].map((own) => own.flatMap(examplesOf));
  const sizes = corpora.map((examples) => sum(examples.map(({ weight }) => weight)));
  const scale = sum(sizes) / sum(sizes.map(Math.sqrt));
  return corpora.flatMap((examples, at) =>
    examples.map((example) => ({ ...example, weight: (example.weight * scale) / Math.sqrt(sizes[at]) })),
  );
}

function examplesOf({ answers }: TrainingQuestion): Example[] {
  const weight = Math.min(1, ANSWERS_A_QUESTION / answers.length);
  return answers.map(({ features, correct }) => ({
    features,
    weight,
    outcome: correct.filter(Boolean).length / correct.length,
  }));
}
