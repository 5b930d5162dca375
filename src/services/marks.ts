import { z } from "zod";
import { ResponseStatus } from "../domain/dataset.js";
import { Mark, type Response } from "../entities/index.js";
import { refreshOutcomes } from "./activities/outcomes.js";
import { prepareWriteBack } from "./connections/write-back.js";
import type { Context } from "./context.js";
import { changeCourse, evidenceChanged } from "./courses.js";
import { requireResponse, type ResponseKey } from "./responses.js";
import { sourceOf } from "./scope.js";
import { validate } from "./validation.js";

export type NewMark = ResponseKey & Pick<Mark, "score" | "origin"> & { feedback?: string | null };

/** Marks come in bursts, which one calibration can serve. */
const RECALIBRATION_DELAY_SECONDS = 20;

export const marks = sourceOf(Mark);

/** The one writer of the mark log: at most one mark a response in each call. Call it inside `changeCourse`. */
export async function appendMarks(ctx: Context, courseId: number, fresh: NewMark[]): Promise<void> {
  if (fresh.length === 0) return;
  const memberId = ctx.caller.member?.id ?? null;
  const logged = await ctx.db.insert(
    Mark,
    fresh.map(({ attemptId, questionId, score, origin, feedback = null }) => {
      return { courseId, attemptId, questionId, score, origin, feedback, memberId };
    }),
  );
  await ctx.db.query(
    `UPDATE response SET score = mark.score, origin = mark.origin,
       "sourceScore" = CASE WHEN mark.origin = 'LMS' THEN mark.score ELSE "sourceScore" END,
       status = CASE WHEN mark.score IS NULL THEN ${ResponseStatus.AWAITING_MARK} ELSE ${ResponseStatus.MARKED} END
     FROM mark
     WHERE mark.id = ANY($1) AND (response."attemptId", response."questionId") = (mark."attemptId", mark."questionId")`,
    [logged.map((mark) => mark.id)],
  );
  await refreshOutcomes(ctx, courseId, [...new Set(fresh.map(({ attemptId }) => attemptId))]);
  await prepareWriteBack(ctx, courseId, logged);
  await evidenceChanged(ctx, courseId, RECALIBRATION_DELAY_SECONDS);
}

export async function markResponse(
  ctx: Context,
  key: ResponseKey,
  input: { score: number; feedback?: string | null },
): Promise<Response> {
  const { courseId } = await requireResponse(ctx, key, "id");
  return changeCourse(ctx, courseId, "MARK", async () => {
    const { maxScore, origin } = await requireResponse(ctx, key, "id");
    const mark = validMark(input, maxScore);
    // Correcting the mark of a random pick leaves it a random pick.
    await appendMarks(ctx, courseId, [
      { ...key, ...mark, origin: origin === "RANDOM_PICK" ? origin : "INSTRUCTOR_PICK" },
    ]);
    return requireResponse(ctx, key, "id");
  });
}

export function validMark(input: unknown, maxScore: number): { score: number; feedback?: string | null } {
  const range = `Give a mark from 0 to ${maxScore}.`;
  const score = z.number().min(0, range).max(maxScore, range);
  return validate(z.object({ score, feedback: z.string().max(20_000).nullish() }), input);
}
