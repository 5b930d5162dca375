import type { DatasetQuestion } from "../domain/dataset.js";

export type StatedDifficulty = NonNullable<DatasetQuestion["known"]>;

/** How an exported question carries its difficulty. Moodle's bank and its random slots can filter by these. */
export function difficultyTags({ level, errorRate }: StatedDifficulty): string[] {
  return [
    ...(level === null ? [] : [`itemwise-level-${level}`]),
    ...(errorRate === null ? [] : [`itemwise-error-${Math.min(99, Math.max(1, Math.round(errorRate * 100)))}`]),
  ];
}

export function splitTags(tags: string[]): { keywords: string[]; known: StatedDifficulty | null } {
  const keywords = new Set<string>();
  const known: StatedDifficulty = { errorRate: null, level: null };
  for (const tag of tags) {
    const [, level, percent] = /^itemwise-(?:level-([1-5])|error-(\d\d?))$/.exec(tag) ?? [];
    if (level) known.level = Number(level);
    else if (percent) known.errorRate = Number(percent) / 100;
    else if (tag !== "") keywords.add(tag);
  }
  return { keywords: [...keywords], known: known.level === null && known.errorRate === null ? null : known };
}
