import { BLOOM_KNOWLEDGE, BLOOM_PROCESSES, type Bloom } from "../../domain/bloom.js";
import { groupBy } from "../../domain/collections.js";
import type { Normal } from "../../domain/difficulty.js";
import type { AnswerVariation, PriorSource, QuestionEvidence } from "../../domain/evidence.js";
import type { QuestionContent } from "../../domain/question.js";
import { mean } from "../../psychometrics/statistics.js";
import type { EvidenceWeights } from "./weights.js";

/** What each source says of one question, in logits from an origin of the source's own. A silent source is missing. */
export type Scores = Partial<Record<PriorSource, number>>;

export interface ScoredQuestion extends QuestionEvidence {
  content: QuestionContent;
  prediction: Normal | null;
}

/** The taxonomy says only that each level is harder than the last. How far to believe that is learned as its weight. */
const BLOOM_STEP = { process: 0.4, knowledge: 0.3 };
/** With fewer answers, their similarity is mostly chance. */
const FEWEST_ANSWERS = 5;
/** Keeps the logarithm of a share finite, and the step from almost nothing to a little from counting for much. */
const SHARE_FLOOR = 0.05;
/** No source may extrapolate further than this many logits. */
const FURTHEST = 2.5;

export function scoresOf(questions: ScoredQuestion[], { slopes }: Pick<EvidenceWeights, "slopes">): Scores[] {
  const similarity = centredByType(questions, ({ similarity }) => similarity);
  const coverage = centredByType(questions, ({ referenceCoverage }) => referenceCoverage);
  return questions.map(({ content, prediction, bloom }, index) => {
    const scores: Scores = {};
    if (prediction) scores.TEXT_MODEL = prediction.mean;
    if (bloom) scores.BLOOM = bloomScore(bloom);
    const lengths = content.referenceAnswers.map((answer) => answer.trim().length).filter(Boolean);
    if (lengths.length > 0) scores.TEXT_LENGTH = slopes.referenceLength * Math.log(20 + Math.min(1000, ...lengths));
    if (similarity[index] !== null) {
      const score = slopes.similarity * similarity[index] + slopes.referenceCoverage * (coverage[index] ?? 0);
      scores.VARIATION = Math.max(-FURTHEST, Math.min(FURTHEST, score));
    }
    return scores;
  });
}

/** 0 for the commonest kind of question, which asks to understand a concept. */
export function bloomScore({ process, knowledge }: Bloom): number {
  return (
    BLOOM_STEP.process * (BLOOM_PROCESSES.indexOf(process) - 1) +
    BLOOM_STEP.knowledge * (BLOOM_KNOWLEDGE.indexOf(knowledge) - 1)
  );
}

export function logShare(share: number): number {
  return Math.log(share + SHARE_FLOOR);
}

export function shareOfLog(logarithm: number): number {
  return Math.min(1, Math.exp(logarithm) - SHARE_FLOOR);
}

/** Similarity depends on the language and on the length of the answers, so it compares only within a course and a type. */
function centredByType(
  questions: ScoredQuestion[],
  shareOf: (variation: AnswerVariation) => number | null,
): (number | null)[] {
  const known = questions.flatMap(({ content: { type }, variation }, index) => {
    const share = variation && variation.answers >= FEWEST_ANSWERS ? shareOf(variation) : null;
    return share === null ? [] : { type, index, value: logShare(share) };
  });
  const centred: (number | null)[] = questions.map(() => null);
  for (const alike of groupBy(known, ({ type }) => type).values()) {
    if (alike.length < 2) continue;
    const centre = mean(alike.map(({ value }) => value));
    for (const { index, value } of alike) centred[index] = value - centre;
  }
  return centred;
}
