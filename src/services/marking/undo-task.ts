import { UserError } from "../../domain/errors.js";
import { type Mark, MarkingTask } from "../../entities/index.js";
import type { Context } from "../context.js";
import { changeCourse } from "../courses.js";
import { appendMarks, marks } from "../marks.js";
import { notFound, requireRow, scoped } from "../scope.js";
import { markerOf } from "./tasks.js";

/** Withdraws the marks of one of the caller's tasks, and puts it back in their hands. Resolves to the quiz's id. */
export async function undoTask(ctx: Context, id: number): Promise<number> {
  const { courseId } = await requireRow(scoped(ctx, MarkingTask), id, "taskId");
  return changeCourse(ctx, courseId, "MARK", async () => {
    const task = await requireRow(scoped(ctx, MarkingTask), id, "taskId");
    const { quizId, questionId, attemptId, marker } = task;
    if (marker !== markerOf(ctx)) throw notFound("MarkingTask", "taskId");

    const log = await marks(ctx)
      .andWhere(`it."questionId" = :questionId AND it."attemptId" = ANY(:group) AND it."createdAt" >= :since`, {
        questionId,
        group: [attemptId, ...task.copies, ...task.alike],
        since: task.createdAt,
      })
      .orderBy("it.id")
      .getRawMany<Mark>();
    const latest = new Map(log.map((mark) => [mark.attemptId, mark]));
    const lead = latest.get(attemptId);
    const own = log.filter((mark) => mark.attemptId === attemptId);
    // After an earlier undo, the task's mark is the one that follows the withdrawal.
    const given = own[own.findLastIndex(({ score }) => score === null) + 1];
    if (task.status !== "DONE" || !lead || lead !== given) {
      const message = "This mark cannot be taken back, since it was never given or has been changed since.";
      throw new UserError("NOTHING_TO_UNDO", message, "taskId");
    }
    // The marks of one submission share its transaction's time.
    const together = [...latest.values()].filter(({ createdAt }) => createdAt.getTime() === lead.createdAt.getTime());
    await appendMarks(
      ctx,
      courseId,
      together.map((mark) => ({ ...mark, score: null, feedback: null })),
    );
    await ctx.db.manager.delete(MarkingTask, { quizId, marker, status: "OPEN" });
    await ctx.db.manager.update(MarkingTask, id, { status: "OPEN" });
    return quizId;
  });
}
