import type { Flag, GroupComparison, Measure } from "../../domain/calibration.js";
import type { Normal } from "../../domain/difficulty.js";
import { quoted } from "../../domain/phrases.js";
import { expectedErrorRate } from "../../psychometrics/error-rate.js";
import { THRESHOLDS } from "./thresholds.js";
import { flag, percent } from "./wording.js";

const harder = ({ successRate, othersSuccessRate }: GroupComparison): boolean => successRate < othersSuccessRate;

/** The comparisons that are both large and beyond chance, clearest first. Two groups make one test, not two. */
function clear(comparisons: GroupComparison[]): GroupComparison[] {
  const tests = comparisons.length === 2 ? 1 : comparisons.length;
  const large = ({ oddsRatio }: GroupComparison): boolean =>
    oddsRatio === null || Math.abs(Math.log(oddsRatio)) >= THRESHOLDS.groupLogits;
  return comparisons
    .filter((own) => large(own) && own.p * tests < THRESHOLDS.groupP)
    .sort((a, b) => b.chiSquare - a.chiSquare);
}

function rates({ successRate, othersSuccessRate }: GroupComparison): string {
  return `${percent(successRate)} did well on it, against ${percent(othersSuccessRate)} of equally able students`;
}

export function unfairFlag(sections: GroupComparison[]): Flag | null {
  const found = clear(sections);
  const section = (sections.length === 2 && found.find(harder)) || found[0];
  if (!section) return null;
  return flag(
    "DIF",
    `This question is ${harder(section) ? "harder" : "easier"} for ${quoted(section.group)}: ${rates(section)} elsewhere.`,
    "Check whether it relies on wording, background or teaching that the groups do not share.",
  );
}

const DRIFT_REMEDY =
  "Check whether its answer has been passed around, or its topic is taught differently. If so, replace it.";

/** `sittings` are oldest first. */
export function driftFlag(sittings: GroupComparison[]): Flag | null {
  const found = clear(sittings);
  const sitting = sittings.length === 2 && found.includes(sittings[1]) ? sittings[1] : found[0];
  if (!sitting) return null;
  const reason = `This question was ${harder(sitting) ? "harder" : "easier"} in ${quoted(sitting.group)}: ${rates(sitting)} at other times.`;
  return flag("DRIFT", reason, DRIFT_REMEDY);
}

/** `moved` is in logits, for a question that no longer agrees with its anchor. */
export function anchorDriftFlag(
  { steps, credits, errorRate }: Measure,
  population: Normal,
  moved: number | undefined,
): Flag | null {
  if (moved === undefined) return null;
  const before = expectedErrorRate(
    steps.map((step) => step - moved),
    population,
    credits,
  );
  const reason =
    `This question has become ${moved > 0 ? "harder" : "easier"} since the last calibration: students lose ` +
    `${percent(errorRate)} of its marks, where ${percent(before)} was expected.`;
  return flag("DRIFT", reason, DRIFT_REMEDY);
}
