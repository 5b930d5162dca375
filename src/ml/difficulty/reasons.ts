import type { ConfusableOptions, PredictionReasons, SimilarQuestion } from "../../domain/analysis.js";
import type { QuestionContent } from "../../domain/question.js";
import { questionFeatures, wordsOf } from "./features.js";
import { GramIndex } from "./gram-index.js";
import type { DifficultyModel } from "./model.js";
import { opened } from "./packed.js";
import { textsOf } from "./read-questions.js";

const MOST_REASONS = 3;
const LEAST_SIMILARITY = 0.1;
/** The cosines, by the encoder or else by words, from which a distractor is close to a key: about one question in ten. */
const CONFUSABLE = { meaning: 0.9, words: 0.67 };

/** `optionCosines` are from its encoding, if any. Its `id` keeps a question from being given as similar to itself. */
export function reasonsOf(
  model: DifficultyModel | null,
  question: QuestionContent,
  optionCosines: number[][] | undefined,
  id: string | null,
): PredictionReasons {
  return {
    similar: model ? similarQuestions(model, question, id) : [],
    confusable: confusableOptions(question, optionCosines),
  };
}

function similarQuestions(
  { index, known }: DifficultyModel,
  question: QuestionContent,
  own: string | null,
): SimilarQuestion[] {
  const cosines = opened(index, () => new GramIndex(index)).cosines(questionFeatures(question).ngrams);
  const rows: number[] = [];
  cosines.forEach((cosine, row) => cosine >= LEAST_SIMILARITY && known[row].id !== own && rows.push(row));
  const similar = new Map<string, SimilarQuestion>();
  for (const row of rows.sort((a, b) => cosines[b] - cosines[a])) {
    const { id, text, logit } = known[row];
    // A rewritten question is known once for each wording.
    if (!similar.has(id)) similar.set(id, { id, text, logit, similarity: Math.min(1, cosines[row]) });
    if (similar.size === MOST_REASONS) break;
  }
  return [...similar.values()];
}

function confusableOptions(question: QuestionContent, meanings: number[][] | undefined): ConfusableOptions[] {
  // One gap's key is often another's distractor.
  if (question.type === "TRUE_FALSE" || (question.gaps?.length ?? 0) > 1) return [];
  // These are the options that the encoder reads, which also bounds the number of pairs.
  const { keys, distractors } = textsOf(question);
  const [keyWords, distractorWords] = [keys, distractors].map((texts) => texts.map((text) => new Set(wordsOf(text))));
  const overlap = (a: Set<string>, b: Set<string>): number =>
    [...a].filter((word) => b.has(word)).length / Math.sqrt(a.size * b.size);
  const cosines = meanings ?? keyWords.map((key) => distractorWords.map((distractor) => overlap(key, distractor)));
  return cosines
    .flatMap((row, key) =>
      row.map((cosine, at) => ({ key: keys[key], distractor: distractors[at], similarity: Math.min(1, cosine) })),
    )
    .filter(({ similarity }) => similarity >= CONFUSABLE[meanings ? "meaning" : "words"])
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, MOST_REASONS);
}
