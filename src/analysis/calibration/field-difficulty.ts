import type { Ability, Measure } from "../../domain/calibration.js";
import { expectedErrorRate } from "../../psychometrics/error-rate.js";
import { mean } from "../../psychometrics/statistics.js";

export interface FieldDifficulty {
  /** The question's difficulty less the students' mean ability: positive where it is above them. */
  logit: number;
  /** The share of the marks that they are expected to lose. */
  errorRate: number;
  /** How many of the students have an ability on the question's scale. The rest are left out. */
  studentCount: number;
}

/** A question's difficulty for one student or a group (Wu et al. 2020, definition 2). Null if none is on its scale. */
export function fieldDifficulty(
  measure: Pick<Measure, "scale" | "logit" | "steps" | "credits">,
  abilities: readonly (Ability | null)[],
): FieldDifficulty | null {
  const placed = abilities.filter((ability): ability is Ability => ability?.scale === measure.scale);
  if (placed.length === 0) return null;
  const rates = placed.map(({ eap, eapSe }) =>
    expectedErrorRate(measure.steps, { mean: eap, sd: eapSe }, measure.credits),
  );
  return {
    logit: measure.logit - mean(placed.map(({ eap }) => eap)),
    errorRate: mean(rates),
    studentCount: placed.length,
  };
}
