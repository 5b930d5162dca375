/** Error rates at which levels 2, 3, 4 and 5 begin. */
export const DEFAULT_LEVEL_CUTS: readonly number[] = [0.1, 0.25, 0.45, 0.65];

/** Of levels 1 to 5. */
export const LEVEL_NAMES: readonly string[] = ["very easy", "easy", "medium", "hard", "very hard"];

export function levelOf(errorRate: number, cuts: readonly number[]): number {
  return 1 + cuts.filter((cut) => errorRate >= cut).length;
}

/** A normal belief about a difficulty or an ability, in logits. */
export interface Normal {
  mean: number;
  sd: number;
}

export const DIFFICULTY_BASES = ["MEASURED", "PREDICTED", "STATED", "UNINFORMED"] as const;
export type DifficultyBasis = (typeof DIFFICULTY_BASES)[number];

/** The one estimate that users see for a question. */
export interface Difficulty {
  logit: number;
  /** With `high`, the 95% interval. */
  low: number;
  high: number;
  /** The share of the marks that this course's students are expected to lose. */
  errorRate: number;
  level: number;
  basis: DifficultyBasis;
  /** Logits compare only within one scale. Null while the course has none. */
  scale: string | null;
}

/** The central 95% of a normal belief. */
export function interval({ mean, sd }: Normal): { low: number; high: number } {
  return { low: mean - 1.959964 * sd, high: mean + 1.959964 * sd };
}
