import { hash } from "node:crypto";
import { groupBy } from "../../domain/collections.js";
import type { Normal } from "../../domain/difficulty.js";
import type { QuestionContent } from "../../domain/question.js";
import { sum } from "../../psychometrics/statistics.js";
import { FOLD_COUNT } from "./cross-validation.js";
import type { Example } from "./design.js";
import type { QuestionEncodings } from "./encodings.js";
import { questionFeatures } from "./features.js";
import { copyKey, dealFolds } from "./folds.js";
import type { DifficultyModel } from "./model.js";
import { notesOf, questionParts } from "./question-parts.js";
import { precisionOf } from "./spread.js";

/** A difficulty that was estimated without any help from the question's text. */
export interface DifficultyTarget {
  logit: number;
  se: number;
  scale: string;
}

export interface Case extends DifficultyTarget, Example {
  /** Its place among the questions given. */
  question: number;
  content: QuestionContent;
  copyKey: string;
}

export interface Origin {
  mean: number;
  sampleSize: number;
}

/** In an order that follows from their content, so that even rounding does not depend on the order given. */
export function trainingCases(
  questions: QuestionContent[],
  encodings: QuestionEncodings | null,
  targets: (DifficultyTarget | null)[],
): Case[] {
  const cases = questions.flatMap((content, question) => {
    const target = targets[question];
    if (!isLesson(content, target)) return [];
    const { logit, se, scale } = target;
    const order = hash("sha256", JSON.stringify([content, logit, se, scale]));
    const example = exampleOf(content, encodings, question);
    return [{ logit, se, scale, ...example, question, content, copyKey: copyKey(content), order }];
  });
  return cases.sort((a, b) => Number(a.order > b.order) - Number(a.order < b.order));
}

export function isLesson(content: QuestionContent, target: DifficultyTarget | null): target is DifficultyTarget {
  return target !== null && Number.isFinite(target.logit + target.se) && content.text.trim() !== "";
}

export function exampleOf(question: QuestionContent, encodings: QuestionEncodings | null, row: number): Example {
  const encoding = encodings && encodings.values.subarray(row * encodings.width, (row + 1) * encodings.width);
  return { ...questionFeatures(question), encoding };
}

/** Equal where all that a model reads of two questions is. */
export function contentHash(content: QuestionContent): string {
  const read = [content.type, questionParts(content), notesOf(content), content.chapter];
  return hash("sha256", JSON.stringify(read)).slice(0, 16);
}

/**
 * What a model said of a question while that was held out. Null where it has learned only from a copy, so that no
 * prediction is unbiased, and undefined for a question that is new to it.
 */
export function recall({ known }: DifficultyModel): (content: QuestionContent) => Normal | null | undefined {
  const heldOut = new Map(known.map((each) => [each.content, each.heldOut]));
  const copies = new Set(known.map((each) => each.copies));
  return (content) =>
    heldOut.get(contentHash(content)) ?? (copies.has(copyKey(content).slice(0, 16)) ? null : undefined);
}

export function foldsOf(cases: Case[]): number[] {
  return dealFolds(
    cases.map((each) => each.copyKey),
    FOLD_COUNT,
  );
}

function meanOf(cases: DifficultyTarget[]): number {
  return sum(cases.map(({ logit, se }) => logit * precisionOf(se))) / sum(cases.map(({ se }) => precisionOf(se)));
}

export function originsOf(cases: DifficultyTarget[]): Map<string, Origin> {
  const scales = [...groupBy(cases, ({ scale }) => scale)];
  return new Map(scales.map(([id, members]) => [id, { mean: meanOf(members), sampleSize: members.length }]));
}

/** For each fold, and last for none, a scale's origin as the other cases show it. */
export function originsWithout(cases: Case[], folds: number[]): ((scale: string) => Origin)[] {
  return Array.from({ length: FOLD_COUNT + 1 }, (_, fold) => {
    const others = cases.filter((_, row) => folds[row] !== fold);
    const [origins, unseen] = [originsOf(others), { mean: meanOf(others), sampleSize: 0 }];
    return (scale) => origins.get(scale) ?? unseen;
  });
}
