import type { Bloom, BloomLevels, InstructionalContext } from "../../domain/bloom.js";
import { groupBy } from "../../domain/collections.js";
import type { QuestionContent } from "../../domain/question.js";
import { classifyBloom } from "../../ml/bloom/classifier.js";

/** What is known of a question's Bloom levels beyond its wording. */
export interface BloomHints {
  context?: InstructionalContext | null;
  overruled?: BloomLevels;
}

export function bloomOf(content: QuestionContent, hints: BloomHints = {}): Bloom | null {
  const inferred = classifyBloom(content);
  if (!inferred) return null;
  const { context = null, overruled = { process: null, knowledge: null } } = hints;
  // Where the material gives the answer, there is nothing left to understand (Padó 2017, §3.3).
  const recalled = inferred.process.level === "UNDERSTAND" && context?.answerPresented;
  const processWithMaterial = recalled ? "REMEMBER" : inferred.process.level;
  return withLevels({ inferred, context, processWithMaterial }, overruled);
}

export function withLevels(
  bloom: Pick<Bloom, "inferred" | "context" | "processWithMaterial">,
  overruled: BloomLevels,
): Bloom {
  const process = overruled.process ?? bloom.processWithMaterial;
  return { ...bloom, process, knowledge: overruled.knowledge ?? bloom.inferred.knowledge.level, overruled };
}

/** For each dimension, the level that most raters gave; of equals, the one given last. Ratings come oldest first. */
export function consensus(ratings: BloomLevels[]): BloomLevels {
  const commonest = <Level>(levels: (Level | null)[]): Level | null => {
    const given = levels.filter((level) => level !== null).reverse();
    return [...groupBy(given, (level) => level).values()].sort((a, b) => b.length - a.length)[0]?.[0] ?? null;
  };
  return {
    process: commonest(ratings.map(({ process }) => process)),
    knowledge: commonest(ratings.map(({ knowledge }) => knowledge)),
  };
}
