import { indices } from "../../psychometrics/response-matrix.js";
import { sum } from "../../psychometrics/statistics.js";

/** A mark's level is its share of the question's marks, in whole per cent. */
export const LEVELS = 101;
const MOST_CATEGORIES = 11;

/** How one question's marks become the ordered categories of the partial credit model. */
export interface Categories {
  ofLevel: Uint8Array;
  /** By category: the share of the marks that it earns, and how many responses it holds. */
  credits: number[];
  counts: number[];
  /** There were too many different marks, so they were rounded to tenths. */
  rounded: boolean;
}

/**
 * Each level that somebody earned is a category, in order, so one that nobody earned leaves no gap. Where everybody
 * earned the same, no marks and full marks are added, so that there is something to be likelier than.
 * `keepFull` keeps full marks in any case: that nobody reached them is evidence of difficulty, which a prior can use.
 */
export function categoriesOf(
  levelCounts: Uint32Array,
  levelShares: Float64Array,
  keepFull: boolean,
): Categories | null {
  const earned = indices(LEVELS).filter((level) => levelCounts[level] > 0);
  if (earned.length === 0) return null;
  const rounded = earned.length > MOST_CATEGORIES;
  const bandOf = (level: number): number => (rounded ? 10 * Math.round(level / 10) : level);
  const used = new Set(earned.map(bandOf));
  if (used.size === 1) used.add(0).add(LEVELS - 1);
  if (keepFull) used.add(LEVELS - 1);
  const bands = [...used].sort((a, b) => a - b);

  const ofLevel = new Uint8Array(LEVELS);
  const counts = bands.map(() => 0);
  const shares = bands.map(() => 0);
  for (const level of earned) {
    const category = (ofLevel[level] = bands.indexOf(bandOf(level)));
    counts[category] += levelCounts[level];
    shares[category] += levelShares[level];
  }
  const credits = bands.map((band, category) => (counts[category] ? shares[category] / counts[category] : band / 100));
  return { ofLevel, credits, counts, rounded };
}

export function varies({ counts }: Categories): boolean {
  return counts.filter((count) => count > 0).length > 1;
}

/** The credits once each category has become `scores[category]`. */
export function mergedCredits({ credits, counts }: Categories, scores: readonly number[]): number[] {
  return indices(Math.max(...scores) + 1).map((score) => {
    const members = indices(scores.length).filter((category) => scores[category] === score);
    if (members.length === 1) return credits[members[0]];
    return (
      sum(members.map((member) => credits[member] * counts[member])) / sum(members.map((member) => counts[member]))
    );
  });
}
