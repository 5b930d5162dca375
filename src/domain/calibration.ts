import type { AttemptRule } from "./dataset.js";
import type { Normal } from "./difficulty.js";
import type { Notice } from "./errors.js";

export const CALIBRATION_METHODS = ["BAYES", "MML", "CML", "JML"] as const;
export type CalibrationMethod = (typeof CALIBRATION_METHODS)[number];

/** Where an earlier calibration put a question. Later ones keep that scale's origin. */
export interface Anchor {
  scale: string;
  logit: number;
  se: number;
  /** How many of this dataset's responses it rested on. With no more than that, a move is a change of marks, not drift. */
  responses?: number;
}

export interface CalibrationSettings {
  method: CalibrationMethod;
  attemptRule: AttemptRule;
  /** By question index. */
  anchors?: (Anchor | null)[];
  /** By question index, in logits, for the Bayesian method. Priors move estimates, never the scale's origin. */
  priors?: (Normal | null)[];
}

export const PRIOR_RULE = "A prior needs a mean from -10 to 10 logits and a standard deviation from 0.01 to 100.";

export function isUsablePrior({ mean, sd }: Normal): boolean {
  return Math.abs(mean) <= 10 && sd >= 0.01 && sd <= 100;
}

/** What the marked responses of a dataset say, with no help from the questions' text. */
export interface CourseCalibration {
  method: CalibrationMethod;
  attemptRule: AttemptRule;
  /** How many students were counted. */
  studentCount: number;
  scales: Scale[];
  /** By question index. */
  questions: QuestionStatistics[];
  /** By quiz index. */
  quizzes: QuizStatistics[];
  /** By student index; null for one who was not counted. */
  abilities: (Ability | null)[];
  warnings: Notice[];
}

/** A group of questions that shared students or shared questions link. */
export interface Scale {
  id: string;
  questionCount: number;
  studentCount: number;
  /** The students' abilities. */
  population: Normal;
  /** The questions' difficulties. */
  difficulties: Normal;
  /** Of the EAP abilities. */
  reliability: number | null;
  wleReliability: number | null;
  /** Marginal, conditional or joint, as the method is. */
  logLikelihood: number;
  /** Whether the weaker and the stronger half of the students find the same questions hard. */
  andersen: AndersenTest | null;
  /** Over all pairs of questions. A single Q3 is read against this. */
  meanQ3: number | null;
  /** What all the scale's questions together tell of each ability. */
  information: InformationPoint[];
}

export interface AndersenTest {
  likelihoodRatio: number;
  df: number;
  p: number;
  /** How many questions could be estimated in both halves. */
  questionCount: number;
}

export interface InformationPoint {
  ability: number;
  information: number;
}

export interface QuizStatistics {
  /** Cronbach's alpha over the quiz's slots. */
  alpha: number | null;
  /** The counted attempts that have a mark in every slot, on which alpha rests. */
  completeAttempts: number;
  /** What one attempt tells of each ability. A random slot counts as the mean of its questions. */
  information: InformationPoint[];
}

export interface QuestionStatistics {
  /** How many responses were used. */
  responses: number;
  /** Null where there are no responses, or where a plain method set the question aside. */
  measure: Measure | null;
  /** The mean share of the marks earned. */
  facility: number | null;
  itemRest: number | null;
  /** Mean squares, averaged over each student's posterior ability. */
  infit: number | null;
  outfit: number | null;
  /** Up to six groups of about equal size, weakest first. */
  abilityGroups: AbilityGroup[];
  /** By option index; empty where the choices are unknown. */
  options: OptionStatistics[];
  /** Each section against all other students. */
  sections: GroupComparison[];
  /** Each term's sitting of a quiz against all the others, oldest first. Empty where there was only one. */
  sittings: GroupComparison[];
  /** The question whose residuals most clearly follow this one's. */
  closest: { questionId: string; q3: number } | null;
  /** Rare: each asks the instructor to act. */
  flags: Flag[];
  notes: Notice[];
}

export const FLAG_CODES = [
  "MISKEY",
  "NEGATIVE_DISCRIMINATION",
  "NO_DISCRIMINATION",
  "MISFIT",
  "DRIFT",
  "DIF",
  "DEPENDENT",
  "HIGH_VARIATION",
  "MISUNDERSTOOD",
] as const;
export type FlagCode = (typeof FLAG_CODES)[number];

/** Its `message` is the reason, then the remedy. */
export interface Flag extends Notice {
  code: FlagCode;
  reason: string;
  remedy: string;
  /** For `MISKEY`: the indices of the options that are likely to be the right ones. */
  suggestedKey: number[] | null;
}

/** An instructor's word that a flag on this wording of a question is no fault. */
export interface Dismissal {
  code: FlagCode;
  wordingHash: string;
}

export interface AbilityGroup {
  /** Their mean ability on the other questions, in logits. */
  ability: number;
  /** The mean share of the marks that they earned. */
  share: number;
  count: number;
}

export interface OptionStatistics {
  count: number;
  /** Of the students whose choice is known, those who left the question blank included. */
  share: number;
  /** The share in the weakest, middle and strongest third of the scale's students; null for a third with nobody. */
  shareByAbility: (number | null)[];
  /** The mean WLE of those who chose it. */
  meanAbility: number | null;
  /** The correlation of choosing it with the marks on the other questions. */
  restCorrelation: number | null;
}

/** A Mantel-Haenszel comparison of one group with other students of the same ability. */
export interface GroupComparison {
  group: string;
  responses: number;
  /** The share who did well, among those of the group who have equally able others to be compared with. */
  successRate: number;
  /** The same for those others, weighted to the group's abilities. */
  othersSuccessRate: number;
  /** The others' odds of success over the group's. Null where it is zero or infinite. */
  oddsRatio: number | null;
  /** ETS's delta, −2.35 × the log odds ratio. Negative where the question is harder for the group. */
  delta: number | null;
  seLogOdds: number | null;
  chiSquare: number;
  p: number;
}

export interface Measure {
  scale: string;
  logit: number;
  se: number;
  /** With `high`, the 95% interval. */
  low: number;
  high: number;
  /** Partial credit thresholds in logits; their mean is `logit`. */
  steps: number[];
  stepSe: number[];
  /** The share of the marks that each category earns, lowest first: one more than there are steps. */
  credits: number[];
  /** The share of the marks that this scale's students are expected to lose. */
  errorRate: number;
}

export interface Ability {
  scale: string;
  wle: number;
  wleSe: number;
  eap: number;
  eapSe: number;
}
