import { z } from "zod";
import { UserError } from "../domain/errors.js";
import { type Mark, ReviewRequest } from "../entities/index.js";
import { requireSheet } from "./activities/answering.js";
import { asStudent, ownActivities, type OwnActivity, ownQuestions } from "./activities/student-view.js";
import type { Context } from "./context.js";
import { changeCourse } from "./courses.js";
import type { Listing } from "./listing.js";
import { markResponse, marks } from "./marks.js";
import { ofResponses, requireResponse, type ResponseKey } from "./responses.js";
import { notFound, sourceOf } from "./scope.js";
import { validate } from "./validation.js";

const words = z.string().trim().max(5000, "Keep it under 5,000 characters.");

const reviewRequests = sourceOf(ReviewRequest);

/** Those that wait come oldest first, and the rest newest first. */
export function listReviewRequests(ctx: Context, answered?: boolean | null): Listing<ReviewRequest> {
  const rows = reviewRequests(ctx).andWhere(`it."courseId" = parent.id`);
  if (typeof answered === "boolean") rows.andWhere(`(it."answeredAt" IS NOT NULL) = :answered`, { answered });
  return { rows, descending: answered !== false };
}

/** The calling student asks that a person look again at the mark of the answer at `position`. */
export function requestReview(ctx: Context, attemptId: number, position: number, text: string): Promise<OwnActivity> {
  const { courseId, system } = asStudent(ctx);
  const { message } = validate(z.object({ message: words }), { message: text });
  return changeCourse(system, courseId, "MARK", async () => {
    const { activityId, items } = await requireSheet(ctx, attemptId);
    const [activity] = await ownActivities(ctx, activityId);
    const attempt = activity?.attempts.find(({ id }) => id === attemptId);
    const question = attempt && (await ownQuestions(ctx, attempt)).find((each) => each.position === position);
    if (!question) throw new UserError("NOT_FOUND", "This attempt has no question at that position.", "position");
    if (question.reviewRequest) throw new UserError("ALREADY_REQUESTED", "You have asked about this mark already.");
    if (!question.canRequestReview) {
      throw new UserError("NOT_REVIEWABLE", "You can ask for a review once this answer's mark has been released.");
    }
    const key = { attemptId, questionId: items[position].questionId };
    const { score } = await requireResponse(system, key, "position");
    await ctx.db.insert(ReviewRequest, [
      { ...key, courseId, message, score: score!, suggested: question.markSuggested },
    ]);
    return activity;
  });
}

/** The mark, changed or not, is the reviewer's own from then on. */
export async function answerReview(
  ctx: Context,
  key: ResponseKey,
  input: { score: number; reply: string },
): Promise<ReviewRequest> {
  const { courseId } = await requireResponse(ctx, key, "responseId");
  const { reply } = validate(z.object({ reply: words.min(1, "Tell the student what you decided.") }), input);
  return changeCourse(ctx, courseId, "MARK", async () => {
    const request = await ofResponses(reviewRequests(ctx), [key]).getRawOne<ReviewRequest>();
    if (!request) throw notFound("ReviewRequest", "responseId");
    if (request.answeredAt) throw new UserError("ALREADY_ANSWERED", "Someone has answered this request already.");
    const { score, origin } = await requireResponse(ctx, key, "responseId");
    // A mark by the key that stands is left as it is, so that a corrected key still reaches it.
    if (input.score !== score || origin === "SUGGESTION") {
      const latest = await ofResponses(marks(ctx), [key]).orderBy("it.id", "DESC").getRawOne<Mark>();
      await markResponse(ctx, key, { score: input.score, feedback: latest?.feedback });
    }
    const answer = { reply, answeredAt: new Date() };
    await ctx.db.manager.update(ReviewRequest, request.id, answer);
    return { ...request, ...answer };
  });
}
