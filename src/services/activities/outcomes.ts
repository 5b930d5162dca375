import { isDeepStrictEqual } from "node:util";
import { ResponseStatus } from "../../domain/dataset.js";
import type { Outcome } from "../../entities/index.js";
import type { Context } from "../context.js";
import { enqueueOnce } from "../jobs.js";

export interface Total {
  /** Null until every answer has its mark. */
  score: number | null;
  maxScore: number;
}

/** The total of the attempt whose id is in this column. Penalties cannot take it below 0. */
export function totalOf(attemptId: string): string {
  return `SELECT round(sum("maxScore")::numeric, 6)::float8 AS "maxScore",
      CASE WHEN bool_and(status <> ${ResponseStatus.AWAITING_MARK})
        THEN round(LEAST(GREATEST(sum(COALESCE(score, 0)), 0), sum("maxScore"))::numeric, 6)::float8 END AS score
    FROM response WHERE "attemptId" = ${attemptId}`;
}

/**
 * Works out again what the gradebook is to show for the students of these attempts, or for all, and queues what has
 * changed. It reads only the marks that count, so no suggestion can reach an LMS. Call it inside `changeCourse`.
 */
export async function refreshOutcomes(ctx: Context, courseId: number, attemptIds: number[] | null): Promise<void> {
  const rows = await ctx.db.query<{
    id: number;
    outcome: Outcome | null;
    totals: (Total & { submittedAt: string })[] | null;
  }>(
    `SELECT participant.id, participant.outcome, (
       SELECT json_agg(json_build_object('score', score, 'maxScore', "maxScore", 'submittedAt', "submittedAt") ORDER BY number)
       FROM attempt JOIN answer_sheet ON "attemptId" = attempt.id, LATERAL (${totalOf("attempt.id")}) AS total
       WHERE ("quizId", "studentId") = (activity."quizId", participant."studentId") AND finished AND "maxScore" > 0
     ) AS totals
     FROM participant JOIN activity ON activity.id = participant."activityId"
     WHERE participant."courseId" = $1 AND ($2::int[] IS NULL
       OR (activity."quizId", participant."studentId") IN (SELECT "quizId", "studentId" FROM attempt WHERE id = ANY($2)))`,
    [courseId, attemptIds],
  );
  const changed = rows.flatMap(({ id, outcome: before, totals }) => {
    const outcome = totals && bestOf(totals);
    return isDeepStrictEqual(outcome, before) ? [] : { id, outcome, newMark: !sameMark(outcome, before) };
  });
  if (changed.length === 0) return;
  await ctx.db.query(
    `UPDATE participant SET outcome = fresh.outcome, status = 'NOT_SUBMITTED', problem = NULL, "nextTryAt" = NULL
     FROM json_to_recordset($1) AS fresh(id int, outcome jsonb) WHERE participant.id = fresh.id`,
    [JSON.stringify(changed)],
  );
  // An attempt that leaves the grade as it was keeps its time, or it would replace a mark given in the LMS since.
  for (const restamp of [true, false]) {
    const ids = changed.filter(({ newMark }) => newMark === restamp).map(({ id }) => id);
    await queueScores(ctx, courseId, ids, { restamp });
  }
}

function sameMark(a: Outcome | null, b: Outcome | null): boolean {
  return a !== null && b !== null && a.score !== null && a.score === b.score && a.maxScore === b.maxScore;
}

function bestOf(totals: (Total & { submittedAt: string })[]): Outcome {
  const share = ({ score, maxScore }: Total): number => (score === null ? -1 : score / maxScore);
  const { score, maxScore } = totals.reduce((best, total) => (share(total) > share(best) ? total : best));
  return { score, maxScore, attempts: totals.length, submittedAt: new Date(totals.at(-1)!.submittedAt).toISOString() };
}

/** Queues these participants' outcomes. `restamp` makes them news, which may replace whatever the LMS holds. */
export async function queueScores(
  ctx: Context,
  courseId: number,
  participantIds: number[],
  { restamp }: { restamp: boolean },
): Promise<void> {
  if (participantIds.length === 0) return;
  // Moodle keeps whole seconds, and refuses a second score in the same one.
  const queued = await ctx.db.query<{ status: string }>(
    `UPDATE participant SET tries = 0, problem = NULL,
       status = CASE WHEN "lineItemUrl" IS NULL THEN 'NO_COLUMN' ELSE 'PENDING' END,
       "nextTryAt" = CASE WHEN "lineItemUrl" IS NOT NULL THEN $3::timestamptz END,
       "changedAt" = CASE WHEN $2 THEN GREATEST($3, "lastStamp" + interval '1 second') ELSE "changedAt" END
     WHERE id = ANY($1) AND outcome IS NOT NULL RETURNING status`,
    [participantIds, restamp, new Date()],
  );
  if (queued.some(({ status }) => status === "PENDING")) await enqueueOnce(ctx, { courseId, kind: "PASSBACK" });
}
