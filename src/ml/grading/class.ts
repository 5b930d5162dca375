import type { QuestionContent } from "../../domain/question.js";
import { PARSED_LANGUAGES } from "../parsing/parser.js";
import { tilingSimilarity, tilingText } from "../text/tiling.js";
import { cleanText, distinctAnswers } from "./answer-text.js";
import { languageOf } from "./language.js";
import { referencesOf, type Reference } from "./references.js";

/** A question and the distinct answers that a class gave to it. */
export interface ClassAnswers {
  question: string;
  language: string;
  references: Reference[];
  maxScore: number;
  texts: string[];
  /** For each answer as it was given, its index in `texts`. */
  indexOf: number[];
}

export function classAnswers(content: QuestionContent, answers: string[]): ClassAnswers {
  const question = cleanText(content.text);
  const references = referencesOf(content);
  const { texts, indexOf } = distinctAnswers(answers, content.caseSensitive);
  const language = languageOf(content.language, [question, ...references.map(({ text }) => text), ...texts]);
  return { question, language, references, maxScore: content.maxScore, texts, indexOf };
}

/** The models' output for one class. Each is null where that model did not run. */
export interface Encodings {
  embeddings: { answers: Float32Array[]; question: Float32Array[] } | null;
  /** For each answer, against the reference that is closest to it. */
  entailments: Float32Array[] | null;
}

export const NO_ENCODINGS: Encodings = { embeddings: null, entailments: null };

/** The question's own texts, in the order of `embeddings.question`. */
export function questionTexts({ question, references }: ClassAnswers): string[] {
  return [question, ...references.flatMap(({ text, parts }) => [text, ...parts.map((part) => part.text)])];
}

export function hasParser({ language }: ClassAnswers): boolean {
  return PARSED_LANGUAGES.includes(language);
}

/** For each answer, the index of the reference that is most like it. */
export function closestReferences({ texts, references }: ClassAnswers): number[] {
  if (references.length < 2) return texts.map(() => 0);
  const tilings = references.map(({ text }) => tilingText(text));
  return texts.map((text) => {
    const answer = tilingText(text);
    const similarities = tilings.map((reference) => tilingSimilarity(answer, reference));
    return similarities.indexOf(Math.max(...similarities));
  });
}
