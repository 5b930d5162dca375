import type { Flag } from "../../domain/calibration.js";
import type { Comparison } from "../calibration/question-responses.js";
import { THRESHOLDS } from "./thresholds.js";
import { flag, quoted } from "./wording.js";

/** The comparisons that are both large and beyond chance, clearest first. Two groups make one test, not two. */
function clear(comparisons: Comparison[]): Comparison[] {
  const tests = comparisons.length === 2 ? 1 : comparisons.length;
  const large = ({ oddsRatio }: Comparison): boolean =>
    oddsRatio === null || Math.abs(Math.log(oddsRatio)) >= THRESHOLDS.groupLogits;
  return comparisons
    .filter((own) => large(own) && own.p * tests < THRESHOLDS.groupP)
    .sort((a, b) => b.chiSquare - a.chiSquare);
}

function difference({ oddsRatio, harder }: Comparison): string {
  const size = oddsRatio === null ? "much" : `${Math.abs(Math.log(oddsRatio)).toFixed(1)} logits`;
  return `${size} ${harder ? "harder" : "easier"}`;
}

export function unfairFlag(sections: Comparison[]): Flag | null {
  const found = clear(sections);
  const section = (sections.length === 2 && found.find(({ harder }) => harder)) || found[0];
  if (!section) return null;
  return flag(
    "DIF",
    `This question is ${difference(section)} for ${quoted(section.group)} than for other students of the same ability.`,
    "Check whether it relies on wording, background or teaching that the groups do not share.",
  );
}

const DRIFT_REMEDY =
  "Check whether its answer has been passed around, or its topic is taught differently. If so, replace it.";

/** `sittings` are oldest first. */
export function driftFlag(sittings: Comparison[]): Flag | null {
  const found = clear(sittings);
  const sitting = sittings.length === 2 && found.includes(sittings[1]) ? sittings[1] : found[0];
  if (!sitting) return null;
  const reason = `This question was ${difference(sitting)} in ${quoted(sitting.group)} than at other times, for students of the same ability.`;
  return flag("DRIFT", reason, DRIFT_REMEDY);
}

/** `moved` is in logits, for a question that no longer agrees with its anchor. */
export function anchorDriftFlag(moved: number | undefined): Flag | null {
  if (moved === undefined) return null;
  const change = `${Math.abs(moved).toFixed(1)} logits ${moved > 0 ? "harder" : "easier"}`;
  return flag("DRIFT", `This question has become ${change} since the last calibration.`, DRIFT_REMEDY);
}
