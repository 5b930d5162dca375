import { z } from "zod";
import { UserError } from "../domain/errors.js";
import { Attempt, Quiz, QuizItem } from "../entities/index.js";
import { requirePermission } from "./access.js";
import type { Context } from "./context.js";
import { changeCourse, evidenceChanged } from "./courses.js";
import { containing, type Listing } from "./listing.js";
import { questions } from "./questions.js";
import { inCourse, requireRow, requireRows, sourceOf } from "./scope.js";
import { nameSchema, validate } from "./validation.js";

const quizSchema = z.object({
  name: nameSchema,
  questionIds: z
    .array(z.int())
    .max(5000)
    .refine((ids) => new Set(ids).size === ids.length, "A question can be in a quiz only once."),
});
export type QuizInput = z.input<typeof quizSchema>;

export const quizzes = sourceOf(Quiz);
export const quizItems = sourceOf(QuizItem);

export function listQuizzes(ctx: Context, search?: string | null): Listing<Quiz> {
  const rows = quizzes(ctx).andWhere(`it."courseId" = parent.id`);
  if (search) rows.andWhere("it.name ILIKE :search", { search: containing(search) });
  return { rows };
}

export function listQuizItems(ctx: Context): Listing<QuizItem> {
  return { rows: quizItems(ctx).andWhere(`it."quizId" = parent.id`), order: ["it.slot", "it.id"] };
}

export function createQuiz(ctx: Context, courseId: number, input: QuizInput): Promise<Quiz> {
  return changeCourse(ctx, courseId, "QUESTIONS_WRITE", async () => {
    const { name, questionIds } = validate(quizSchema, input);
    const [quiz] = await ctx.db.insert(Quiz, [{ courseId, name, source: "ITEMWISE" }]);
    await setQuestions(ctx, quiz, questionIds);
    return quiz;
  });
}

export async function updateQuiz(ctx: Context, id: number, input: Partial<QuizInput>): Promise<Quiz> {
  const quiz = await requireRow(quizzes(ctx), id);
  return changeCourse(ctx, quiz.courseId, "QUESTIONS_WRITE", async () => {
    const { name, questionIds } = validate(quizSchema.partial(), input);
    if (name) await ctx.db.manager.update(Quiz, id, { name });
    if (questionIds) {
      if (await hasAttempts(ctx, id)) {
        const message = "Students have attempted this quiz, so its questions are fixed. Make a new quiz instead.";
        throw new UserError("HAS_RESPONSES", message, "questionIds");
      }
      await setQuestions(ctx, quiz, questionIds);
    }
    return requireRow(quizzes(ctx), id);
  });
}

/** Its questions stay in the bank. */
export async function deleteQuiz(ctx: Context, id: number, withResponses: boolean): Promise<void> {
  const { courseId } = await requireRow(quizzes(ctx), id);
  await changeCourse(ctx, courseId, "QUESTIONS_WRITE", async () => {
    if (await hasAttempts(ctx, id)) {
      if (!withResponses) {
        const message = "Students have attempted this quiz. Confirm that their responses and marks are to go with it.";
        throw new UserError("HAS_RESPONSES", message, "withResponses");
      }
      requirePermission(ctx.caller, "STUDENTS_WRITE");
      await evidenceChanged(ctx, courseId);
    }
    await ctx.db.manager.delete(Quiz, id);
  });
}

async function setQuestions(ctx: Context, { id: quizId, courseId }: Quiz, questionIds: number[]): Promise<void> {
  const chosen = await requireRows(inCourse(questions(ctx), courseId), questionIds, "questionIds");
  await ctx.db.manager.delete(QuizItem, { quizId });
  await ctx.db.insert(
    QuizItem,
    chosen.map(({ id: questionId, content: { maxScore } }, index) => ({
      courseId,
      quizId,
      questionId,
      slot: index + 1,
      label: String(index + 1),
      maxScore,
    })),
  );
}

function hasAttempts(ctx: Context, quizId: number): Promise<boolean> {
  return ctx.db.manager.existsBy(Attempt, { quizId });
}
