import { type Flag, type FlagCode, isUsablePrior, PRIOR_RULE } from "../domain/calibration.js";
import type { Normal } from "../domain/difficulty.js";
import { UserError } from "../domain/errors.js";
import { Question, QuestionEstimate, type StoredStatistics } from "../entities/index.js";
import { requirePermission } from "./access.js";
import type { Context } from "./context.js";
import { changeCourse, evidenceChanged } from "./courses.js";
import { currentEstimates } from "./estimates.js";
import { type CurrentQuestion, questions } from "./questions.js";
import { type Regrading, regradingsFor } from "./regrading.js";
import { requireRow } from "./scope.js";

/** Changes one question, as it is once the course's lock is held. */
export async function changeQuestion<T>(
  ctx: Context,
  id: number,
  change: (question: CurrentQuestion) => Promise<T>,
): Promise<T> {
  requirePermission(ctx.caller, "QUESTIONS_WRITE");
  const { courseId } = await requireRow(questions(ctx), id);
  return changeCourse(ctx, courseId, "QUESTIONS_WRITE", async () => change(await requireRow(questions(ctx), id)));
}

export function sortFlags(
  flags: Flag[],
  { dismissals, wordingHash }: Pick<CurrentQuestion, "dismissals" | "wordingHash">,
): Pick<StoredStatistics, "flags" | "dismissedFlags"> {
  const dismissed = ({ code }: Flag): boolean =>
    dismissals.some((own) => own.code === code && own.wordingHash === wordingHash);
  return { flags: flags.filter((flag) => !dismissed(flag)), dismissedFlags: flags.filter(dismissed) };
}

/** A dismissal lasts through later calibrations, until the question is reworded. */
export function setFlagDismissed(
  ctx: Context,
  id: number,
  code: FlagCode,
  dismissed: boolean,
): Promise<CurrentQuestion> {
  return changeQuestion(ctx, id, async (before) => {
    const estimate = await currentEstimates(ctx)
      .andWhere(`it."questionId" = :id`, { id })
      .getRawOne<QuestionEstimate>();
    const statistics = estimate?.statistics;
    const raised = statistics ? [...statistics.flags, ...statistics.dismissedFlags] : [];
    if (dismissed && !raised.some((flag) => flag.code === code)) {
      throw new UserError("NOT_FLAGGED", "The question does not have that flag.", "code");
    }
    const { wordingHash } = before;
    const others = before.dismissals.filter((own) => own.code !== code && own.wordingHash === wordingHash);
    const question = { ...before, dismissals: dismissed ? [...others, { code, wordingHash }] : others };
    await ctx.db.manager.update(Question, id, { dismissals: question.dismissals });
    if (statistics) {
      await ctx.db.manager.update(QuestionEstimate, estimate.id, {
        statistics: { ...statistics, ...sortFlags(raised, question) },
      });
    }
    return question;
  });
}

export function setExcluded(
  ctx: Context,
  id: number,
  excluded: boolean,
): Promise<{ question: CurrentQuestion; regradings: Regrading[] }> {
  return changeQuestion(ctx, id, async (question) => {
    if (question.excluded !== excluded) {
      await ctx.db.manager.update(Question, id, { excluded });
      await evidenceChanged(ctx, question.courseId);
    }
    const answered = await ctx.db.query<{ quizId: number; studentId: number }>(
      `SELECT "quizId", "studentId" FROM response JOIN attempt ON attempt.id = "attemptId" WHERE "questionId" = $1 AND $2`,
      [id, excluded],
    );
    return { question: { ...question, excluded }, regradings: await regradingsFor(ctx, "EXCLUSION", answered) };
  });
}

export function setPrior(ctx: Context, id: number, prior: Normal | null): Promise<CurrentQuestion> {
  return changeQuestion(ctx, id, async (question) => {
    if (prior && !isUsablePrior(prior)) throw new UserError("INVALID_INPUT", PRIOR_RULE, "prior");
    await ctx.db.manager.update(Question, id, { prior });
    await evidenceChanged(ctx, question.courseId);
    return { ...question, prior };
  });
}
