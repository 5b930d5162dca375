import { hashText } from "../../text/ngrams.js";
import { tilingText, type TilingText } from "../../text/tiling.js";
import type { Language } from "../language.js";

/** No short answer is longer, and the work on one must stay bounded. */
const LONGEST_TEXT = 4000;

/** A text, in each of the forms in which it is compared. */
export interface Reading {
  text: string;
  words: string[];
  stems: string[];
  /** The distinct stems of all but the function words. */
  content: Set<string>;
  /** Of stems: the unigrams, the bigrams and the trigrams. */
  ngrams: Set<string>[];
  tiling: TilingText;
  negations: number;
}

export function read(whole: string, language: Language): Reading {
  const text = whole.slice(0, LONGEST_TEXT);
  const words = language.words(text);
  const stems = words.map((word) => language.stem(word));
  return {
    text,
    words,
    stems,
    content: new Set(stems.filter((_, at) => !language.functionWords.has(words[at]))),
    ngrams: [1, 2, 3].map(
      (size) => new Set(stems.slice(size - 1).map((_, at) => stems.slice(at, at + size).join(" "))),
    ),
    tiling: tilingText(text),
    // The "no" of "No, it does not" is no second negation.
    negations: language.negations(
      /^\p{L}+[,.:] \S/u.test(text) && language.negations(words.slice(1)) > 0 ? words.slice(1) : words,
    ),
  };
}

/** The share of `of` that `within` holds too. */
export function share<T>(of: Set<T>, within: Set<T>): number {
  let shared = 0;
  for (const member of of) if (within.has(member)) shared++;
  return shared / Math.max(1, of.size);
}

/** Hashed features in rising order, with weights whose squares sum to 1. */
export interface SparseVector {
  keys: Int32Array;
  weights: Float32Array;
}

/** Hashes of the runs of three and four characters, which survive misspelling and need no knowledge of the language. */
export function characterGrams({ words }: Reading): Set<number> {
  const text = ` ${words.join(" ")} `;
  const grams = new Set<number>();
  for (const size of [3, 4]) {
    for (let at = 0; at + size <= text.length; at++) grams.add(hashText(text, undefined, at, at + size) >> 1);
  }
  return grams;
}

/** How many of the sets hold each feature. */
export function usesOf<T>(sets: Set<T>[]): Map<T, number> {
  const counts = new Map<T, number>();
  for (const set of sets) for (const feature of set) counts.set(feature, (counts.get(feature) ?? 0) + 1);
  return counts;
}

/** Weighs each feature by how few of the class use it. */
export function rarityWeights<T>(sets: Set<T>[]): (feature: T) => number {
  const counts = usesOf(sets);
  return (feature) => 1 + Math.log((sets.length + 1) / ((counts.get(feature) ?? 0) + 1));
}

export function sparseVector(features: Set<number>, weigh: (feature: number) => number): SparseVector {
  const keys = Int32Array.from(features).sort();
  const weights = Float32Array.from(keys, weigh);
  const length = Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0));
  return { keys, weights: weights.map((weight) => weight / length) };
}

export function sparseDot(a: SparseVector, b: SparseVector): number {
  const [left, right] = [a.keys, b.keys];
  let sum = 0;
  for (let i = 0, j = 0; i < left.length && j < right.length;) {
    if (left[i] < right[j]) i++;
    else if (left[i] > right[j]) j++;
    else sum += a.weights[i++] * b.weights[j++];
  }
  return sum;
}
