import { BLOOM_PROCESSES } from "../../domain/bloom.js";
import type { Flag, QuestionStatistics } from "../../domain/calibration.js";
import { groupBy } from "../../domain/collections.js";
import type { QuestionEvidence } from "../../domain/evidence.js";
import type { QuestionContent } from "../../domain/question.js";
import { median } from "../../psychometrics/statistics.js";
import { THRESHOLDS } from "../flags/thresholds.js";
import { flag, percent } from "../flags/wording.js";
import { bloomScore, logShare, shareOfLog } from "./scores.js";
import type { EvidenceWeights } from "./weights.js";

export interface VariedQuestion extends QuestionEvidence {
  content: QuestionContent;
  statistics: Pick<QuestionStatistics, "responses" | "facility">;
  /** The logit that its file states. */
  stated: number | null;
}

/** How many of a course's questions it takes for their spread to count as much as other courses'. */
const SPREAD_QUESTIONS = 8;
const MAD_TO_SD = 1.4826;

/** Answers that vary far more than the question's intended level predicts (Padó 2017, §4). It needs no marks. */
export function highVariationFlags(
  questions: VariedQuestion[],
  { similarity: usual }: EvidenceWeights,
): (Flag | null)[] {
  const cases = questions.flatMap((question, index) => {
    const { bloom, variation, stated } = question;
    if (!bloom || !variation || variation.answers < THRESHOLDS.responses) return [];
    const expected = usual.mean - usual.fall * (stated ?? bloomScore(bloom));
    return { ...question, bloom, variation, index, expected, residual: logShare(variation.similarity) - expected };
  });
  const flags: (Flag | null)[] = questions.map(() => null);
  for (const alike of groupBy(cases, ({ content }) => content.type).values()) {
    const residuals = alike.map(({ residual }) => residual);
    const middle = median(residuals);
    const spread = MAD_TO_SD * median(residuals.map((residual) => Math.abs(residual - middle)));
    const peers = alike.length - 1;
    const within =
      (SPREAD_QUESTIONS * usual.sd ** 2 + peers * Math.max(spread, usual.sd) ** 2) / (SPREAD_QUESTIONS + peers);
    // A language or a subject has a level of similarity of its own, which the course's other questions show.
    const levelVariance = 1 / (1 / usual.courseSd ** 2 + peers / within);
    const sd = Math.sqrt(within + levelVariance);
    for (const { index, residual, expected, bloom, variation, statistics, stated } of alike) {
      if (residual >= middle && peers > 0) continue;
      const others =
        alike.length > 20 || peers === 0
          ? middle
          : median(alike.flatMap((each) => (each.index === index ? [] : each.residual)));
      const level = (others * levelVariance * peers) / within;
      const invitesVariety = BLOOM_PROCESSES.indexOf(bloom.process) > 3 || bloom.knowledge === "METACOGNITIVE";
      const markedFine = statistics.responses >= THRESHOLDS.responses && statistics.facility! >= 0.5;
      if (invitesVariety || markedFine || (level - residual) / sd < THRESHOLDS.variationZ) continue;
      const intended =
        stated === null ? `a question that asks to ${bloom.process.toLowerCase()}` : "its stated difficulty";
      flags[index] = flag(
        "HIGH_VARIATION",
        `Its ${variation.answers} answers vary far more than is usual for ${intended}: two of them share ` +
          `${percent(variation.similarity)} of their text, where about ${percent(shareOfLog(expected + level))} was expected.`,
        "Read a few of them, to see whether students knew what was being asked.",
      );
    }
  }
  return flags;
}
