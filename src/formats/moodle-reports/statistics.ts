import { DatasetBuilder } from "../../domain/dataset-builder.js";
import type { Dataset } from "../../domain/dataset.js";
import { listed } from "../../domain/phrases.js";
import { tableReader } from "../reader.js";
import { nameAfterFile } from "../reports.js";
import { parseNumber } from "../table/numbers.js";
import { cellAt, findHeader, sampleBelow, widthOf, type Row, type Table } from "../table/table.js";
import { addPlaceholder } from "./placeholder.js";

/** Number, type, name, attempts, facility, deviation, guess score, intended weight, and three more figures. */
const COLUMNS = 11;
const [LABEL, NAME, ATTEMPTS, FACILITY, WEIGHT] = [0, 2, 3, 4, 7];

export const moodleStatisticsReader = tableReader("Moodle Statistics report", statisticsHeader, readStatistics);

function statisticsHeader(table: Table): Row | null {
  return findHeader(table, (header) => {
    const [first] = sampleBelow(table, header);
    return widthOf(header) >= COLUMNS && !isQuestion(header) && first && isQuestion(first) ? header : null;
  });
}

function isQuestion(row: Row): boolean {
  const counted = Number.isInteger(parseNumber(cellAt(row, ATTEMPTS)));
  return (
    counted &&
    parseNumber(cellAt(row, NAME)) === null &&
    [FACILITY, WEIGHT].every((column) => percentIn(row, column) !== null)
  );
}

function percentIn(row: Row, column: number): number | null {
  const cell = cellAt(row, column);
  return /[%٪]/.test(cell) ? parseNumber(cell.replace(/[%٪]/, "")) : null;
}

/** Only the names and the order are of use: Moodle's own figures are not evidence. */
function readStatistics(table: Table, header: Row): Dataset {
  const builder = new DatasetBuilder();
  const overview = table.head.findLast((row) => row.number < header.number && widthOf(row) > COLUMNS);
  const naming = overview ? { name: cellAt(overview, 0) } : nameAfterFile(table.name);
  const quiz = builder.addQuiz({ ...naming, source: "MOODLE" });
  const slots: Row[] = [];
  const random = new Set<Row>();
  let ended = false;
  table.forEachRow(header, (row) => {
    // The tables that may follow analyse each question's responses.
    ended ||= parseNumber(cellAt(row, ATTEMPTS)) === null;
    if (ended) return;
    const slot = slots.at(-1);
    if (!slot || !cellAt(row, LABEL).startsWith(`${cellAt(slot, LABEL)}.`)) slots.push(row);
    // The variants of a calculated question are listed like a pool, but carry its name.
    else if (!cellAt(row, NAME).includes(cellAt(slot, NAME))) random.add(slot);
  });
  for (const row of slots) {
    const label = cellAt(row, LABEL);
    const question = addPlaceholder(builder, label, 1, random.has(row) ? undefined : cellAt(row, NAME));
    builder.addItem(quiz, { question, label, maxScore: percentIn(row, WEIGHT) ?? 0, rounding: 0.005, guessed: true });
  }
  if (random.size > 0) {
    const labels = listed([...random].map((row) => cellAt(row, LABEL)));
    builder.warn(
      "RANDOM_NAMES",
      `${table.name}: question ${labels} is drawn at random, and this report does not say who drew which.`,
    );
  }
  return builder.build();
}
