import type { QuestionType } from "./question.js";

/** The types whose answers may be free text that a person marks. */
export const FREE_TEXT_TYPES: readonly QuestionType[] = ["ESSAY", "SHORT_ANSWER", "OTHER"];

/** Whether a question's answers are parsed and tested for entailment, and why (Padó 2017, §5.5). */
export interface Depth {
  deep: boolean;
  basis: "DIFFICULTY" | "BLOOM" | "VARIATION" | "UNSUPPORTED" | "PENDING";
  reason: string;
}

/** A person's mark in a marking sheet. */
export interface MarkRow {
  score: number;
  /** Whether the answer was drawn at random. */
  spotCheck: boolean;
  /** What the grader had suggested for a spot check, once a run has recorded it. */
  checked: { score: number; confidence: number } | null;
}
