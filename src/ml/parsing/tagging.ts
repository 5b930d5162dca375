import { hashText } from "../text/ngrams.js";
import { feature, type Perceptron } from "./perceptron.js";

/** The hashes by which the models know a word. */
export interface Word {
  lower: number;
  shape: number;
  prefix: number;
  /** Its last one, two, three and four letters. */
  endings: number[];
}

export function wordOf(form: string): Word {
  const lower = form.toLowerCase().replace(/\d/g, "0");
  const shape = form
    .replace(/\p{Lu}+/gu, "X")
    .replace(/\p{Ll}+/gu, "x")
    .replace(/\d+/g, "0");
  return {
    lower: hashText(lower),
    shape: hashText(shape),
    prefix: hashText(lower.slice(0, 3)),
    endings: [1, 2, 3, 4].map((length) => hashText(lower.slice(-length))),
  };
}

/** What lies beyond either end of a sentence. */
export const NO_WORD = wordOf("");

/** For the word that follows those already tagged. */
export function tagFeatures(words: Word[], tags: number[]): number[] {
  const at = tags.length;
  const [far, before, word, after, beyond] = [-2, -1, 0, 1, 2].map((offset) => words[at + offset] ?? NO_WORD);
  const last = at > 0 ? tags[at - 1] : -1;
  return [
    feature(0, 0),
    feature(1, word.lower),
    feature(2, word.shape, Number(at === 0)),
    feature(3, word.prefix),
    ...word.endings.map((ending) => feature(4, ending)),
    feature(5, word.shape, word.endings[1]),
    feature(6, last),
    feature(7, last, at > 1 ? tags[at - 2] : -1),
    feature(8, last, word.lower),
    feature(9, last, word.endings[1]),
    feature(10, before.lower),
    feature(11, before.endings[2]),
    feature(12, far.lower),
    feature(13, after.lower),
    feature(14, after.endings[1], after.shape),
    feature(15, after.endings[2]),
    feature(16, beyond.lower),
    feature(17, word.lower, after.lower),
    feature(18, word.shape, after.shape, last),
  ];
}

export function tagWords(tagger: Perceptron, words: Word[]): number[] {
  const tags: number[] = [];
  while (tags.length < words.length) tags.push(tagger.predict(tagFeatures(words, tags)));
  return tags;
}
