import { cached } from "../../domain/collections.js";
import { ResponseStatus } from "../../domain/dataset.js";
import type { StudentUndoLog, UndoLog } from "../../entities/index.js";
import type { Context } from "../context.js";
import { appendMarks } from "../marks.js";
import type { ImportPlan } from "./plan.js";
import type { StudentLogs } from "./write-students.js";

const ROWS_A_STATEMENT = 10_000;
const { MARKED, BLANK } = ResponseStatus;

export async function writeResponses(
  ctx: Context,
  courseId: number,
  plan: ImportPlan,
  log: UndoLog,
  logs: StudentLogs,
): Promise<void> {
  const remember: Remember = (attempt, entry) => {
    const own = cached(logs, plan.ids.students[plan.dataset.attempts[attempt].student], (): StudentUndoLog => ({}));
    (own.responses ??= []).push(entry);
  };
  await updateResponses(ctx, courseId, plan, remember);
  await insertResponses(ctx, courseId, plan, new Set(log.added.attempts), remember);
}

type Remember = (attempt: number, entry: NonNullable<StudentUndoLog["responses"]>[number]) => void;

async function updateResponses(ctx: Context, courseId: number, plan: ImportPlan, remember: Remember): Promise<void> {
  const { question, chosen, text } = plan.dataset.responses;
  const { writes, slots } = plan.responses;
  for (let from = 0; from < writes.length; from += ROWS_A_STATEMENT) {
    const rows = writes.slice(from, from + ROWS_A_STATEMENT).map(({ row, attempt, before, ...fields }) => {
      const { questionId, versionId } = plan.questions.wordings[question[row]];
      const { attemptId } = before;
      remember(attempt, { attemptId, questionId, before });
      const answer = { chosen: (chosen?.[row] ?? 0) | 0, text: text?.[row] ?? null, slot: slots[row] };
      return { attemptId, was: before.questionId, questionId, versionId, ...answer, ...fields };
    });
    await ctx.db.query(
      `UPDATE response SET "questionId" = fresh."questionId", "versionId" = fresh."versionId", status = fresh.status,
         score = fresh.score, "sourceScore" = fresh."sourceScore", "maxScore" = fresh."maxScore",
         chosen = fresh.chosen, text = fresh.text, slot = fresh.slot
       FROM json_to_recordset($1) AS fresh ("attemptId" int, was int, "questionId" int, "versionId" int, status int2,
         score float8, "sourceScore" float8, "maxScore" float8, chosen int, text text, slot int)
       WHERE (response."attemptId", response."questionId") = (fresh."attemptId", fresh.was)
         AND response."attemptId" BETWEEN $2 AND $3`,
      [JSON.stringify(rows), rows[0].attemptId, rows.at(-1)!.attemptId],
    );
    const regraded = rows.filter((row) => row.regraded);
    await appendMarks(
      ctx,
      courseId,
      regraded.map(({ attemptId, questionId, score }) => ({ attemptId, questionId, score, origin: "LMS" })),
    );
  }
}

async function insertResponses(
  ctx: Context,
  courseId: number,
  plan: ImportPlan,
  newAttempts: Set<number>,
  remember: Remember,
): Promise<void> {
  const { attempts, quizzes, questions, responses } = plan.dataset;
  const { isNew, slots } = plan.responses;
  const worth = quizzes.map(({ items }) => new Map(items.map((item) => [item.question, item.maxScore])));
  let batch = emptyBatch();
  for (const [attempt, { quiz }] of attempts.entries()) {
    const attemptId = plan.ids.attempts[attempt];
    const logged = !newAttempts.has(attemptId);
    for (let row = responses.start[attempt]; row < responses.start[attempt + 1]; row++) {
      if (!isNew[row]) continue;
      const question = responses.question[row];
      const { questionId, versionId } = plan.questions.wordings[question];
      if (logged) remember(attempt, { attemptId, questionId, before: null });
      const { supersededBy, content } = questions[question];
      batch.attemptId.push(attemptId);
      batch.questionId.push(questionId);
      batch.versionId.push(versionId);
      batch.status.push(responses.status[row]);
      batch.score.push(responses.score[row]);
      batch.maxScore.push(worth[quiz].get(supersededBy ?? question) ?? content.maxScore);
      batch.chosen.push((responses.chosen?.[row] ?? 0) | 0);
      batch.slot.push(slots[row]);
      if (responses.text) batch.text.push(responses.text[row]);
    }
    if (batch.status.length < ROWS_A_STATEMENT && attempt < attempts.length - 1) continue;
    await insertBatch(ctx, courseId, batch);
    batch = emptyBatch();
  }
}

type Batch = Record<
  "attemptId" | "questionId" | "versionId" | "status" | "score" | "maxScore" | "chosen" | "slot",
  number[]
> & {
  text: (string | null)[];
};

function emptyBatch(): Batch {
  return {
    attemptId: [],
    questionId: [],
    versionId: [],
    status: [],
    score: [],
    maxScore: [],
    chosen: [],
    slot: [],
    text: [],
  };
}

/** Columns as arrays, which PostgreSQL reads several times faster than rows of JSON. */
async function insertBatch(ctx: Context, courseId: number, batch: Batch): Promise<void> {
  const integers = [batch.attemptId, batch.questionId, batch.versionId, batch.status, batch.chosen, batch.slot];
  await ctx.db.query(
    `INSERT INTO response ("courseId", "attemptId", "questionId", "versionId", status, chosen, slot, score,
       "sourceScore", "maxScore", text)
     SELECT $1, attempt, question, version, status, chosen, slot, CASE WHEN status IN (${MARKED}, ${BLANK}) THEN score END,
       CASE status WHEN ${MARKED} THEN score END, maximum, text
     FROM (SELECT unnest($2::int[]) AS attempt, unnest($3::int[]) AS question, unnest($4::int[]) AS version,
       unnest($5::int[]) AS status, unnest($6::int[]) AS chosen, unnest($7::int[]) AS slot,
       unnest($8::float8[]) AS score, unnest($9::float8[]) AS maximum, unnest($10::text[]) AS text) AS fresh`,
    [
      courseId,
      ...integers.map((column) => binaryArray(column, "int4")),
      ...[batch.score, batch.maxScore].map((column) => binaryArray(column, "float8")),
      batch.text,
    ],
  );
}

/** An array in PostgreSQL's binary format, which spares both sides the digits. The driver sends a Buffer as it is. */
function binaryArray(values: number[], type: "int4" | "float8"): Buffer {
  const [typeId, size] = type === "int4" ? [23, 4] : [701, 8];
  const [dimensions, hasNulls, lowerBound] = [1, 0, 1];
  const header = [dimensions, hasNulls, typeId, values.length, lowerBound];
  const view = new DataView(new ArrayBuffer(4 * header.length + (4 + size) * values.length));
  header.forEach((field, index) => view.setInt32(4 * index, field));
  values.forEach((value, index) => {
    const at = 4 * header.length + (4 + size) * index;
    view.setInt32(at, size);
    if (size === 4) view.setInt32(at + 4, value);
    else view.setFloat64(at + 4, value);
  });
  return Buffer.from(view.buffer);
}
