import type { Ability, Measure } from "../../domain/calibration.js";
import { groupBy } from "../../domain/collections.js";
import type { Normal } from "../../domain/difficulty.js";
import { expectedErrorRate } from "../../psychometrics/error-rate.js";
import { mean, sum, variance } from "../../psychometrics/statistics.js";

export interface FieldDifficulty {
  /** The question's difficulty less the students' mean ability: positive where it is above them. */
  logit: number;
  /** The share of the marks that they are expected to lose. */
  errorRate: number;
  /** How many of the students have an ability on the question's scale. The rest are left out. */
  studentCount: number;
}

/** In logits. Students this close are pooled, so that a question costs the same for any size of group. */
const BAND_WIDTH = 0.25;

/** One student or a group, for whom questions have a field difficulty (Wu et al. 2020, definition 2). */
export class Field {
  private readonly bandsByScale = new Map<string, (Normal & { size: number })[]>();

  constructor(abilities: readonly (Ability | null)[]) {
    for (const [scale, own] of groupBy(
      abilities.filter((ability) => ability !== null),
      (ability) => ability.scale,
    )) {
      const bands = [...groupBy(own, ({ eap }) => Math.round(eap / BAND_WIDTH)).values()].map((band) => {
        const centres = band.map(({ eap }) => eap);
        const sd = Math.sqrt(variance(centres) + mean(band.map(({ eapSe }) => eapSe * eapSe)));
        return { mean: mean(centres), sd, size: band.length };
      });
      this.bandsByScale.set(scale, bands);
    }
  }

  /** Null if none of the students is on the question's scale. */
  difficultyOf({
    scale,
    logit,
    steps,
    credits,
  }: Pick<Measure, "scale" | "logit" | "steps" | "credits">): FieldDifficulty | null {
    const bands = this.bandsByScale.get(scale);
    if (!bands) return null;
    const studentCount = sum(bands.map(({ size }) => size));
    const average = (of: (band: Normal) => number): number =>
      sum(bands.map((band) => band.size * of(band))) / studentCount;
    return {
      logit: logit - average((band) => band.mean),
      errorRate: average((band) => expectedErrorRate(steps, band, credits)),
      studentCount,
    };
  }
}
