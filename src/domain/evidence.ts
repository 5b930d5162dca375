import type { Bloom, BloomKnowledge, BloomProcess } from "./bloom.js";

/** How alike a question's written answers are, by Greedy String Tiling (Padó 2017, §4). It needs no marks. */
export interface AnswerVariation {
  /** How many answers were not empty. */
  answers: number;
  /** The mean over pairs of answers and both directions, from 0 (nothing shared) to 1 (all the same). */
  similarity: number;
  /** What sampling the pairs leaves uncertain; 0 where every pair was compared. */
  standardError: number;
  /** The same mean between each answer and the reference answer closest to it. Null without one. */
  referenceSimilarity: number | null;
  /** One direction of that: the mean share of the reference answer that an answer covers. */
  referenceCoverage: number | null;
}

/** What is known of a question before any answer is marked. */
export interface QuestionEvidence {
  /** Null for a question with no wording. */
  bloom: Bloom | null;
  /** Null with fewer than two written answers. */
  variation: AnswerVariation | null;
}

/** The sources that one regression joins into the prior. */
export const PRIOR_SOURCES = ["TEXT_MODEL", "TEXT_LENGTH", "BLOOM", "VARIATION"] as const;
export type PriorSource = (typeof PRIOR_SOURCES)[number];

export const EVIDENCE_SOURCES = [...PRIOR_SOURCES, "EARLIER_RESPONSES", "STATED", "RESPONSES"] as const;
export type EvidenceSource = (typeof EVIDENCE_SOURCES)[number];

/** One source's part in a difficulty estimate. */
export interface SourceEstimate {
  source: EvidenceSource;
  /** What this source says by itself. */
  logit: number;
  /** How much of that is believed: 0 is nothing, and 1 is all of it. */
  weight: number;
  /** The logits by which it moves the estimate. The shifts add up to its distance from the scale's mean difficulty. */
  shift: number;
}

export interface EstimateEvidence extends QuestionEvidence {
  sources: SourceEstimate[];
}

/** What a course has shown of one source. */
export interface SourceRecord {
  /** What its estimates are multiplied by in the prior. It falls to 0 where they do not predict. */
  weight: number;
  /** How many questions had both this source and a known difficulty. */
  questions: number;
  /** Their worth in perfectly measured questions. */
  information: number;
  /** The squared error, in squared logits, that it saved over those in cross-validation. */
  explained: number;
  /** The mean and variance of its scores over the course. The mean is null where it has scored no question. */
  centre: number | null;
  variance: number;
}

/** The regression that joins the sources, as fitted to one course. */
export interface CoursePrior {
  sources: Record<PriorSource, SourceRecord>;
  /** By scale: the mean and spread of the true difficulties. */
  scales: { id: string; mean: number; sd: number }[];
  /** The predictor whose record that of `TEXT_MODEL` is. It says nothing of any other. */
  textModel?: string;
}

export interface Coefficient {
  term: string;
  estimate: number;
  standardError: number;
  t: number;
  p: number;
}

/** As R's `summary(lm(y ~ 0 + …))` gives it, so R² is measured about 0. */
export interface LinearModel {
  observations: number;
  /** A term that the earlier ones determine is left out. */
  coefficients: Coefficient[];
  residualDf: number;
  rSquared: number;
  adjustedRSquared: number;
  f: number;
  p: number;
}

export interface RankCorrelation {
  observations: number;
  rho: number;
  p: number;
}

export const DIFFICULTY_MODELS = [
  "PROCESS_FROM_WORDING",
  "PROCESS",
  "KNOWLEDGE",
  "PROCESS_AND_KNOWLEDGE",
  "VARIATION",
  "PROCESS_KNOWLEDGE_AND_VARIATION",
  "ANSWER_PRESENTED",
] as const;
export type DifficultyModelName = (typeof DIFFICULTY_MODELS)[number];

/** A cell of Padó's Table 4. A null level stands for all of them. */
export interface MeanDifficulty {
  process: BloomProcess | null;
  knowledge: BloomKnowledge | null;
  questions: number;
  mean: number;
}

/** The analyses of Padó 2017, §3 and §4, on one course's Rasch difficulties. Each is missing where too few questions allow it. */
export interface DifficultyStudy {
  models: (LinearModel & { name: DifficultyModelName })[];
  means: MeanDifficulty[];
  answerSimilarity: RankCorrelation | null;
  referenceSimilarity: RankCorrelation | null;
}
