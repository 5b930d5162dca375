import type { BloomProcess } from "./bloom.js";
import type { Difficulty } from "./difficulty.js";
import type { QuestionContent } from "./question.js";

export interface BankQuestion {
  content: QuestionContent;
  difficulty: Difficulty;
  /** The partial credit steps that responses showed, and the share of the marks that each score earns. */
  scoring: { steps: number[]; credits: number[] } | null;
  process: BloomProcess | null;
  /** It must be in every form. */
  required: boolean;
}

/** How many of a form's questions are of some kind. */
export interface Quota<Kind> {
  kind: Kind;
  min: number;
  max: number;
}

export interface Blueprint {
  /** Questions in each form. */
  length: number;
  forms: number;
  /** The share of the marks that the course's students should lose. */
  errorRate: number;
  /** The standard deviation of the questions' difficulties, in logits. */
  spread: number;
  chapters: Quota<string>[];
  processes: Quota<BloomProcess>[];
  allowNearDuplicates: boolean;
  seed: number;
}

/** What the course's students are expected to make of a test. Scores are in marks. */
export interface TestForecast {
  maxScore: number;
  expectedScore: number;
  /** How uncertain that is, because the difficulties are. */
  expectedScoreSe: number;
  /** Between students. */
  scoreSd: number;
  errorRate: number;
  meanLogit: number;
  spread: number;
  reliability: number;
  scoresByAbility: { percentile: number; score: number }[];
}

export interface TestForm extends TestForecast {
  /** Indexes into the bank, easiest first. */
  questions: number[];
}
