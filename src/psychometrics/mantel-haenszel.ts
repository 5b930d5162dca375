import type { GroupComparison } from "../domain/calibration.js";
import { chiSquareTail } from "./statistics.js";

export type MantelHaenszel = Omit<GroupComparison, "group">;

/** Counts of failures and successes, side by side, in each stratum of ability. */
export type StratifiedCounts = Float64Array;

/**
 * Compares a focal group with everyone else in `all` (Holland and Thayer 1988). The standard error is Robins, Breslow
 * and Greenland's, and chi-square has the continuity correction.
 * Null where no stratum holds both groups and both outcomes.
 */
export function mantelHaenszel(focal: StratifiedCounts, all: StratifiedCounts): MantelHaenszel | null {
  let responses = 0, excess = 0, variance = 0, r = 0, s = 0, pr = 0, mixed = 0, qs = 0; // prettier-ignore
  let matched = 0, right = 0, othersRight = 0; // prettier-ignore
  for (let place = 0; place < all.length; place += 2) {
    const focalWrong = focal[place];
    const focalRight = focal[place + 1];
    const otherWrong = all[place] - focalWrong;
    const otherRight = all[place + 1] - focalRight;
    const n = all[place] + all[place + 1];
    responses += focalWrong + focalRight;
    if (n < 2) continue;
    const others = otherRight + otherWrong;
    if (others > 0) {
      matched += n - others;
      right += focalRight;
      othersRight += ((n - others) * otherRight) / others;
    }
    excess += otherRight - (others * all[place + 1]) / n;
    variance += (others * (n - others) * all[place] * all[place + 1]) / (n * n * (n - 1));
    const concordant = (otherRight * focalWrong) / n;
    const discordant = (otherWrong * focalRight) / n;
    const p = (otherRight + focalWrong) / n;
    r += concordant;
    s += discordant;
    pr += p * concordant;
    mixed += p * discordant + (1 - p) * concordant;
    qs += (1 - p) * discordant;
  }
  if (variance === 0) return null;
  const chiSquare = (Math.abs(excess) - (Math.abs(excess) > 0.5 - 1e-9 ? 0.5 : 0)) ** 2 / variance;
  const finite = r > 0 && s > 0;
  return {
    responses,
    oddsRatio: finite ? r / s : null,
    delta: finite ? -2.35 * Math.log(r / s) : null,
    seLogOdds: finite ? Math.sqrt(pr / (2 * r * r) + mixed / (2 * r * s) + qs / (2 * s * s)) : null,
    chiSquare,
    p: chiSquareTail(chiSquare, 1),
    successRate: right / matched,
    othersSuccessRate: othersRight / matched,
  };
}
