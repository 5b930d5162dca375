import { isTeaching } from "../../analysis/marking/loop.js";
import { UserError } from "../../domain/errors.js";
import { Approval, GradeSuggestion } from "../../entities/index.js";
import { mean } from "../../psychometrics/statistics.js";
import { AccessError, memberName, requirePermission } from "../access.js";
import type { Context } from "../context.js";
import { changeCourse } from "../courses.js";
import type { Listing } from "../listing.js";
import { appendMarks } from "../marks.js";
import type { ResponseKey } from "../responses.js";
import { requireRow, sourceOf } from "../scope.js";
import { changeMarking, scoreOf } from "./state.js";
import { keyOf } from "./tasks.js";

export interface ApprovalRequest {
  revision: string;
  scope: "CONFIDENT" | "ALL";
  questionId: number | null;
  responses: ResponseKey[] | null;
}

export const approvals = sourceOf(Approval);
export const approvedSuggestions = sourceOf(GradeSuggestion);

export function listApprovals(ctx: Context): Listing<Approval> {
  return { rows: approvals(ctx).andWhere(`it."quizId" = parent.id`), descending: true };
}

export function mayApprove({ caller }: Context): boolean {
  return caller.permissions.has("MARK") && caller.member?.role !== "ASSISTANT";
}

/** The name that the audit trail gives the caller. */
function requireApprover(ctx: Context): string {
  requirePermission(ctx.caller, "MARK");
  if (!mayApprove(ctx))
    throw new AccessError("FORBIDDEN", "Only an instructor may approve suggested marks, or undo that.");
  const { member, token } = ctx.caller;
  return member ? memberName(member, token) : token?.kind === "API" ? token.name : "The administrator";
}

export function approveSuggestions(ctx: Context, quizId: number, request: ApprovalRequest): Promise<Approval> {
  const approvedBy = requireApprover(ctx);
  return changeMarking(ctx, quizId, async ({ quiz: { courseId }, loop, suggestions, revision }) => {
    if (request.revision !== revision) {
      throw new UserError(
        "OUTDATED",
        "The suggestions have changed since you saw them. Look at them again.",
        "revision",
      );
    }
    const named = request.responses && new Set(request.responses.map(keyOf));
    const chosen = suggestions.filter(
      ({ response, confident }) =>
        (request.questionId ?? response.questionId) === response.questionId &&
        (named ? named.has(keyOf(response)) : confident || request.scope === "ALL"),
    );
    if (named && chosen.length < named.size) {
      throw new UserError("INVALID_INPUT", "Some of these responses have no suggestion here.", "responseIds");
    }
    if (chosen.length === 0)
      throw new UserError("NOTHING_TO_APPROVE", "There is no such suggestion yet. Mark more answers first.");

    const [approval] = await ctx.db.insert(Approval, [
      {
        ...{ courseId, quizId, approvedBy, memberId: ctx.caller.member?.id ?? null, count: chosen.length },
        expectedAgreement: mean(chosen.map(({ confidence }) => confidence)),
        checks: loop.agreement.checks,
        checksAgreed: loop.agreement.agreed,
      },
    ]);
    const sampleSizes = new Map(
      loop.questions.map((question) => [question, question.responses.filter(isTeaching).length]),
    );
    const records = chosen.map((suggested) => ({
      courseId,
      approvalId: approval.id,
      attemptId: suggested.response.attemptId,
      questionId: suggested.response.questionId,
      score: scoreOf(suggested),
      confidence: suggested.confidence,
      exactness: suggested.exactness,
      model: suggested.question.grader.question.model,
      sampleSize: sampleSizes.get(suggested.question),
    }));
    await ctx.db.insert(GradeSuggestion, records);
    await appendMarks(
      ctx,
      courseId,
      records.map((record) => ({ ...record, origin: "SUGGESTION" })),
    );
    return approval;
  });
}

/** Withdraws the approval's marks, apart from those that a person has since changed. The log keeps both. */
export async function undoApproval(ctx: Context, id: number): Promise<Approval> {
  const undoneBy = requireApprover(ctx);
  const { courseId } = await requireRow(approvals(ctx), id);
  return changeCourse(ctx, courseId, "MARK", async () => {
    const approval = await requireRow(approvals(ctx), id);
    if (approval.undoneAt) throw new UserError("ALREADY_UNDONE", "This approval has been undone already.", "id");
    const { member } = ctx.caller;
    if (member?.sectionIds && member.id !== approval.memberId) {
      throw new AccessError("FORBIDDEN", "This approval may reach beyond your sections, so you cannot undo it.");
    }
    const standing = await ctx.db.query<ResponseKey>(
      `SELECT "attemptId", "questionId" FROM grade_suggestion JOIN response USING ("attemptId", "questionId")
       WHERE "approvalId" = $1 AND origin = 'SUGGESTION' AND response.score IS NOT NULL`,
      [id],
    );
    await appendMarks(
      ctx,
      courseId,
      standing.map((key) => ({ ...key, score: null, origin: "SUGGESTION" })),
    );
    await ctx.db.manager.update(Approval, id, { undoneAt: new Date(), undoneBy });
    return requireRow(approvals(ctx), id);
  });
}
