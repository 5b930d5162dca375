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
}

export interface CalibrationSettings {
  method: CalibrationMethod;
  attemptRule: AttemptRule;
  /** By question index. */
  anchors?: (Anchor | null)[];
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
  reliability: number | null;
}

export interface QuestionStatistics {
  /** How many responses were used. */
  responses: number;
  /** Null where there are no responses, or where a plain method set the question aside. */
  measure: Measure | null;
  /** The mean share of the marks earned. */
  facility: number | null;
  itemRest: number | null;
  infit: number | null;
  outfit: number | null;
  /** Rare: each asks the instructor to act. */
  flags: Notice[];
  notes: Notice[];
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
