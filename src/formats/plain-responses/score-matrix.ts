import { DatasetBuilder } from "../../domain/dataset-builder.js";
import { ResponseStatus, type Dataset } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { counted, listed, quoted } from "../../domain/phrases.js";
import { parseMark } from "../table/numbers.js";
import { cellAt, isMissing, place, type Row, type Table } from "../table/table.js";
import type { MatrixLayout } from "./matrix-layout.js";
import { readMatrixRows, startMatrix } from "./matrix-rows.js";
import { addPlainQuestion, setMaximum } from "./questions.js";

export function readScoreMatrix(table: Table, layout: MatrixLayout): Dataset {
  const builder = new DatasetBuilder();
  startMatrix(table, layout, builder);
  for (const { id } of layout.questions) addPlainQuestion(builder, id);
  const columns = Int32Array.from(layout.questions, ({ column }) => column);
  const highest = new Float64Array(columns.length);
  let stated: (number | null)[] = [];
  let dashes = 0;

  /** Null for a question that was not shown. */
  function otherThanNumber(row: Row, column: number): number | null {
    const cell = cellAt(row, column);
    if (isMissing(cell)) return null;
    if (/^(true|false)$/i.test(cell)) return Number(cell.length === 4);
    if (cell === "-") return (dashes++, null);
    const advice = /^[a-z]$/i.test(cell)
      ? " If these are the options that students chose, add a key: a table headed item,key."
      : "";
    throw new FileError(table.name, place(row, column), `${quoted(cell)} is not a mark.${advice}`);
  }

  function readRow(row: Row, attempt: number): void {
    for (let question = 0; question < columns.length; question++) {
      const cell = row.cells[columns[question]];
      if (!cell) continue;
      const score = parseMark(cell) ?? otherThanNumber(row, columns[question]);
      if (score === null) continue;
      if (score > highest[question]) highest[question] = score;
      builder.responses.add(attempt, question, ResponseStatus.MARKED, score);
    }
  }
  readMatrixRows(table, layout, builder, readRow, (row) => {
    stated = Array.from(columns, (column) => parseMark(cellAt(row, column)));
  });
  highest.forEach((mark, question) => setMaximum(builder, question, mark, stated[question] ?? null));

  if (dashes > 0) {
    builder.warn(
      "DASHES",
      `${table.name}: ${counted(dashes, "cell")} with a dash will count as not shown. Write 0 for a skipped question.`,
    );
  }
  const dataset = builder.build();
  warnOfCodes(table.name, dataset, highest);
  return dataset;
}

/** Numbers that stand for something else are read as marks without any error, so say when they look like that. */
function warnOfCodes(file: string, { responses, questions, warnings }: Dataset, highest: Float64Array): void {
  if (responses.score.length >= 50 && responses.score.every((score) => score >= 1 && Number.isInteger(score))) {
    const message = `${file} holds no 0. If its numbers are the options that students chose, add a key: a table headed item,key.`;
    warnings.push({ code: "OPTIONS_WITHOUT_KEY", message });
  }
  const suspect = highest.map((mark) => Number(/^9+$/.test(String(mark))));
  if (!suspect.includes(1)) return;
  responses.score.forEach((score, row) => {
    const question = responses.question[row];
    if (score > 0.4 * highest[question] && score < highest[question]) suspect[question] = 0;
  });
  const ids = questions.filter((_, question) => suspect[question]).map(({ id }) => id);
  if (ids.length === 0) return;
  const message = `${file}: question ${listed(ids)} has a mark such as 9 or 99 far above the rest. If that is a code for a missing answer, empty those cells.`;
  warnings.push({ code: "MISSING_CODES", message });
}
