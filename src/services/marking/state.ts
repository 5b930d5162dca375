import { hash } from "node:crypto";
import type { SpotCheck } from "../../analysis/marking/agreement.js";
import { marksOf, MarkingLoop, type LoopResponse, type Pending } from "../../analysis/marking/loop.js";
import { ResponseStatus } from "../../domain/dataset.js";
import type { Course, Quiz } from "../../entities/index.js";
import { requirePermission } from "../access.js";
import type { Context } from "../context.js";
import { changeCourse, courses } from "../courses.js";
import { requireSuggestions } from "../privacy-settings.js";
import { quizzes } from "../quizzes.js";
import type { ResponseKey } from "../responses.js";
import { requireRow } from "../scope.js";
import { attempts } from "../students.js";
import { gradersOf, type SheetGrader } from "./graders.js";
import { loadSheets, type Sheet, type SheetResponse } from "./sheets.js";

export interface MarkingQuestion extends Omit<Sheet, "responses">, SheetGrader {
  responses: (SheetResponse & LoopResponse)[];
}

export type Suggested = Pending<MarkingQuestion>;

/** A quiz's marking at one moment, as one caller sees it. */
export class Marking {
  /** The suggestions for the students whom the caller may see. */
  readonly suggestions: Suggested[];

  constructor(
    readonly quiz: Quiz,
    readonly courseRevision: number,
    readonly loop: MarkingLoop<MarkingQuestion>,
    /** Null for all. */
    private readonly visibleAttempts: Set<number> | null,
  ) {
    this.suggestions = loop.pending.filter(({ response }) => this.isVisible(response));
  }

  isVisible({ attemptId }: ResponseKey): boolean {
    return this.visibleAttempts?.has(attemptId) ?? true;
  }

  /** Changes with any suggestion's mark or standing, so that what is approved is what was seen. */
  get revision(): string {
    const seen = this.suggestions.map(({ response, share, confident }) => [
      response.attemptId,
      response.questionId,
      share,
      confident,
    ]);
    return hash("sha256", seen.join(), "base64url").slice(0, 16);
  }
}

export async function loadMarking(ctx: Context, quizId: number): Promise<Marking> {
  requirePermission(ctx.caller, "STUDENTS_READ");
  const quiz = await requireRow(quizzes(ctx), quizId, "quizId");
  await requireSuggestions(ctx);
  const { revision } = await requireRow<Course>(courses(ctx), quiz.courseId);
  const sheets = await loadSheets(ctx, quizId);
  const graders = await gradersOf(ctx, quizId, sheets);
  const questions = sheets.map((sheet, at): MarkingQuestion => {
    const { indexOf } = graders[at].grader.question;
    return {
      ...sheet,
      ...graders[at],
      responses: sheet.responses.map((response, row) => ({ ...response, answer: indexOf[row] })),
    };
  });
  const checks = await ctx.db.query<SpotCheck>(
    `SELECT task.suggested, task.confidence, r.score / r."maxScore" AS given
     FROM marking_task task JOIN response r USING ("attemptId", "questionId")
     WHERE task."quizId" = $1 AND task.kind = 'SPOT_CHECK' AND task.status = 'DONE'
       AND r.status = ${ResponseStatus.MARKED} AND r."maxScore" > 0 AND r.origin <> 'SUGGESTION'`,
    [quizId],
  );
  const visible = ctx.caller.member?.sectionIds
    ? await attempts(ctx)
        .select("it.id", "id")
        .andWhere(`it."quizId" = :quizId`, { quizId })
        .getRawMany<{ id: number }>()
    : null;
  return new Marking(
    quiz,
    revision,
    new MarkingLoop(questions, checks),
    visible && new Set(visible.map(({ id }) => id)),
  );
}

/** Runs `change` under the course's lock. The grader learns before the lock is taken, and again only if it must. */
export async function changeMarking<T>(
  ctx: Context,
  quizId: number,
  change: (marking: Marking) => Promise<T>,
): Promise<T> {
  requirePermission(ctx.caller, "MARK");
  for (;;) {
    const marking = await loadMarking(ctx, quizId);
    const outcome = await changeCourse(ctx, marking.quiz.courseId, "MARK", async ({ revision }) =>
      revision === marking.courseRevision ? { value: await change(marking) } : null,
    );
    if (outcome) return outcome.value;
  }
}

export function scoreOf({ share, response }: Suggested): number {
  return marksOf(share, response.maxScore);
}
