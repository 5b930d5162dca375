import type { AnswerVariation } from "../../domain/evidence.js";
import { tilingCoverage, tilingSimilarity, tilingSteps, type TilingText, tilingText } from "../../ml/text/tiling.js";
import { Random } from "../../psychometrics/random.js";
import { mean, variance } from "../../psychometrics/statistics.js";

/** Up to 45 answers, this is every pair. Beyond that, pairs are sampled so that each answer is in equally many. */
export const ENOUGH_PAIRS = 1000;
/** Longer answers share many runs of three letters by chance, and that hides how much of their wording they share. */
const MIN_MATCH = 4;
const MOST_ANSWERS = 2000;
/** Long, repetitive answers are slow to tile, so sampling also stops after this much work. */
const STEP_BUDGET = 40_000_000;
const FEWEST_PAIRS = 10;

/** Null with fewer than two answers that are not empty. Their order changes nothing. */
export function answerVariation(answers: readonly string[], references: readonly string[]): AnswerVariation | null {
  const written = answers.filter(hasText).sort();
  if (written.length < 2) return null;
  const texts = new Random(1).sample(written, MOST_ANSWERS).map(indexer());
  const similarities = withinBudget(pairsOf(texts), ([a, b]) => (a === b ? 1 : tilingSimilarity(a, b)));
  const unseen = 1 - similarities.length / ((written.length * (written.length - 1)) / 2);

  const keys = references.filter(hasText).map(indexer());
  const closest = keys.length > 0 ? withinBudget(texts, (text) => closestReference(text, keys)) : null;
  return {
    answers: written.length,
    similarity: mean(similarities),
    standardError: Math.sqrt((unseen * variance(similarities)) / similarities.length),
    referenceSimilarity: closest && mean(closest.map(({ similarity }) => similarity)),
    referenceCoverage: closest && mean(closest.map(({ coverage }) => coverage)),
  };
}

function hasText(text: string): boolean {
  return /\S/.test(text);
}

/** Short answers repeat a great deal, and equal ones share an index. */
function indexer(): (text: string) => TilingText {
  const known = new Map<string, TilingText>();
  return (text) => known.get(text) ?? known.set(text, tilingText(text, MIN_MATCH)).get(text)!;
}

/** Round by round, each text meets the one that lies one place further on in a ring. */
function* pairsOf(texts: TilingText[]): Generator<[TilingText, TilingText]> {
  const { length } = texts;
  for (let distance = 1; 2 * distance <= length && (distance - 1) * length < ENOUGH_PAIRS; distance++) {
    const count = 2 * distance === length ? distance : length;
    for (let at = 0; at < count; at++) yield [texts[at], texts[(at + distance) % length]];
  }
}

function withinBudget<Item, Result>(items: Iterable<Item>, tile: (item: Item) => Result): Result[] {
  const limit = tilingSteps() + STEP_BUDGET;
  const results: Result[] = [];
  for (const item of items) if (results.push(tile(item)) >= FEWEST_PAIRS && tilingSteps() > limit) break;
  return results;
}

function closestReference(answer: TilingText, references: TilingText[]): { similarity: number; coverage: number } {
  return references
    .map((reference) => {
      const coverage = tilingCoverage(reference, answer);
      return { similarity: (coverage + tilingCoverage(answer, reference)) / 2, coverage };
    })
    .reduce((best, next) => (next.similarity > best.similarity ? next : best));
}
