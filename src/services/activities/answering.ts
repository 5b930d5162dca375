import { randomInt } from "node:crypto";
import { z } from "zod";
import { UserError } from "../../domain/errors.js";
import type { QuestionContent } from "../../domain/question.js";
import { inSeconds } from "../../domain/time.js";
import { Activity, AnswerSheet, Attempt, type DraftAnswer, type SheetItem } from "../../entities/index.js";
import type { Context } from "../context.js";
import { changeCourse } from "../courses.js";
import { notFound } from "../scope.js";
import { validate } from "../validation.js";
import { answerableQuestions } from "./activities.js";
import { GRACE_SECONDS, TIMED_SHEETS } from "./limits.js";
import { asStudent, type Availability, ownActivities, type OwnActivity } from "./student-view.js";
import { finishOverdue, submitSheet, type TimedSheet } from "./submission.js";

const MAX_ANSWER_LENGTH = 50_000;
const answersSchema = z.object({
  answers: z.array(
    z.object({
      position: z.int(),
      chosen: z.array(z.int()),
      text: z.string().max(MAX_ANSWER_LENGTH, `Keep an answer under ${MAX_ANSWER_LENGTH} characters.`),
    }),
  ),
});
export type GivenAnswer = DraftAnswer & { position: number };

const REFUSALS: Partial<Record<Availability, string>> = {
  NOT_OPEN: "This activity is not open yet.",
  CLOSED: "This activity has closed.",
  NO_ATTEMPTS_LEFT: "You have used all your attempts.",
  RELEASED: "The answers have been released, so there are no more attempts.",
};

/** Begins an attempt, unless one is under way already, as on another device. */
export async function startAttempt(ctx: Context, activityId: number): Promise<void> {
  const { studentId, courseId, system } = asStudent(ctx);
  await changeCourse(system, courseId, "MARK", async () => {
    const own = await requireOwn(ctx, activityId);
    if (own.availability === "IN_PROGRESS") return;
    const refusal = REFUSALS[own.availability];
    if (refusal) throw new UserError(own.availability, refusal);

    const { quizId, shuffleOptions } = await ctx.db.manager.findOneByOrFail(Activity, { id: activityId });
    const questions = await answerableQuestions(system, quizId).catch((error: unknown) => {
      // Its message names a question, which is not for students.
      if (!(error instanceof UserError)) throw error;
      throw new UserError(
        "NOT_READY",
        "This activity has no questions, or one that cannot be shown. Tell your instructor.",
      );
    });
    const items = questions.map(({ id: questionId, versionId, worth: maxScore, content }): SheetItem => {
      return { questionId, versionId, maxScore, order: optionOrder(content, shuffleOptions) };
    });
    const number = (own.attempts.at(-1)?.number ?? 0) + 1;
    const [attempt] = await ctx.db.insert(Attempt, [
      { courseId, quizId, studentId, number, finished: false, startedAt: new Date() },
    ]);
    await ctx.db.insertMany(AnswerSheet, [{ attemptId: attempt.id, courseId, items }]);
  });
}

/** Banks often list the right option first and leave the shuffling to the LMS. */
function optionOrder({ type, options }: QuestionContent, shuffle: boolean): number[] {
  if (type === "TRUE_FALSE") return [...options.keys()];
  if (type !== "SINGLE_CHOICE" && type !== "MULTIPLE_CHOICE") return [];
  const order: number[] = [];
  for (const index of options.keys()) order.splice(shuffle ? randomInt(index + 1) : index, 0, index);
  return order;
}

/** Saves these answers and leaves the others, so that two devices do not undo each other's work. */
export async function saveAnswers(ctx: Context, attemptId: number, given: GivenAnswer[]): Promise<TimedSheet> {
  // Taken first, since waiting for the database is not the student's doing.
  const cutoff = inSeconds(-GRACE_SECONDS);
  const sheet = await requireSheet(ctx, attemptId);
  const { answers } = validate(answersSchema, { answers: given });
  const single = await singleChoices(
    ctx,
    sheet.items.filter((_, place) => answers.some(({ position, chosen }) => position === place && chosen.length > 1)),
  );
  for (const { position, chosen, text } of answers) {
    const item = sheet.items[position] as SheetItem | undefined;
    const fits =
      item &&
      chosen.every((place, index) => place in item.order && chosen.indexOf(place) === index) &&
      (chosen.length <= 1 || !single.has(item.versionId)) &&
      (text === "" || item.order.length === 0);
    if (!fits) throw new UserError("INVALID_INPUT", `That is no answer to question ${position + 1}.`, "answers");
  }
  const late = sheet.deadline !== null && sheet.deadline < cutoff;
  if (late && !sheet.submittedAt) {
    await finishOverdue(ctx, { studentId: sheet.studentId });
    throw new UserError("TIME_UP", "Time is up. The answers saved before then have been submitted.");
  }
  const saved = await ctx.db.query(
    `UPDATE answer_sheet SET answers = answers || $2 WHERE "attemptId" = $1 AND "submittedAt" IS NULL RETURNING 1`,
    [
      attemptId,
      Object.fromEntries(
        answers.map(({ position, chosen, text }) => [position, { chosen, text: text.replace(/\p{Cs}/gu, "\ufffd") }]),
      ),
    ],
  );
  if (saved.length === 0)
    throw new UserError("ALREADY_SUBMITTED", "This attempt has been submitted, so it can no longer be changed.");
  return sheet;
}

async function singleChoices(ctx: Context, items: SheetItem[]): Promise<Set<number>> {
  if (items.length === 0) return new Set();
  const rows = await ctx.db.query<{ id: number }>(
    `SELECT id FROM question_version WHERE id = ANY($1) AND content->>'type' <> 'MULTIPLE_CHOICE'`,
    [items.map(({ versionId }) => versionId)],
  );
  return new Set(rows.map(({ id }) => id));
}

/** Returns the id of its activity. Submitting twice gives the same receipt. */
export async function submitAttempt(ctx: Context, attemptId: number): Promise<number> {
  const { courseId, system } = asStudent(ctx);
  const { activityId, deadline } = await requireSheet(ctx, attemptId);
  const submittedAt = new Date(Math.min(Date.now(), deadline?.getTime() ?? Infinity));
  await changeCourse(system, courseId, "MARK", () => submitSheet(system, attemptId, submittedAt));
  return activityId;
}

export async function requireSheet(ctx: Context, attemptId: number): Promise<TimedSheet> {
  const [sheet] = await ctx.db.query<TimedSheet>(`${TIMED_SHEETS} WHERE attempt.id = $1 AND attempt."studentId" = $2`, [
    attemptId,
    asStudent(ctx).studentId,
  ]);
  if (!sheet) throw notFound("Attempt", "attemptId");
  return sheet;
}

export async function requireOwn(ctx: Context, activityId: number): Promise<OwnActivity> {
  const [own] = await ownActivities(ctx, activityId);
  if (!own) throw notFound("Activity", "activityId");
  return own;
}
