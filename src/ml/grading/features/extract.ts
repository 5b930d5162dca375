import { shippedParser } from "../../parsing/parser.js";
import { dot } from "../../text/vectors.js";
import { closestReferences, type ClassAnswers, type Encodings } from "../class.js";
import { Language } from "../language.js";
import { classmateFeatures } from "./classmates.js";
import { coverageFeatures, Coverage } from "./coverage.js";
import { entailmentFeatures, parseFeatures, shallowFeatures, type Features } from "./paper.js";
import {
  characterGrams,
  rarityWeights,
  read,
  share,
  sparseVector,
  type Reading,
  type SparseVector,
} from "./reading.js";
import { structureOf } from "./structure.js";

export interface ExtractedAnswer {
  characters: SparseVector;
  embedding: Float32Array | null;
  /** What the entailment model read its verdict from. */
  entailmentState: Float32Array | null;
  /** Which of all the references' words it holds. */
  points: Float32Array;
  reading: Reading;
  features: Features;
  /** The index of the reference that it is closest to. */
  reference: number;
  /** For each part of that reference: the share of it that the answer holds. */
  coverage: number[];
  /** For each part, the cosine of its embedding with the answer's. Empty without the encoder. */
  partMeanings: number[];
}

export interface Extraction {
  language: Language;
  question: Reading;
  references: Reading[];
  /** By reference. */
  parts: Reading[][];
  answers: ExtractedAnswer[];
}

/** Every feature that the references, the encodings and the choice of depth allow. */
export function extractFeatures(
  given: ClassAnswers,
  { embeddings, entailments }: Encodings,
  deep: boolean,
): Extraction {
  const language = new Language(given.language);
  const question = read(given.question, language);
  const readings = given.texts.map((text) => read(text, language));
  const references = given.references.map(({ text }) => read(text, language));
  const parts = given.references.map((reference) => reference.parts.map(({ text }) => read(text, language)));
  const closest = closestReferences(given);
  const coverage = new Coverage(question, readings);
  const parser = deep && references.length > 0 ? shippedParser(given.language) : null;
  const structures = parser && references.map(({ text }) => structureOf(text, parser, language));
  const grams = readings.map(characterGrams);
  const rarity = rarityWeights(grams);
  const referenceStems = [...new Set(references.flatMap(({ content }) => [...content]))];
  let next = 1;
  const referenceVectors = parts.map(({ length }) => embeddings?.question.slice(next, (next += 1 + length)) ?? []);

  const answers = readings.map((reading, at): ExtractedAnswer => {
    const embedding = embeddings?.answers[at] ?? null;
    const covered = coverage.of(reading);
    const features: Features = {
      consensus: covered.consensus,
      length: Math.log(1 + reading.content.size),
      echo: share(reading.content, question.content),
      questionRecall: share(question.content, reading.content),
      negated: Math.min(reading.negations, 1),
      ...(embedding && { questionMeaning: dot(embedding, embeddings!.question[0]) }),
    };
    const reference = closest[at];
    if (references.length > 0) {
      const structure = parser && structureOf(reading.text, parser, language);
      const against = references.map((text, index) => ({
        ...shallowFeatures(reading, text),
        ...coverageFeatures(covered, reading, text, parts[index], language),
        ...(structure && parseFeatures(structure, structures![index])),
        ...(embedding && meaningFeatures(embedding, referenceVectors[index])),
      }));
      for (const name of Object.keys(against[0])) {
        features[name] = OF_CLOSEST.includes(name)
          ? against[reference][name]
          : Math.max(...against.map((each) => each[name]));
      }
      if (entailments) Object.assign(features, entailmentFeatures(entailments[at]));
    }
    const partCoverage = parts[reference]?.map((part) => covered.share(part, "telling")) ?? [];
    const partMeanings = referenceVectors[reference]?.slice(1).map((part) => dot(embedding!, part)) ?? [];
    return {
      reading,
      features,
      reference,
      coverage: partCoverage,
      partMeanings,
      characters: sparseVector(grams[at], rarity),
      embedding,
      entailmentState: entailments?.[at].subarray(3) ?? null,
      points: covered.points(referenceStems),
    };
  });
  classmateFeatures(answers).forEach((features, at) => Object.assign(answers[at].features, features));
  return { language, question, references, parts, answers };
}

/** With several references an answer gets its best match, except in these, which are of the closest alone. */
const OF_CLOSEST = [
  "polarityClash",
  "negationClash",
  "numberClash",
  "lengthRatio",
  "referenceLength",
  "missing",
  "reversed",
  "partsTouched",
  "firstPoint",
];

function meaningFeatures(answer: Float32Array, [whole, ...parts]: Float32Array[]): Features {
  const similarities = parts.map((part) => dot(answer, part));
  return {
    meaning: dot(answer, whole),
    weakestPartMeaning: Math.min(...similarities),
    bestPartMeaning: Math.max(...similarities),
  };
}
