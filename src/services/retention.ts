import { z } from "zod";
import { jobCaller, requirePermission } from "./access.js";
import type { App, Context } from "./context.js";
import { changeCourse } from "./courses.js";
import { deleteStudents } from "./erasure.js";
import { privacySettings } from "./privacy-settings.js";
import { validate } from "./validation.js";

const RANGE = "Give from 30 to 36,500 days.";
export const retentionSchema = z.int(RANGE).min(30, RANGE).max(36_500, RANGE);

/** Short transactions, so that the course's other work gets turns. */
const STUDENTS_AT_A_TIME = 200;
const CUTOFF = "now() - make_interval(days => $1)";
/** By when things reached Itemwise, so that an old file is not deleted as soon as it is imported. */
const EXPIRED = `student."createdAt" < ${CUTOFF} AND NOT EXISTS (
  SELECT FROM attempt WHERE "studentId" = student.id AND (attempt."createdAt" >= ${CUTOFF}
    OR EXISTS (SELECT FROM answer_sheet WHERE "attemptId" = attempt.id AND "submittedAt" >= ${CUTOFF})
    OR EXISTS (SELECT FROM mark WHERE "attemptId" = attempt.id AND mark."createdAt" >= ${CUTOFF})
    OR EXISTS (SELECT FROM review_request AS review WHERE "attemptId" = attempt.id AND review."createdAt" >= ${CUTOFF})))`;

/** How many students this retention time would erase now. */
export async function countExpired(ctx: Context, retentionDays: number): Promise<number> {
  requirePermission(ctx.caller, "ADMINISTER");
  validate(z.object({ retentionDays: retentionSchema }), { retentionDays });
  const [{ count }] = await ctx.db.query<{ count: number }>(`SELECT count(*)::int FROM student WHERE ${EXPIRED}`, [
    retentionDays,
  ]);
  return count;
}

/**
 * Erases the students who have been idle for the retention time. Any number of processes may run it at once. It starts
 * no calibration, so that a finished course keeps its difficulties, which name nobody.
 */
export async function enforceRetention(app: App): Promise<void> {
  const { retentionDays } = await privacySettings(app);
  if (retentionDays === null) return;
  const due = await app.db.query<{ courseId: number }>(`SELECT DISTINCT "courseId" FROM student WHERE ${EXPIRED}`, [
    retentionDays,
  ]);
  for (const { courseId } of due) {
    while (await expireSome({ ...app, caller: jobCaller(courseId) }, courseId));
  }
  if (due.length > 0) await app.inference.forgetPersonalTexts();
  await app.db.query(`DELETE FROM access_entry WHERE "createdAt" < ${CUTOFF}`, [retentionDays]);
}

function expireSome(ctx: Context, courseId: number): Promise<boolean> {
  return changeCourse(ctx, courseId, "STUDENTS_WRITE", async () => {
    // Asked again under the lock: a student may have come back, or the admin thought again.
    const expired = await ctx.db.query<{ id: number }>(
      `SELECT id FROM student WHERE "courseId" = $2 AND ${EXPIRED} LIMIT ${STUDENTS_AT_A_TIME}`,
      [(await privacySettings(ctx)).retentionDays, courseId],
    );
    if (expired.length === 0) return false;
    const ids = expired.map(({ id }) => id);
    await deleteStudents(ctx, courseId, ids, new Date());
    ctx.log.info({ courseId, students: ids.length }, "Students were erased after the retention time");
    return true;
  });
}
