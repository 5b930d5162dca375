import type { ConnectedQuizKind, DeliveryStatus } from "../../entities/index.js";
import type { App, Context } from "../context.js";
import { changeCourse } from "../courses.js";
import { appendMarks } from "../marks.js";
import type { ResponseKey } from "../responses.js";
import { WRITTEN_BACK } from "./write-back.js";

/** A mark that is to be written, with its place in the LMS's own ids. An id that is not known is empty. */
export interface WaitingMark {
  markId: number;
  attemptId: number;
  quizId: string;
  userId: string;
  questionId: string;
  startedAt: Date | null;
  attemptNumber: number;
  /** Null withdraws a mark. */
  score: number | null;
  maxScore: number;
  /** The score as a share of the marks. */
  share: number | null;
  /** The LMS's mark, as a share, that the marker saw and meant to replace. */
  replaces: number | null;
  /** The share that was last written from here. */
  lastWritten: number | null;
  /** The comment that was written with it. */
  lastFeedback: string | null;
  /** The marker's comment, and for a suggestion the notice that it was one. */
  feedback: string | null;
  markerId: string | null;
  givenAt: Date;
}

export interface Outcome {
  markId: number;
  status: DeliveryStatus;
}

/** SQL for each response's latest mark in a connected quiz, with its delivery, if any, as `d`. */
export const CURRENT_MARKS = `mark m
  JOIN response r USING ("attemptId", "questionId")
  JOIN attempt a ON a.id = m."attemptId"
  JOIN connected_quiz q ON q."quizId" = a."quizId" AND q.kind <> 'CANVAS_NEW'
  LEFT JOIN mark_delivery d ON d."markId" = m.id
  WHERE m.origin IN (${WRITTEN_BACK.map((origin) => `'${origin}'`).join()}) AND r."maxScore" > 0 AND NOT EXISTS (
    SELECT FROM mark later WHERE (later."attemptId", later."questionId") = (m."attemptId", m."questionId") AND later.id > m.id)`;

const SUGGESTION_NOTICE =
  "This mark was suggested by software and approved by your instructor. You can ask them to review it.";

/** Oldest first. `aliasPrefix` is what stands before the LMS's id in a question's alias. */
export function waitingMarks(
  app: App,
  courseId: number,
  kind: ConnectedQuizKind,
  aliasPrefix: string,
  limit: number | null,
): Promise<WaitingMark[]> {
  const commentOf = (mark: string): string =>
    `NULLIF(concat_ws(E'\\n\\n', NULLIF(${mark}.feedback, ''),
       CASE WHEN ${mark}.origin = 'SUGGESTION' AND ${mark}.score IS NOT NULL THEN $5::text END), '')`;
  const lastWritten = (column: string): string =>
    `(SELECT ${column} FROM mark_delivery done JOIN mark earlier ON earlier.id = done."markId"
      WHERE (done."attemptId", done."questionId") = (m."attemptId", m."questionId") AND done.status = 'WRITTEN'
      ORDER BY earlier.id DESC LIMIT 1)`;
  return app.db.query<WaitingMark>(
    `SELECT m.id AS "markId", q."lmsId" AS "quizId", a."startedAt", a.number AS "attemptNumber",
       ${commentOf("m")} AS feedback,
       m."createdAt" AS "givenAt", m.score / r."maxScore" AS share,
       m."attemptId", m.score, r."maxScore", m.replaces / r."maxScore" AS replaces,
       ${lastWritten(`earlier.score / r."maxScore"`)} AS "lastWritten", ${lastWritten(commentOf("earlier"))} AS "lastFeedback",
       (SELECT subject FROM member WHERE id = m."memberId") AS "markerId",
       COALESCE((SELECT min(value) FROM student_alias WHERE "studentId" = a."studentId" AND kind = 'LMS_ID'), '') AS "userId",
       COALESCE((SELECT min(substr(value, length($3) + 1)) FROM question_alias
         WHERE "questionId" = m."questionId" AND starts_with(value, $3)), '') AS "questionId"
     FROM ${CURRENT_MARKS} AND m."courseId" = $1 AND q.kind = $2 AND d.id IS NULL ORDER BY m.id LIMIT $4`,
    [courseId, kind, aliasPrefix, limit, SUGGESTION_NOTICE],
  );
}

