import type { PassbackStatus } from "../../domain/lms.js";
import { type Activity, type AnswerSheet, Attempt, type Limits, Participant } from "../../entities/index.js";
import type { Launch } from "../../lms/launch-message.js";
import type { Context } from "../context.js";
import { changeCourse } from "../courses.js";
import type { Listing } from "../listing.js";
import { inCourse, requireRow, scoped, type Source, sourceOf } from "../scope.js";
import { students } from "../students.js";
import { validate } from "../validation.js";
import { activities } from "./activities.js";
import { checkOrder, limitsFor, limitsSchema } from "./limits.js";
import { queueScores } from "./outcomes.js";
import { finishOverdue } from "./submission.js";

type Link = NonNullable<Launch["link"]>;

export const participants = sourceOf(Participant);

export type ReceiptedAttempt = Attempt & Pick<AnswerSheet, "submittedAt" | "receipt"> & { activityId: number };

export const attemptsAtActivities: Source<ReceiptedAttempt> = (ctx) =>
  scoped(ctx, Attempt as new () => ReceiptedAttempt)
    .innerJoin("answer_sheet", "sheet", `sheet."attemptId" = it.id`)
    .innerJoin("activity", "activity", `activity."quizId" = it."quizId"`)
    .addSelect("activity.id", "activityId")
    .addSelect(`sheet."submittedAt"`, "submittedAt")
    .addSelect("sheet.receipt", "receipt");

export function listParticipants(ctx: Context, statuses?: PassbackStatus[] | null): Listing<Participant> {
  const rows = participants(ctx)
    .innerJoin("student", "student", `student.id = it."studentId"`)
    .andWhere(`it."activityId" = parent.id`);
  if (statuses) rows.andWhere("it.status = ANY(:statuses)", { statuses });
  return { rows, order: ["lower(COALESCE(student.name, ''))", "it.id"] };
}

/** Lets a student see an activity. Only a launch does this, so whatever hides the link in the LMS hides the activity. */
export async function admit(ctx: Context, { id, courseId }: Activity, studentId: number, link: Link): Promise<void> {
  // An ungraded link to the same activity does not take the graded one's place.
  await ctx.db.query(
    `INSERT INTO participant ("courseId", "activityId", "studentId", "resourceLinkId") VALUES ($1, $2, $3, $4)
     ON CONFLICT ("activityId", "studentId") DO UPDATE SET "resourceLinkId" = $4 WHERE $5 OR participant."lineItemUrl" IS NULL`,
    [courseId, id, studentId, link.id, link.lineItemUrl !== null],
  );
}

/** A link can gain a gradebook column after students have used it. Anyone's next launch then sends their scores. */
export async function noteColumn(ctx: Context, activity: Activity, link: Link): Promise<void> {
  if (!link.lineItemUrl) return;
  const moved = await ctx.db.query<Participant>(
    `UPDATE participant SET "lineItemUrl" = $3, "announcedAttempts" = 0, "sentShare" = NULL, "sentAt" = NULL
     WHERE "activityId" = $1 AND "resourceLinkId" = $2 AND "lineItemUrl" IS DISTINCT FROM $3 RETURNING id, outcome`,
    [activity.id, link.id, link.lineItemUrl],
  );
  await queueScores(
    ctx,
    activity.courseId,
    moved.filter(({ outcome }) => outcome !== null).map(({ id }) => id),
    { restamp: false },
  );
}

/** Replaces a student's exception. With no limit given, the activity's own apply again. */
export async function setException(
  ctx: Context,
  activityId: number,
  studentId: number,
  input: Partial<Limits>,
): Promise<Participant> {
  const activity = await requireRow(activities(ctx), activityId, "activityId");
  const { courseId } = activity;
  return changeCourse(ctx, courseId, "STUDENTS_WRITE", async () => {
    await requireRow(inCourse(students(ctx), courseId), studentId, "studentId");
    const exception = validate(limitsSchema, input);
    checkOrder(limitsFor(activity, exception));
    await finishOverdue(ctx, { studentId });
    const { opensAt = null, closesAt = null, timeLimitMinutes = null, attemptLimit = null } = exception;
    const [participant] = await ctx.db.query<Participant>(
      `INSERT INTO participant ("courseId", "activityId", "studentId", "opensAt", "closesAt", "timeLimitMinutes", "attemptLimit")
       VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT ("activityId", "studentId")
       DO UPDATE SET "opensAt" = $4, "closesAt" = $5, "timeLimitMinutes" = $6, "attemptLimit" = $7 RETURNING *`,
      [courseId, activityId, studentId, opensAt, closesAt, timeLimitMinutes, attemptLimit],
    );
    return participant;
  });
}

/** Sends again the scores that have not arrived. Only `overwrite` replaces a newer mark in the LMS. Returns how many. */
export async function retryPassback(
  ctx: Context,
  activityId: number,
  { studentId, overwrite }: { studentId: number | null; overwrite: boolean },
): Promise<number> {
  const { courseId } = await requireRow(activities(ctx), activityId, "activityId");
  return changeCourse(ctx, courseId, "MARK", async () => {
    const statuses: PassbackStatus[] = overwrite ? ["SUPERSEDED"] : ["PENDING", "FAILED", "NOT_GRADED"];
    const rows = participants(ctx).andWhere(`it."activityId" = :activityId AND it.status = ANY(:statuses)`, {
      activityId,
      statuses,
    });
    if (studentId !== null) {
      await requireRow(inCourse(students(ctx), courseId), studentId, "studentId");
      rows.andWhere(`it."studentId" = :studentId`, { studentId });
    }
    const ids = (await rows.getRawMany<Participant>()).map(({ id }) => id);
    await queueScores(ctx, courseId, ids, { restamp: overwrite });
    return ids.length;
  });
}
