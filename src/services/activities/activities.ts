import { randomUUID } from "node:crypto";
import { z } from "zod";
import { UserError } from "../../domain/errors.js";
import { quoted } from "../../domain/phrases.js";
import { ANSWERABLE_TYPES } from "../../domain/question.js";
import { Activity, Quiz } from "../../entities/index.js";
import { requirePermission } from "../access.js";
import type { Context } from "../context.js";
import { changeCourse } from "../courses.js";
import { type CurrentQuestion, questions } from "../questions.js";
import { createQuiz, updateQuiz } from "../quizzes.js";
import { requireRow, scoped, type Source } from "../scope.js";
import { given, validate } from "../validation.js";
import { checkOrder, limitsSchema } from "./limits.js";
import { finishOverdue } from "./submission.js";

export type NamedActivity = Activity & { name: string; maxScore: number; questionCount: number };

const settingsSchema = limitsSchema.extend({ shuffleOptions: z.boolean(), released: z.boolean() }).partial();
export type ActivitySettings = z.input<typeof settingsSchema>;

export const activities: Source<NamedActivity> = (ctx) =>
  scoped(ctx, Activity as new () => NamedActivity)
    .innerJoin(Quiz, "quiz", `quiz.id = it."quizId"`)
    .addSelect("quiz.name", "name")
    .addSelect(`(SELECT COALESCE(sum("maxScore"), 0) FROM quiz_item WHERE "quizId" = quiz.id)`, "maxScore")
    .addSelect(`(SELECT count(*)::int FROM quiz_item WHERE "quizId" = quiz.id)`, "questionCount");

export function createActivity(
  ctx: Context,
  courseId: number,
  { name, questionIds, ...input }: ActivitySettings & { name: string; questionIds: number[] },
): Promise<NamedActivity> {
  return changeCourse(ctx, courseId, "QUESTIONS_WRITE", async () => {
    const settings = given(validate(settingsSchema, input));
    checkOrder(settings);
    const quiz = await createQuiz(ctx, courseId, { name, questionIds });
    await answerableQuestions(ctx, quiz.id);
    const [{ id }] = await ctx.db.insert(Activity, [
      { attemptLimit: 1, ...settings, courseId, quizId: quiz.id, key: randomUUID() },
    ]);
    return requireRow(activities(ctx), id);
  });
}

export async function updateActivity(
  ctx: Context,
  id: number,
  { name, questionIds, ...input }: ActivitySettings & { name?: string; questionIds?: number[] },
): Promise<NamedActivity> {
  const { courseId, quizId } = await requireRow(activities(ctx), id);
  return changeCourse(ctx, courseId, "QUESTIONS_WRITE", async () => {
    const settings = given(validate(settingsSchema, input));
    if (settings.released !== undefined) requirePermission(ctx.caller, "COURSE_MANAGE");
    checkOrder({ ...(await requireRow(activities(ctx), id)), ...settings });
    // An attempt whose time ran out under the old limits stays over.
    await finishOverdue(ctx, { courseId });
    await updateQuiz(ctx, quizId, { name, questionIds });
    if (questionIds) await answerableQuestions(ctx, quizId);
    if (Object.keys(settings).length > 0) await ctx.db.manager.update(Activity, id, settings);
    return requireRow(activities(ctx), id);
  });
}

/** A quiz's questions in order, each with what it is worth there. Refuses a quiz that students could not answer. */
export async function answerableQuestions(
  ctx: Context,
  quizId: number,
): Promise<(CurrentQuestion & { worth: number })[]> {
  const found = await questions(ctx)
    .innerJoin("quiz_item", "item", `item."questionId" = it.id AND item."quizId" = :quizId`, { quizId })
    .addSelect(`item."maxScore"`, "worth")
    .addSelect("v.provisional", "provisional")
    .orderBy("item.slot")
    .getRawMany<CurrentQuestion & { worth: number; provisional: boolean }>();
  if (found.length === 0)
    throw new UserError("INVALID_INPUT", "An activity needs at least one question.", "questionIds");
  const unfit = found.find(
    ({ content, provisional }) => provisional || !ANSWERABLE_TYPES.includes(content.type) || !content.text,
  );
  if (!unfit) return found;
  throw new UserError(
    "UNANSWERABLE_QUESTION",
    `${quoted(unfit.content.name || unfit.content.text)} cannot be answered in Itemwise, which takes choice, true/false, ` +
      "numeric and free-text questions whose full wording it has. Leave it out.",
    "questionIds",
  );
}
