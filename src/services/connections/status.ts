import {
  CanvasGrant,
  CanvasKey,
  ConnectedQuiz,
  type DeliveryStatus,
  type Job,
  MoodleLink,
} from "../../entities/index.js";
import type { Context } from "../context.js";
import { changeCourse, requireCourse } from "../courses.js";
import { enqueueOnce } from "../jobs.js";
import { inCourse, scoped } from "../scope.js";
import { CURRENT_MARKS, retryFailedMarks } from "./deliveries.js";
import { isInTouch } from "./write-back.js";

export type MarkCounts = Record<Lowercase<DeliveryStatus> | "waiting", number>;

export interface CourseConnection {
  moodle: { allowed: boolean; active: boolean; contactedAt: Date | null } | null;
  canvas: { available: boolean; connectedAs: string | null } | null;
  quizzes: (ConnectedQuiz & { marks: MarkCounts })[];
}

/** Null for a course that is in neither Moodle nor Canvas. */
export async function connectionOf(ctx: Context, courseId: number): Promise<CourseConnection | null> {
  const { siteId, connected } = await requireCourse(ctx, courseId, "COURSE_MANAGE");
  const { manager } = ctx.db;
  const [{ product } = { product: null }] = await ctx.db.query<{ product: string }>(
    `SELECT product FROM site JOIN platform ON platform.id = "platformId" WHERE site.id = $1`,
    [siteId],
  );
  if (product === "CANVAS") {
    const available = await manager.existsBy(CanvasKey, { siteId: siteId! });
    const connectedAs = (await manager.findOneBy(CanvasGrant, { courseId }))?.userName ?? null;
    return { moodle: null, canvas: { available, connectedAs }, quizzes: await quizzesOf(ctx, courseId) };
  }
  const link = await manager.findOneBy(MoodleLink, { courseId });
  if (product !== "MOODLE" && !link) return null;
  const moodle = { allowed: connected, active: isInTouch(link), contactedAt: link?.contactedAt ?? null };
  return { moodle, canvas: null, quizzes: await quizzesOf(ctx, courseId) };
}

async function quizzesOf(ctx: Context, courseId: number): Promise<CourseConnection["quizzes"]> {
  const counts = await ctx.db.query<{ id: number; status: keyof MarkCounts; count: number }>(
    `SELECT q.id, lower(COALESCE(d.status, 'waiting')) AS status, count(*)::int AS count
     FROM ${CURRENT_MARKS} AND m."courseId" = $1 GROUP BY 1, 2`,
    [courseId],
  );
  const quizzes = await inCourse(scoped(ctx, ConnectedQuiz), courseId).orderBy("it.id").getRawMany<ConnectedQuiz>();
  return quizzes.map((quiz) => {
    const marks = { waiting: 0, written: 0, kept: 0, refused: 0, missing: 0 };
    for (const { id, status, count } of counts) if (id === quiz.id) marks[status] = count;
    return { ...quiz, marks };
  });
}

/** Tries the failed marks again, and asks Canvas for what is new. Null where it is for Moodle to make the next move. */
export function syncNow(ctx: Context, courseId: number): Promise<Job | null> {
  return changeCourse(ctx, courseId, "COURSE_MANAGE", async () => {
    await retryFailedMarks(ctx, courseId);
    const granted = await ctx.db.manager.existsBy(CanvasGrant, { courseId });
    return granted ? enqueueOnce(ctx, { courseId, kind: "CANVAS_SYNC" }) : null;
  });
}
