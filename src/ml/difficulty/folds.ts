import { hash } from "node:crypto";
import type { QuestionContent } from "../../domain/question.js";
import { tokens } from "../text/ngrams.js";

/** A stem of this many words says what the question is, whatever its options. "Which is true?" does not. */
const TELLING_STEM_WORDS = 8;

/** Equal for a question and its copies: the same words, whatever their case, spacing, punctuation or key. */
export function copyKey(question: QuestionContent): string {
  const words = (text: string): string[] => tokens(text).filter((token) => !/^[.,;:!?"'“”‘’。、]$/.test(token));
  const stem = words(question.text);
  const choices = [...question.options.map(({ text }) => text), ...question.pairs.map(({ match }) => match)];
  const rest = stem.length >= TELLING_STEM_WORDS ? [] : choices.map((text) => words(text).join(" ")).sort();
  return hash("sha256", JSON.stringify([stem, rest]));
}

/** A fold for each key, from 0. Equal keys share one, and the order of the list does not matter. */
export function dealFolds(keys: string[], foldCount: number): number[] {
  const folds = new Map([...new Set(keys)].sort().map((key, rank) => [key, rank % foldCount]));
  return keys.map((key) => folds.get(key)!);
}
