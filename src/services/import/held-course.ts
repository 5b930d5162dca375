import { ResponseStatus, type Dataset } from "../../domain/dataset.js";
import { MARK_ORIGINS } from "../../domain/mark.js";
import { movedBits } from "../../formats/wording.js";
import type { Context } from "../context.js";
import { loadHeldStructure, type HeldStructure } from "./held-structure.js";

/** A stored course as a file would describe it: with its sources' marks, not those given here. */
export interface HeldCourse extends HeldStructure {
  dataset: Dataset;
  rows: HeldRows;
}

/** By the dataset's response: what its stored row holds. NaN stands for null. */
export interface HeldRows {
  versionId: Int32Array;
  chosen: Int32Array;
  score: Float64Array;
  sourceScore: Float64Array;
  maxScore: Float64Array;
  status: Uint8Array;
  /** From 1 in `MARK_ORIGINS`; 0 for none. */
  origin: Uint8Array;
  slot: Uint16Array;
}

const ROWS_A_QUERY = 40_000;
/** Byte offsets in the record that the query packs for each response. */
const AT = { attemptId: 0, versionId: 4, chosen: 8, slot: 12, origin: 16, score: 20, source: 28, max: 36, status: 44 };
const RECORD_BYTES = 46;

/** Call it inside a transaction, so that all of it is of one moment. */
export async function loadHeldCourse(ctx: Context, courseId: number): Promise<HeldCourse> {
  const { everyVersion, ...held } = await loadHeldStructure(ctx, courseId);
  const { dataset: structure, attemptIds } = held;
  const { questions, quizzes } = structure;
  const wordings = new Map(
    held.versions.map(({ questionId, wordingHash }, at) => [`${questionId} ${wordingHash}`, at]),
  );
  const places = new Map(
    everyVersion.map(({ id, questionId, wordingHash, content }) => {
      return [id, { question: wordings.get(`${questionId} ${wordingHash}`)!, options: content.options }];
    }),
  );

  const [{ count }] = await ctx.db.query<{ count: number }>(
    `SELECT count(*)::int AS count FROM response WHERE "attemptId" = ANY($1)`,
    [attemptIds],
  );
  const rows = emptyRows(count);
  const start = new Uint32Array(attemptIds.length + 1);
  const [question, chosen] = [new Uint32Array(count), new Uint32Array(count)];
  const [status, score] = [new Uint8Array(count), new Float64Array(count)];
  let text: (string | null)[] | null = null;
  const worth = quizzes.map(({ items }) => new Map(items.map((item) => [item.question, item.maxScore])));

  let [attempt, row] = [0, 0];
  const attemptsAQuery = Math.ceil((ROWS_A_QUERY * attemptIds.length) / Math.max(count, 1));
  for (let from = 0; from < attemptIds.length; from += attemptsAQuery) {
    const { records, texts } = await fetchRecords(ctx, attemptIds.slice(from, from + attemptsAQuery));
    if (texts) text ??= new Array<string | null>(count).fill(null);
    for (let at = 0; at < records.length; at += RECORD_BYTES, row++) {
      while (attemptIds[attempt] !== records.readInt32BE(at + AT.attemptId)) start[++attempt] = row;
      unpack(records, at, rows, row);
      const place = places.get(rows.versionId[row])!;
      const { content, supersededBy } = questions[place.question];
      const { quiz } = structure.attempts[attempt];
      const outOf = quizzes[quiz].source === "MOODLE" ? worth[quiz].get(supersededBy ?? place.question) : undefined;
      const marked = !Number.isNaN(rows.sourceScore[row]) && rows.status[row] !== ResponseStatus.BLANK;
      question[row] = place.question;
      chosen[row] = movedBits(rows.chosen[row] >>> 0, place.options, content.options);
      status[row] = marked ? ResponseStatus.MARKED : rows.origin[row] ? ResponseStatus.AWAITING_MARK : rows.status[row];
      score[row] = marked ? rows.sourceScore[row] * (outOf && rows.maxScore[row] ? outOf / rows.maxScore[row] : 1) : 0;
      if (texts) text![row] = texts[at / RECORD_BYTES];
    }
  }
  start.fill(row, attempt + 1);

  const responses = { start, question, status, score, chosen, text };
  return { ...held, dataset: { ...structure, responses, images: [], warnings: [] }, rows };
}

async function fetchRecords(
  ctx: Context,
  attemptIds: number[],
): Promise<{ records: Buffer; texts: (string | null)[] | null }> {
  const [batch] = await ctx.db.query<{ records: Buffer; texts: (string | null)[] | null }>(
    `SELECT COALESCE(string_agg(
         int4send("attemptId") || int4send("versionId") || int4send(chosen) || int4send(COALESCE(slot, 0))
         || int4send(COALESCE(array_position($2, origin), 0)) || float8send(COALESCE(score, 'NaN'))
         || float8send(COALESCE("sourceScore", 'NaN')) || float8send("maxScore") || int2send(status), ''), '') AS records,
       CASE WHEN count(text) > 0 THEN json_agg(text) END AS texts
     FROM (SELECT * FROM response WHERE "attemptId" = ANY($1) ORDER BY "attemptId", slot, "questionId") AS ordered`,
    [attemptIds, MARK_ORIGINS],
  );
  return batch;
}

function emptyRows(count: number): HeldRows {
  return {
    versionId: new Int32Array(count),
    chosen: new Int32Array(count),
    score: new Float64Array(count),
    sourceScore: new Float64Array(count),
    maxScore: new Float64Array(count),
    status: new Uint8Array(count),
    origin: new Uint8Array(count),
    slot: new Uint16Array(count),
  };
}

function unpack(records: Buffer, at: number, rows: HeldRows, row: number): void {
  rows.versionId[row] = records.readInt32BE(at + AT.versionId);
  rows.chosen[row] = records.readInt32BE(at + AT.chosen);
  rows.slot[row] = records.readInt32BE(at + AT.slot);
  rows.origin[row] = records.readInt32BE(at + AT.origin);
  rows.score[row] = records.readDoubleBE(at + AT.score);
  rows.sourceScore[row] = records.readDoubleBE(at + AT.source);
  rows.maxScore[row] = records.readDoubleBE(at + AT.max);
  rows.status[row] = records.readInt16BE(at + AT.status);
}
