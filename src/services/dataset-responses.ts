import { setImmediate } from "node:timers/promises";
import { keepFairSample } from "../analysis/marking/fair-sample.js";
import { type Dataset, type ResponseTable } from "../domain/dataset.js";
import type { Option } from "../domain/question.js";
import type { Context } from "./context.js";
import { loadPickedMarks } from "./marking/picked-marks.js";

export interface ResponseOptions {
  /** Whether to read the raw answers. */
  text?: boolean;
  /** Whether to keep the marks that would bias a half-marked question's difficulty. */
  everyMark?: boolean;
}

/** Where a version's responses go in the dataset. */
export interface VersionPlace {
  question: number;
  /** In the order that its responses' `chosen` bits follow. */
  options: Option[];
}

type Structure = Pick<Dataset, "questions" | "quizzes" | "attempts">;

interface Batch {
  records: Buffer;
  texts: (string | null)[] | null;
}

const ROWS_A_QUERY = 40_000;
/** Bounds a query where full attempts follow nearly empty ones. */
const LEAST_FILLED = 1 / 10;
/** Byte offsets in the record that the query packs for each response, which spares the driver millions of rows. */
const FIELD = { attemptId: 0, versionId: 4, chosen: 8, score: 12, maxScore: 20, status: 28, size: 30 };

export async function loadResponses(
  ctx: Context,
  courseId: number,
  structure: Structure,
  attemptIds: number[],
  places: Map<number, VersionPlace>,
  options: ResponseOptions,
): Promise<ResponseTable> {
  const batches = await fetchBatches(ctx, structure, attemptIds, options.text ?? false);
  const picked = await loadPickedMarks(ctx, courseId);
  const capacity = batches.reduce((sum, { records }) => sum + records.length / FIELD.size, 0);
  const start = new Uint32Array(attemptIds.length + 1);
  const [question, chosen] = [new Uint32Array(capacity), new Uint32Array(capacity)];
  const [status, selected] = [new Uint8Array(capacity), new Uint8Array(capacity)];
  const score = new Float64Array(capacity);
  const expectedError = picked.size > 0 ? new Float32Array(capacity) : undefined;
  const text: (string | null)[] | null = batches.some(({ texts }) => texts) ? [] : null;

  const worth = structure.quizzes.map(({ items }) => new Map(items.map((item) => [item.question, item.maxScore])));
  let attempt = 0;
  let row = 0;
  for (const { records, texts } of batches) {
    await setImmediate();
    for (let at = 0; at < records.length; at += FIELD.size) {
      const attemptId = records.readInt32BE(at + FIELD.attemptId);
      while (attemptIds[attempt] !== attemptId) start[++attempt] = row;
      const versionId = records.readInt32BE(at + FIELD.versionId);
      const place = places.get(versionId);
      const maxScore = place && worth[structure.attempts[attempt].quiz].get(place.question);
      // Written after the structure was read. The change that wrote it has queued its own calibration.
      if (!place || maxScore === undefined) continue;

      const outOf = records.readDoubleBE(at + FIELD.maxScore);
      question[row] = place.question;
      status[row] = records.readInt16BE(at + FIELD.status);
      score[row] = records.readDoubleBE(at + FIELD.score) * (outOf > 0 ? maxScore / outOf : 1);
      chosen[row] = reorder(
        records.readUInt32BE(at + FIELD.chosen),
        place.options,
        structure.questions[place.question].content.options,
      );
      const error = expectedError && picked.get(attemptId)?.get(versionId);
      if (error !== undefined) [selected[row], expectedError![row]] = [1, error];
      text?.push(texts && texts[at / FIELD.size]);
      row++;
    }
  }
  start.fill(row, attempt + 1);

  const table: ResponseTable = {
    start,
    question: question.subarray(0, row),
    status: status.subarray(0, row),
    score: score.subarray(0, row),
    chosen: chosen.some(Boolean) ? chosen.subarray(0, row) : null,
    text: text?.some((answer) => answer !== null) ? text : null,
    ...(expectedError && { expectedError: expectedError.subarray(0, row) }),
  };
  if (!options.everyMark) keepFairSample(table, selected, structure);
  return table;
}

async function fetchBatches(
  ctx: Context,
  structure: Structure,
  attemptIds: number[],
  withText: boolean,
): Promise<Batch[]> {
  const slots = structure.quizzes.map(({ items }) => new Set(items.map((item) => item.slot)).size);
  const batches: Batch[] = [];
  // The share of the slots that have a response, as far as is known. In a table of a large bank it is small.
  let filled = 1;
  for (let from = 0, to = 0; from < attemptIds.length; from = to) {
    let room = 0;
    while (to < attemptIds.length && room * filled < ROWS_A_QUERY) room += slots[structure.attempts[to++].quiz];
    const [batch] = await ctx.db.query<Batch>(
      `SELECT COALESCE(string_agg(
           int4send("attemptId") || int4send("versionId") || int4send(chosen) || float8send(COALESCE(score, 0))
           || float8send("maxScore") || int2send(status), ''), '') AS records,
         ${withText ? "CASE WHEN count(text) > 0 THEN json_agg(text) END" : "NULL"} AS texts
       FROM (SELECT * FROM response WHERE "attemptId" BETWEEN $2 AND $3 AND "attemptId" = ANY($1)
         ORDER BY "attemptId", "questionId") AS ordered`,
      [attemptIds.slice(from, to), attemptIds[from], attemptIds[to - 1]],
    );
    filled = Math.max(batch.records.length / FIELD.size / (room || 1), LEAST_FILLED);
    batches.push(batch);
  }
  return batches;
}

/** Versions of one wording may list their options in different orders. */
export function reorder(chosen: number, from: Option[], to: Option[]): number {
  if (chosen === 0 || from === to) return chosen;
  return from.reduce((bits, option, index) => {
    if (!((chosen >>> index) & 1)) return bits;
    const moved = to[index]?.text === option.text ? index : to.findIndex(({ text }) => text === option.text);
    return bits | (1 << (moved < 0 ? index : moved));
  }, 0);
}
