import { DatasetBuilder } from "../../domain/dataset-builder.js";
import { FileError } from "../../domain/errors.js";
import { quoted } from "../../domain/phrases.js";
import { tableReader } from "../reader.js";
import { idKey } from "../reports.js";
import type { SourceFile } from "../source-file.js";
import { cellAt, columnOf, findHeader, place, sampleBelow, widthOf, type Row, type Table } from "../table/table.js";
import { isKeyLabel, matrixLayout } from "./matrix-layout.js";
import { QUESTION_KEYS } from "./students.js";

/** The right option, by the `idKey` of each question. */
export type Key = Map<string, string>;

const KEY_KEYS = ["key", "answerkey", "correct", "correctanswer", "correctoption", "answer"];

/** The key is applied where the chosen options are read. Here it is only checked that there are some. */
export const keyReader = tableReader("Key", findKey, async (table, key, files) => {
  for (const file of files) {
    const other = await file.table();
    const layout = other && other !== table && findKey(other) === null ? matrixLayout(other) : null;
    if (layout?.questions.some(({ id }) => key().has(idKey(id)))) return new DatasetBuilder().build();
  }
  throw new FileError(
    table.name,
    null,
    "this is a key. Give it together with the table of options that students chose.",
  );
});

export async function keyAmong(files: SourceFile[]): Promise<Key> {
  const keys = await Promise.all(
    files.map(async (file) => {
      const table = await file.table();
      return [...((table && findKey(table)?.()) ?? [])];
    }),
  );
  return new Map(keys.flat());
}

/** A key lists the questions downwards, or across with the right options in one row. Gives the means to read it. */
function findKey(table: Table): (() => Key) | null {
  return findHeader(table, (header) => {
    const rows = sampleBelow(table, header);
    if (rows.length === 1 && (isKeyLabel(cellAt(rows[0], 0)) || rows[0].cells.every(isLetter)) && widthOf(header) > 1) {
      const first = Number(isKeyLabel(cellAt(rows[0], 0)));
      return () =>
        new Map(header.cells.map((id, at): [string, string] => [idKey(id.trim()), cellAt(rows[0], at)]).slice(first));
    }
    const [question, option] = [[...QUESTION_KEYS, "id"], KEY_KEYS].map((keys) => columnOf(header, keys));
    const filled = header.cells.filter((cell) => cell.trim() !== "").length;
    const short =
      rows.length > 0 && rows.every((row) => cellAt(row, option).length <= 8 && cellAt(row, question).length <= 30);
    return question >= 0 && option >= 0 && filled === 2 && short
      ? () => readKey(table, header, question, option)
      : null;
  });
}

function isLetter(cell: string): boolean {
  return /^\s*[a-z]\s*$/i.test(cell);
}

function readKey(table: Table, header: Row, question: number, option: number): Key {
  const key: Key = new Map();
  table.forEachRow(header, (row) => {
    const id = cellAt(row, question);
    if (key.has(idKey(id))) throw new FileError(table.name, place(row, question), `${quoted(id)} has a key already.`);
    key.set(idKey(id), cellAt(row, option));
  });
  return key;
}
