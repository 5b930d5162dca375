import { tableReader } from "../reader.js";
import { idKey } from "../reports.js";
import { cellAt, isMissing, sampleBelow } from "../table/table.js";
import { keyAmong } from "./key.js";
import { isKeyLabel, matrixLayout } from "./matrix-layout.js";
import { readOptionMatrix } from "./option-matrix.js";
import { readScoreMatrix } from "./score-matrix.js";

/** Options numbered from 1 look just like marks. What tells them apart is a key, in the table or beside it. */
export const matrixReader = tableReader(
  "Matrix of students and questions",
  matrixLayout,
  async (table, layout, files) => {
    const rows = sampleBelow(table, layout.header);
    const keyRow = rows.find((row) => isKeyLabel(cellAt(row, layout.student)));
    const key = keyRow
      ? new Map(layout.questions.map(({ id, column }) => [idKey(id), cellAt(keyRow, column)]))
      : await keyAmong(files);
    const cells = rows.flatMap((row) => layout.questions.map(({ column }) => cellAt(row, column)));
    const scored = cells.every((cell) => cell === "0" || cell === "1" || isMissing(cell));
    const keyed = layout.questions.some(({ id }) => key.has(idKey(id)));
    return keyed && !scored ? readOptionMatrix(table, layout, key) : readScoreMatrix(table, layout);
  },
);
