import type { QuestionContent } from "../../domain/question.js";
import { addNgrams, bucketOf, hashText, tokens } from "../text/ngrams.js";
import { questionParts } from "./question-parts.js";

/** What can be read off a question with no encoder. */
export interface QuestionFeatures {
  ngrams: Int32Array;
  /** Type, chapter and keywords, hashed as n-grams are. */
  tags: Int32Array;
  surface: number[];
}

/** Beyond this, more text says little about difficulty and only costs time. */
const MAX_CHARACTERS = 4000;
const NEGATIONS = new Set(
  "not no never except least false incorrect nicht kein keine keinen außer falsch 不 非 错 pas sauf non excepto".split(
    " ",
  ),
);

export function wordsOf(text: string): string[] {
  return tokens(text.slice(0, MAX_CHARACTERS));
}

export function questionFeatures(question: QuestionContent): QuestionFeatures {
  const parts = questionParts(question);
  const stem = wordsOf(parts.stem);
  const keys = parts.keys.map(wordsOf);
  const distractors = parts.distractors.map(wordsOf);

  const ngrams = new Set<number>();
  addNgrams(stem, "stem", ngrams);
  for (const key of keys) addNgrams(key, "key", ngrams);
  for (const distractor of distractors) addNgrams(distractor, "distractor", ngrams);

  const { type, chapter, keywords } = question;
  const tags = [
    `type ${type}`,
    `keys ${type} ${Math.min(keys.length, 5)}`,
    // "Biology/Cells" also counts as "Biology".
    ...(chapter ? [chapter, ...chapter.split(/[/,>]/)] : []).map((part) => `chapter ${part.trim()}`),
    ...keywords.map((keyword) => `keyword ${keyword}`),
  ].map((tag) => bucketOf(hashText(tag.toLowerCase())));

  return {
    ngrams: Int32Array.from(ngrams),
    tags: Int32Array.from(new Set(tags)).sort(),
    surface: surfaceFeatures(question, stem, keys, distractors),
  };
}

export function surfaceOf(question: QuestionContent): number[] {
  const { stem, keys, distractors } = questionParts(question);
  return surfaceFeatures(question, wordsOf(stem), keys.map(wordsOf), distractors.map(wordsOf));
}

function surfaceFeatures(
  question: QuestionContent,
  stem: string[],
  keys: string[][],
  distractors: string[][],
): number[] {
  const keyWords = keys.flat();
  const distractorWords = distractors.flat();
  const optionWords = [...keyWords, ...distractorWords];
  const inStem = new Set(stem);
  const inKey = new Set(keyWords);
  const share = (words: string[], test: (word: string) => boolean): number =>
    words.filter(test).length / (words.length || 1);
  const letters = (words: string[]): number => words.reduce((sum, word) => sum + word.length, 0);
  const meanLength = (texts: string[][]): number => Math.log1p(letters(texts.flat()) / (texts.length || 1));
  const isNumber = (word: string): boolean => /^\p{N}/u.test(word);
  const isLong = (word: string): boolean => word.length > 7;
  const keyOverlap = share(keyWords, (word) => inStem.has(word));
  return [
    Math.log1p(letters(stem)),
    Math.log1p(stem.filter((word) => ".?!。".includes(word)).length),
    Math.log1p(letters(stem) / (stem.length || 1)),
    share(stem, isLong),
    share(stem, isNumber),
    share(stem, (word) => "=+*/^<>\\$".includes(word)),
    Number(stem.some((word) => NEGATIONS.has(word))),
    Math.log1p(keys.length),
    Math.log1p(distractors.length),
    meanLength(keys),
    distractors.length > 0 ? meanLength(keys) - meanLength(distractors) : 0,
    share(keyWords, isLong),
    share(distractorWords, isLong),
    share(optionWords, isNumber),
    keyOverlap,
    keyOverlap - share(distractorWords, (word) => inStem.has(word)),
    share(distractorWords, (word) => inKey.has(word)),
    Number(question.html?.includes("<img") ?? false),
    Math.log1p(question.explanation?.length ?? 0),
  ];
}
