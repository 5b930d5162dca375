import type { ClassAnswers, Encodings } from "./class.js";
import { extractFeatures, type Extraction } from "./features/extract.js";
import { doubtOf, type Doubt } from "./guards.js";
import { likenessOf, type Likeness } from "./kernel.js";
import { priorLogits, regressionFor, shippedPrior, type Prior } from "./prior.js";
import type { Reference, ReferencePart } from "./references.js";
import { verdictsOf, type Verdict } from "./verdicts.js";

/** All the work on a question that no mark changes. It is plain data, so that it can be stored or sent to a thread. */
export interface PreparedQuestion {
  /** Names the prior and the features that it had. */
  model: string;
  maxScore: number;
  references: Reference[];
  /** The distinct answers. */
  answers: PreparedAnswer[];
  /** For each answer as it was given, its index in `answers`. */
  indexOf: number[];
}

export interface PreparedAnswer extends Likeness {
  /** The index of the reference that it is closest to. */
  reference: number;
  /** On each part of that reference. */
  verdicts: Verdict[];
  doubt: Doubt | null;
  /** Whether it has anything in common with a reference. */
  related: boolean;
}

export function prepareQuestion(given: ClassAnswers, encodings: Encodings, deep: boolean): PreparedQuestion {
  return withPrior(given, extractFeatures(given, encodings, deep), shippedPrior());
}

/** The parts of the reference that an answer is closest to, and what it does with each. */
export function partsOf(
  { answers, references }: PreparedQuestion,
  answer: number,
): (ReferencePart & { verdict: Verdict })[] {
  const { reference, verdicts } = answers[answer];
  return verdicts.map((verdict, at) => ({ ...references[reference].parts[at], verdict }));
}

export function withPrior(given: ClassAnswers, extraction: Extraction, prior: Prior): PreparedQuestion {
  const { language, question, references, parts, answers } = extraction;
  const regression = regressionFor(prior, answers[0]?.features ?? {});
  const likenesses = likenessOf(
    answers,
    priorLogits(
      regression,
      answers.map(({ features }) => features),
    ),
  );
  return {
    model: `${prior.name}:${regression.name}`,
    maxScore: given.maxScore,
    references: given.references,
    indexOf: given.indexOf,
    answers: answers.map((answer, at) => ({
      ...likenesses[at],
      reference: answer.reference,
      verdicts: verdictsOf(answer, parts[answer.reference] ?? [], language),
      doubt: doubtOf(answer.reading, question, references, language),
      related: answer.features.coverage > 0 || answer.features.meaning > 0.5,
    })),
  };
}
