import type { Dataset } from "../../domain/dataset.js";
import { UserError } from "../../domain/errors.js";
import { CanvasGrant, ConnectedQuiz, type Job } from "../../entities/index.js";
import { digest } from "../../formats/reports.js";
import { fetchClassicQuiz } from "../../lms/canvas/classic.js";
import { FileHostError } from "../../lms/canvas/file-host.js";
import { fetchNewQuiz, fetchReport } from "../../lms/canvas/new-quizzes.js";
import { type CanvasQuiz, listQuizzes } from "../../lms/canvas/quizzes.js";
import { jobCaller } from "../access.js";
import type { App, Context } from "../context.js";
import { changeCourse, requireCourse } from "../courses.js";
import { enqueueOnce, type JobHandler } from "../jobs.js";
import { importArrival } from "./arrivals.js";
import { type CanvasCourse, canvasCourse, explained } from "./canvas-grants.js";
import { writeMarks } from "./canvas-marks.js";
import { CURRENT_MARKS } from "./deliveries.js";
import { requestWriteBack } from "./write-back.js";

export type QuizChoice = Pick<ConnectedQuiz, "kind" | "lmsId">;

/** After these, the other quizzes would fare no better. */
const FATAL = ["NOT_CONNECTED", "LMS_UNREACHABLE"];

export async function canvasQuizzes(ctx: Context, courseId: number): Promise<CanvasQuiz[]> {
  await requireCourse(ctx, courseId, "COURSE_MANAGE");
  const { canvas, lmsId } = await canvasCourse(ctx, courseId);
  return explained(listQuizzes(canvas, lmsId));
}

/** These, and no others, are kept in step from now on. What was brought in of the others stays. */
export async function pickQuizzes(ctx: Context, courseId: number, choices: QuizChoice[]): Promise<Job> {
  const keyOf = ({ kind, lmsId }: QuizChoice): string => `${kind} ${lmsId}`;
  const wanted = new Set(choices.map(keyOf));
  const picked = (await canvasQuizzes(ctx, courseId)).filter((quiz) => wanted.has(keyOf(quiz)));
  if (picked.length < wanted.size)
    throw new UserError("NOT_FOUND", "Canvas has no such quiz in this course.", "quizzes");
  return changeCourse(ctx, courseId, "COURSE_MANAGE", async () => {
    for (const held of await ctx.db.manager.findBy(ConnectedQuiz, { courseId })) {
      if (!wanted.delete(keyOf(held))) await ctx.db.manager.delete(ConnectedQuiz, held.id);
    }
    const fresh = picked.filter((quiz) => wanted.has(keyOf(quiz)));
    await ctx.db.insert(
      ConnectedQuiz,
      fresh.map(({ kind, lmsId, name }) => ({ courseId, kind, lmsId, name })),
    );
    return enqueueOnce(ctx, { courseId, kind: "CANVAS_SYNC" });
  });
}

/** A quiz is imported whole or not at all, and importing it again adds nothing, so the next run completes a broken one. */
export const syncCanvas: JobHandler = async (ctx, { courseId, payload }, report) => {
  if (!(await ctx.db.manager.existsBy(CanvasGrant, { courseId }))) return;
  const course = await canvasCourse(ctx, courseId);
  await report(0, "Writing marks");
  await explained(writeMarks(ctx, courseId, course));
  if ("marksOnly" in payload) return;

  const quizzes = await ctx.db.manager.find(ConnectedQuiz, {
    where: { courseId },
    order: { syncedAt: { direction: "ASC", nulls: "FIRST" }, id: "ASC" },
  });
  for (const [at, quiz] of quizzes.entries()) {
    await report(at / quizzes.length, `Reading ${quiz.name}`);
    try {
      await explained(syncQuiz(ctx, course, quiz));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      await ctx.db.manager.update(ConnectedQuiz, quiz.id, { problem: error.message });
      if (FATAL.includes(error.code)) throw error;
    }
  }
  // Marks that were given before their quiz was connected can go now.
  await explained(writeMarks(ctx, courseId, course));
};

async function syncQuiz(ctx: Context, course: CanvasCourse, quiz: ConnectedQuiz): Promise<void> {
  const { id, courseId, kind } = quiz;
  const { dataset, problem } =
    kind === "CANVAS_NEW"
      ? await readNewQuiz(ctx, course, quiz)
      : { dataset: await fetchClassicQuiz(course.canvas, course.lmsId, quiz.lmsId), problem: null };
  const current = digest(dataset);
  await changeCourse(ctx, courseId, "RESPONSES_IMPORT", async () => {
    const stored = await ctx.db.manager.findOneBy(ConnectedQuiz, { id });
    if (stored && (stored.digest !== current || stored.quizId === null)) {
      await importArrival(ctx, courseId, {
        kind,
        name: `Canvas: ${dataset.quizzes[0].name}`,
        dataset,
        digest: current,
      });
    }
    await ctx.db.manager.update(ConnectedQuiz, id, { syncedAt: new Date(), problem });
  });
}

async function readNewQuiz(
  ctx: Context,
  { canvas, lmsId }: CanvasCourse,
  quiz: ConnectedQuiz,
): Promise<{ dataset: Dataset; problem: string | null }> {
  const dataset = await fetchNewQuiz(canvas, lmsId, quiz.lmsId, quiz.name);
  try {
    const bytes = await explained(fetchReport(canvas, lmsId, quiz.lmsId));
    return {
      dataset: await ctx.compute.run("withCanvasReport", dataset, { name: `${quiz.name}.csv`, bytes }),
      problem: null,
    };
  } catch (error) {
    if (!(error instanceof UserError) || FATAL.includes(error.code)) throw error;
    const remedy =
      error instanceof FileHostError ? " Download the quiz's Student Analysis in Canvas, and import it here." : "";
    return { dataset, problem: `Its questions are here, but its answers could not be read. ${error.message}${remedy}` };
  }
}

/** Each hour while a course is in use; sooner after a failure, or while marks wait. */
export async function scheduleCanvasSyncs(app: App): Promise<void> {
  const courses = await app.db.query<{ courseId: number; due: boolean; waiting: boolean }>(
    `SELECT g."courseId",
       EXISTS (SELECT FROM ${CURRENT_MARKS} AND m."courseId" = g."courseId" AND d.id IS NULL) AS waiting,
       EXISTS (SELECT FROM connected_quiz q WHERE q."courseId" = g."courseId" AND now() - interval '30 days' <
         GREATEST(q."createdAt", (SELECT max("createdAt") FROM import WHERE import."courseId" = g."courseId")))
       AND NOT EXISTS (SELECT FROM job WHERE job."courseId" = g."courseId" AND kind = 'CANVAS_SYNC' AND payload = '{}'
         AND status <> 'FAILED' AND "createdAt" > now() - interval '1 hour') AS due
     FROM canvas_grant g`,
  );
  for (const { courseId, due, waiting } of courses) {
    const ctx = { ...app, caller: jobCaller(courseId) };
    if (due) await enqueueOnce(ctx, { courseId, kind: "CANVAS_SYNC" });
    else if (waiting) await requestWriteBack(ctx, courseId);
  }
}
