import type { QuestionContent } from "../../domain/question.js";
import { copyKey } from "../../ml/difficulty/folds.js";
import { questionParts } from "../../ml/difficulty/question-parts.js";
import { hashText, tokens } from "../../ml/text/ngrams.js";

/** Dice's coefficient over words and pairs of words. One word changed in ten leaves about 0.85. */
const ALIKE = 0.75;

/** Tells whether two questions are so alike in stem and key that one gives the other away. */
export function nearDuplicateTest(questions: QuestionContent[]): (a: number, b: number) => boolean {
  const prints: { key: number; shingles: Int32Array }[] = [];
  const printOf = (index: number): (typeof prints)[number] =>
    (prints[index] ??= {
      key: parseInt(copyKey(questions[index]).slice(0, 12), 16),
      shingles: shinglesOf(questions[index]),
    });
  return (a, b) => {
    const [first, second] = [printOf(a), printOf(b)];
    return first.key === second.key || alike(first.shingles, second.shingles);
  };
}

function shinglesOf(question: QuestionContent): Int32Array {
  const { stem, keys } = questionParts(question);
  const words = tokens([stem, ...keys].join(" ")).filter((token) => /[\p{L}\p{N}]/u.test(token));
  const hashes = words.flatMap((word, at) => [hashText(word), hashText(`${words[at - 1]} ${word}`)]);
  return Int32Array.from(new Set(hashes)).sort();
}

/** Nearly all pairs are unrelated, so the merge stops as soon as too much is unshared. */
function alike(a: Int32Array, b: Int32Array): boolean {
  const needed = Math.ceil((ALIKE * (a.length + b.length)) / 2);
  let shared = 0;
  for (let i = 0, j = 0; shared < needed;) {
    if (shared + Math.min(a.length - i, b.length - j) < needed) return false;
    const order = a[i] - b[j];
    if (order === 0) shared++;
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return needed > 0;
}
