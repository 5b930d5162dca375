import type { InputFile } from "../domain/dataset.js";
import { FileError } from "../domain/errors.js";
import { quoted } from "../domain/phrases.js";
import type { MarkRow } from "../domain/marking.js";
import { writeCsv } from "./results/csv.js";
import { SourceFile } from "./source-file.js";
import { parseNumber } from "./table/numbers.js";
import { cellAt, columnOf, headerKey, place, type Row } from "./table/table.js";

/** A row of the sheet that `itemwise grade` writes, and reads back with a person's marks in `score`. */
export interface SheetRow {
  id: string;
  questionId: string;
  studentId: string;
  task: "" | "mark" | "spot check";
  text: string;
  score: number | null;
  maxScore: number;
  suggestedScore: number | null;
  confidence: number | null;
  confident: "" | "yes" | "no";
  reasons: string;
}

const COLUMNS = "id questionId studentId task text score maxScore suggestedScore confidence confident reasons".split(
  " ",
) as (keyof SheetRow)[];

export function writeMarkingSheet(rows: SheetRow[]): Uint8Array {
  return writeCsv([COLUMNS, ...rows.map((row) => COLUMNS.map((column) => row[column]))]);
}

/** The marks, by the answers that `find` gives for their ids. */
export async function readMarkingSheet<Answer extends { maxScore: number }>(
  file: InputFile,
  find: (id: string, questionId: string) => Answer | undefined,
): Promise<Map<Answer, MarkRow>> {
  const table = await new SourceFile(file).table();
  const header = table?.head[0];
  const column = (name: keyof SheetRow): number => (header ? columnOf(header, [headerKey(name)]) : -1);
  const [id, questionId, task, score, suggested, confidence] = (
    ["id", "questionId", "task", "score", "suggestedScore", "confidence"] as const
  ).map(column);
  if (!table || !header || Math.min(id, questionId, score) < 0) {
    throw new FileError(
      file.name,
      null,
      "it is not a sheet from `itemwise grade --out`: it needs the columns id, questionId and score.",
    );
  }
  const marks = new Map<Answer, MarkRow>();
  const seen = new Set<Answer>();
  const refusal = (row: Row, at: number, cause: string): FileError => new FileError(file.name, place(row, at), cause);
  table.forEachRow(header, (row) => {
    // Writing puts an apostrophe before what looks like a formula.
    const [own, question] = [id, questionId].map((at) => cellAt(row, at).replace(/^'(?=[=+\-@])/, ""));
    const answer = find(own, question);
    if (!answer)
      throw refusal(
        row,
        id,
        `the files hold no answer ${quoted(own)} to the question ${quoted(question)}. Name the same files as before, and keep the ids as text.`,
      );
    if (seen.has(answer))
      throw refusal(
        row,
        id,
        `the answer ${quoted(own)} is here twice. A spreadsheet may have turned the ids into numbers.`,
      );
    seen.add(answer);
    if (cellAt(row, score) === "") return;
    const mark = parseNumber(cellAt(row, score));
    if (mark === null || mark < 0 || mark > answer.maxScore)
      throw refusal(row, score, `give a mark from 0 to ${answer.maxScore}, or leave it empty.`);
    const [then, chance] = [suggested, confidence].map((at) => parseNumber(cellAt(row, at)));
    const spotCheck = cellAt(row, task) === "spot check";
    const isRecorded = spotCheck && then !== null && chance !== null && chance >= 0 && chance <= 1;
    marks.set(answer, { score: mark, spotCheck, checked: isRecorded ? { score: then, confidence: chance } : null });
  });
  return marks;
}
