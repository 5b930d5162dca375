import { cached } from "../../domain/collections.js";
import { DatasetBuilder } from "../../domain/dataset-builder.js";
import { ResponseStatus, type Dataset } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { listed, quoted } from "../../domain/phrases.js";
import { idKey } from "../reports.js";
import { isMissing, place, type Table } from "../table/table.js";
import type { Key } from "./key.js";
import type { MatrixLayout } from "./matrix-layout.js";
import { readMatrixRows, startMatrix } from "./matrix-rows.js";
import { addPlainQuestion, setMaximum } from "./questions.js";

const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const DIGITS = [..."123456789"];
const TRUTHS = ["T", "F"];

/** A matrix of the options that students chose, as letters or as numbers from 1, scored by a key. */
export function readOptionMatrix(table: Table, layout: MatrixLayout, key: Key): Dataset {
  const builder = new DatasetBuilder();
  startMatrix(table, layout, builder);
  const typed = layout.questions.map(() => new Set<string>());
  readMatrixRows(table, layout, new DatasetBuilder(), ({ cells }) => {
    layout.questions.forEach(({ column }, question) => cells[column] && typed[question].add(cells[column]));
  });
  const used = typed.map((cells) => new Set(Array.from(cells, (cell) => tidy(cell.trim()))));
  const everywhere = new Set([...used.flatMap((cells) => [...cells]), ...[...key.values()].map(tidy)]);

  const omissions = new Set<string>();
  const questions = layout.questions.map(({ id, column }, question) => {
    const right = tidy(key.get(idKey(id)) ?? "");
    const labels = labelsFor(right, used[question], everywhere);
    const keyBits = bitsOf(labels, right);
    if (!keyBits) {
      const fault = right === "" ? "has no key" : `has the key ${quoted(right)}, which is no option's letter or number`;
      throw new FileError(table.name, place(layout.header, column), `question ${quoted(id)} ${fault}.`);
    }
    const options = labels.map((text, index) => {
      const correct = (keyBits & (1 << index)) !== 0;
      return { text, html: null, correct, credit: correct ? 1 / right.length : 0 };
    });
    addPlainQuestion(builder, id, { type: right.length > 1 ? "MULTIPLE_CHOICE" : "SINGLE_CHOICE", options });
    setMaximum(builder, question, 1, 1);
    return { column, labels, keyBits, bits: new Map<string, number | null>() };
  });

  readMatrixRows(table, layout, builder, (row, attempt) => {
    questions.forEach(({ column, labels, keyBits, bits }, question) => {
      const cell = row.cells[column];
      const chosen = cell
        ? cached(bits, cell, () => (isMissing(cell) ? null : bitsOf(labels, tidy(cell.trim()))))
        : null;
      if (chosen === null) return;
      if (chosen === 0) omissions.add(cell.trim());
      const status = chosen === 0 ? ResponseStatus.BLANK : ResponseStatus.MARKED;
      builder.responses.add(attempt, question, status, Number(chosen === keyBits), { chosen });
    });
  });
  if (omissions.size > 0) {
    const codes = listed([...omissions].map(quoted));
    builder.warn("OMISSION_CODES", `${table.name}: ${codes} is no option, so it counts as a skipped question.`);
  }
  return builder.build();
}

/** "a, c" becomes "AC", and "true" "T". */
function tidy(cell: string): string {
  return cell
    .toUpperCase()
    .replace(/^(T)RUE$|^(F)ALSE$|[.,]0+$/, "$1$2")
    .replace(/[\s,;|+]/g, "");
}

/** Options run from the first without a gap. What lies beyond one, such as 8 after 1 to 5, codes an omission. */
function labelsFor(right: string, used: Set<string>, everywhere: Set<string>): string[] {
  if (TRUTHS.includes(right) && !LETTERS.slice(0, 5).some((letter) => used.has(letter))) return TRUTHS;
  const alphabet = DIGITS.includes(right[0]) ? DIGITS : LETTERS;
  const keyed = Math.max(...[...right].map((label) => alphabet.indexOf(label)));
  const gap = alphabet.findIndex((label, index) => index > keyed && !everywhere.has(label));
  const possible = gap < 0 ? alphabet : alphabet.slice(0, gap);
  const chosen = [...used].filter((cell) => bitsOf(possible, cell) !== 0).join("");
  return possible.slice(
    0,
    Math.max(
      keyed,
      1,
      possible.findLastIndex((label) => chosen.includes(label)),
    ) + 1,
  );
}

function bitsOf(labels: string[], cell: string): number {
  const indexes = [...cell].map((label) => labels.indexOf(label));
  return indexes.includes(-1) ? 0 : indexes.reduce((bits, index) => bits | (1 << index), 0);
}
