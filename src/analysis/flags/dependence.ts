import type { Flag, GroupComparison } from "../../domain/calibration.js";

import { THRESHOLDS } from "./thresholds.js";
import { flag, percent } from "./wording.js";

/** Residuals correlate negatively by construction, the more so on a short test, so Q3 is read against its mean. */
export function mayDepend(q3: number, meanQ3: number): boolean {
  return q3 - meanQ3 >= THRESHOLDS.q3;
}

/**
 * One student who slips on two easy questions is enough for a large Q3. So those who passed the other question, which
 * `comparison.group` names, must also do better on this one beyond chance, allowing for the `pairs` that were searched.
 */
export function dependenceFlag(comparison: GroupComparison | undefined, pairs: number): Flag | null {
  if (
    !comparison ||
    comparison.successRate <= comparison.othersSuccessRate ||
    comparison.p * pairs >= THRESHOLDS.dependenceP
  )
    return null;
  return flag(
    "DEPENDENT",
    `This question goes together with ${comparison.group}: ${percent(comparison.successRate)} of those who did well on that one ` +
      `did well on this, against ${percent(comparison.othersSuccessRate)} of equally able students who did not.`,
    "Check whether one gives the other away, or both ask the same thing. Keep only one of them in a quiz.",
  );
}
