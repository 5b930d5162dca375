import type { QuestionContent } from "../../domain/question.js";
import { copyKey } from "../../ml/difficulty/folds.js";
import { questionParts } from "../../ml/difficulty/question-parts.js";
import { hashText, tokens } from "../../ml/text/ngrams.js";

/** Dice's coefficient over words and pairs of words. One word changed in ten leaves about 0.85. */
const ALIKE = 0.75;

/** Tells whether two questions are so alike in stem and key that one gives the other away. */
export function nearDuplicateTest(questions: QuestionContent[]): (a: number, b: number) => boolean {
  const prints: { key: string; shingles: Int32Array }[] = [];
  const printOf = (index: number): (typeof prints)[number] =>
    (prints[index] ??= { key: copyKey(questions[index]), shingles: shinglesOf(questions[index]) });
  return (a, b) => {
    const [first, second] = [printOf(a), printOf(b)];
    return first.key === second.key || dice(first.shingles, second.shingles) >= ALIKE;
  };
}

function shinglesOf(question: QuestionContent): Int32Array {
  const { stem, keys } = questionParts(question);
  const words = tokens([stem, ...keys].join(" ")).filter((token) => /[\p{L}\p{N}]/u.test(token));
  const hashes = words.flatMap((word, at) => [hashText(word), hashText(`${words[at - 1]} ${word}`)]);
  return Int32Array.from(new Set(hashes)).sort();
}

function dice(a: Int32Array, b: Int32Array): number {
  let shared = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const order = a[i] - b[j];
    if (order === 0) shared++;
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return (2 * shared) / (a.length + b.length);
}
