import type { DatasetQuestion } from "../domain/dataset.js";
import type { Difficulty } from "../domain/difficulty.js";

// How an exported question carries its difficulty. A prediction is marked as one and is not read back, since a stated
// difficulty trains the text model, which would then learn from its own guesses.

export type AttachedDifficulty = Pick<Difficulty, "level" | "errorRate" | "basis">;

const PREDICTED = "itemwise-predicted";

function percent({ errorRate }: AttachedDifficulty): number {
  return Math.min(99, Math.max(1, Math.round(errorRate * 100)));
}

/** Moodle's question bank and its random slots can filter by these. */
export function difficultyTags(difficulty: AttachedDifficulty | null): string[] {
  if (difficulty === null || difficulty.basis === "UNINFORMED") return [];
  const tags = [`itemwise-level-${difficulty.level}`, `itemwise-error-${percent(difficulty)}`];
  return difficulty.basis === "PREDICTED" ? [...tags, PREDICTED] : tags;
}

export function splitTags(tags: string[]): { keywords: string[]; known: DatasetQuestion["known"] } {
  const keywords = new Set<string>();
  const known: DatasetQuestion["known"] = { errorRate: null, level: null };
  for (const tag of tags) {
    const [, level, error] = /^itemwise-(?:level-([1-5])|error-(\d\d?))$/.exec(tag) ?? [];
    if (level) known.level = Number(level);
    else if (error) known.errorRate = Number(error) / 100;
    else if (tag !== "" && tag !== PREDICTED) keywords.add(tag);
  }
  const stated = (known.level !== null || known.errorRate !== null) && !tags.includes(PREDICTED);
  return { keywords: [...keywords], known: stated ? known : null };
}

/** Canvas has no tags, but keeps a question's title. */
export function titleWithDifficulty(name: string, difficulty: AttachedDifficulty | null): string {
  if (difficulty === null || difficulty.basis === "UNINFORMED") return name;
  const predicted = difficulty.basis === "PREDICTED" ? "predicted " : "";
  return `${name} [${predicted}level ${difficulty.level}, error ${percent(difficulty)}%]`;
}

export function splitTitle(title: string): { name: string; known: DatasetQuestion["known"] } {
  const [suffix = "", predicted, level, error] = / ?\[(predicted )?level ([1-5]), error (\d\d?)%\]$/.exec(title) ?? [];
  const known = level && !predicted ? { level: Number(level), errorRate: Number(error) / 100 } : null;
  return { name: title.slice(0, title.length - suffix.length).trim(), known };
}
