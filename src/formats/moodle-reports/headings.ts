import type { DatasetBuilder } from "../../domain/dataset-builder.js";
import { latinDigits } from "../table/numbers.js";

/** The part that differs among headings made from one template: "1a" and "2" from "Q. 1a" and "Q. 2". */
export function labelsOf(headings: string[]): string[] {
  const [first] = headings;
  const numbered = /^(\P{Nd}*)\p{Nd}/u.exec(first)?.[1] ?? first;
  let prefix = numbered.length;
  while (!headings.every((heading) => heading.startsWith(first.slice(0, prefix)))) prefix--;
  // Some languages put the word after the number.
  const word = headings.length > 1 || prefix === 0 ? (/\P{Nd}*$/u.exec(first)?.[0] ?? "") : "";
  const suffix = headings.every((heading) => heading.endsWith(word)) ? word.length : 0;
  return headings.map((heading, index) => heading.slice(prefix, heading.length - suffix).trim() || String(index + 1));
}

/**
 * Slots are joined by their place, and a teacher may have moved the columns. Numbers that a teacher set in the quiz,
 * such as "1a", say nothing of the order.
 */
export function inQuizOrder<Column extends { label: string }>(columns: Column[]): Column[] {
  const numberOf = ({ label }: Column): number => Number(latinDigits(label));
  const sorted = columns.toSorted((a, b) => numberOf(a) - numberOf(b));
  return sorted.every((column, index) => numberOf(column) === index + 1) ? sorted : columns;
}

/** A report with a question's column deleted has another shape than its quiz, so no other file finds it. */
export function warnOfDeletedColumns(file: string, labels: string[], builder: DatasetBuilder): void {
  const numbers = new Set(labels.map((label) => Number(latinDigits(label))));
  const absent = labels.findIndex((_, index) => !numbers.has(index + 1)) + 1;
  if (absent === 0 || numbers.size < labels.length || ![...numbers].every(Number.isInteger)) return;
  builder.warn(
    "COLUMN_DELETED",
    `${file} has no column for question ${absent}. If it was deleted, the report cannot be joined to the quiz's other files: download it again.`,
  );
}