/** The first report on a mark stands, and one on a mark of another course is ignored. */
export function recordOutcomes(ctx: Context, courseId: number, outcomes: Outcome[]): Promise<void> {
  return changeCourse(ctx, courseId, "MARK", async () => {
    await ctx.db.query(
      `WITH recorded AS (
         INSERT INTO mark_delivery ("courseId", "attemptId", "questionId", "markId", status)
         SELECT $1, "attemptId", "questionId", id, status
         FROM unnest($2::int[], $3::text[]) AS outcome(id, status) JOIN mark USING (id) WHERE "courseId" = $1
         ON CONFLICT DO NOTHING RETURNING "markId", status)
       UPDATE response SET "sourceScore" = mark.score FROM recorded JOIN mark ON mark.id = "markId"
       WHERE recorded.status = 'WRITTEN' AND (response."attemptId", response."questionId") = (mark."attemptId", mark."questionId")`,
      [courseId, outcomes.map(({ markId }) => markId), outcomes.map(({ status }) => status)],
    );
    // The mark that stays may have been imported already, and then no later import need come.
    if (outcomes.some(({ status }) => status === "KEPT")) await followingLmsMarks(ctx, courseId, async () => {});
  });
}

export async function retryFailedMarks(app: App, courseId: number): Promise<void> {
  await app.db.query(`DELETE FROM mark_delivery WHERE "courseId" = $1 AND status IN ('REFUSED', 'MISSING')`, [
    courseId,
  ]);
}

/**
 * Call it after importing files. A file may be older than a mark that was written from here, so only the connection can
 * tell that the LMS's mark has changed since, and it must still find that change to be new.
 */
export async function restoreWrittenMarks(app: App, courseId: number): Promise<void> {
  await app.db.query(
    `UPDATE response SET "sourceScore" = written.score
     FROM (SELECT m.* FROM ${CURRENT_MARKS} AND m."courseId" = $1 AND d.status = 'WRITTEN') AS written
     WHERE (response."attemptId", response."questionId") = (written."attemptId", written."questionId")
       AND "sourceScore" IS DISTINCT FROM written.score`,
    [courseId],
  );
}

/**
 * An import keeps the marks given here. But where it shows that a teacher in the LMS has had the last word, their mark
 * is the student's grade, so it becomes ours too. Call it inside `changeCourse`.
 */
export async function followingLmsMarks<Result>(
  ctx: Context,
  courseId: number,
  runImport: () => Promise<Result>,
): Promise<Result> {
  type Delivered = ResponseKey & Outcome & { score: number | null; sourceScore: number | null };
  const delivered = (): Promise<Delivered[]> =>
    ctx.db.query(
      `SELECT m."attemptId", m."questionId", d."markId", d.status, r.score, r."sourceScore"
       FROM ${CURRENT_MARKS} AND m."courseId" = $1 AND d.status IN ('WRITTEN', 'KEPT')`,
      [courseId],
    );
  const before = new Map((await delivered()).map(({ markId, sourceScore }) => [markId, sourceScore]));
  const result = await runImport();
  const overruled = (await delivered()).filter(
    ({ markId, status, score, sourceScore }) =>
      sourceScore !== null &&
      (status === "KEPT" || sourceScore !== before.get(markId)) &&
      (score === null || Math.abs(sourceScore - score) > 1e-4),
  );
  await appendMarks(
    ctx,
    courseId,
    overruled.map(({ attemptId, questionId, sourceScore }) => ({
      attemptId,
      questionId,
      score: sourceScore,
      origin: "LMS",
    })),
  );
  return result;
}
