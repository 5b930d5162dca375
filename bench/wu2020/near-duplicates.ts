import type { QuestionContent } from "../../src/domain/question.js";
import { wordsOf } from "../../src/ml/difficulty/features.js";
import { GramIndex } from "../../src/ml/difficulty/gram-index.js";
import { addNgrams } from "../../src/ml/text/ngrams.js";

/** The cosine of their n-grams from which two stems are near-duplicates. */
const NEAR = 0.6;

/** A number for each question, which is equal along any chain of near-duplicate stems. */
export function nearDuplicateGroups(questions: QuestionContent[]): number[] {
  const sets = questions.map(({ text }) => {
    const buckets = new Set<number>();
    addNgrams(wordsOf(text), "", buckets);
    return Int32Array.from(buckets);
  });
  const index = new GramIndex(GramIndex.store(sets));
  const parents = [...questions.keys()];
  const rootOf = (at: number): number => (parents[at] === at ? at : (parents[at] = rootOf(parents[at])));
  sets.forEach((set, at) =>
    index.cosines(set).forEach((cosine, other) => cosine >= NEAR && (parents[rootOf(other)] = rootOf(at))),
  );
  return parents.map((_, at) => rootOf(at));
}
