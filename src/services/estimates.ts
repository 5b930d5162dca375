import { QuestionEstimate } from "../entities/index.js";
import type { Context } from "./context.js";
import { scoped, type Source, sourceOf } from "./scope.js";

export interface NewEstimate extends Pick<QuestionEstimate, "difficulty" | "prediction" | "evidence" | "statistics"> {
  question: { id: number; courseId: number; wordingHash: string };
}

export const estimates = sourceOf(QuestionEstimate);
export const currentEstimates: Source<QuestionEstimate> = (ctx) => scoped(ctx, QuestionEstimate).andWhere("it.current");

/** The estimates that these replace stay, as each question's history. Call it inside `changeCourse`. */
export async function replaceEstimates(
  ctx: Context,
  calibrationId: number | null,
  fresh: NewEstimate[],
): Promise<void> {
  await ctx.db.query(`UPDATE question_estimate SET current = false WHERE current AND "questionId" = ANY($1)`, [
    fresh.map(({ question }) => question.id),
  ]);
  await ctx.db.insertMany(
    QuestionEstimate,
    fresh.map(({ question: { id, courseId, wordingHash }, ...estimate }) => ({
      ...estimate,
      questionId: id,
      courseId,
      wordingHash,
      calibrationId,
      current: true,
    })),
  );
}
