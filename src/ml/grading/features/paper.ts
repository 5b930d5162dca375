import { distance } from "fastest-levenshtein";
import { tilingCoverage } from "../../text/tiling.js";
import { share, type Reading } from "./reading.js";
import type { Structure } from "./structure.js";

export type Features = Record<string, number>;

/** Table 6 of Padó (2017), from the shallowest group to the deepest. */
export const PAPER_GROUPS = {
  NGram: ["unigramRecall", "unigramPrecision", "bigramRecall", "bigramPrecision", "trigramRecall", "trigramPrecision"],
  Similarity: ["tilingRecall", "tilingPrecision", "cosine", "levenshtein"],
  Dependency: ["tripleRecall", "triplePrecision"],
  Semantics: ["predicateRecall", "predicatePrecision", "roleRecall", "rolePrecision", "polarityClash"],
  TE: ["entailment", "contradiction"],
};

/** Recall is the share of the reference that the answer holds, and precision the reverse. */
export function shallowFeatures(answer: Reading, reference: Reading): Features {
  const [recall, precision] = [
    answer.ngrams.map((grams, at) => share(reference.ngrams[at], grams)),
    answer.ngrams.map((grams, at) => share(grams, reference.ngrams[at])),
  ];
  const [a, b] = [answer, reference].map(({ stems }) => stems.join(" "));
  return {
    unigramRecall: recall[0],
    unigramPrecision: precision[0],
    bigramRecall: recall[1],
    bigramPrecision: precision[1],
    trigramRecall: recall[2],
    trigramPrecision: precision[2],
    tilingRecall: tilingCoverage(reference.tiling, answer.tiling),
    tilingPrecision: tilingCoverage(answer.tiling, reference.tiling),
    cosine: Math.sqrt(share(reference.content, answer.content) * share(answer.content, reference.content)),
    levenshtein: 1 - distance(a, b) / Math.max(1, a.length, b.length),
  };
}

export function parseFeatures(answer: Structure, reference: Structure): Features {
  let [agreed, clashed] = [0, 0];
  for (const [predicate, negated] of reference.predicates) {
    if (answer.predicates.get(predicate) === negated) agreed++;
    else if (answer.predicates.has(predicate)) clashed++;
  }
  return {
    tripleRecall: share(reference.triples, answer.triples),
    triplePrecision: share(answer.triples, reference.triples),
    predicateRecall: agreed / Math.max(1, reference.predicates.size),
    predicatePrecision: agreed / Math.max(1, answer.predicates.size),
    roleRecall: share(reference.roles, answer.roles),
    rolePrecision: share(answer.roles, reference.roles),
    polarityClash: Math.min(clashed, 2) / 2,
  };
}

/** From a row of the entailment model: contradiction, entailment and neutral, then its state, all scaled alike. */
export function entailmentFeatures([contradiction, entailment, neutral]: Float32Array): Features {
  const logOdds = (chance: number, rest: number): number => Math.log((chance + 1e-9) / (rest + 1e-9));
  return {
    entailment: logOdds(entailment, contradiction + neutral),
    contradiction: logOdds(contradiction, entailment + neutral),
  };
}
