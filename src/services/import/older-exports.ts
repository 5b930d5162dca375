import { groupBy } from "../../domain/collections.js";
import type { Context } from "../context.js";
import type { ResponseWrite } from "./plan-responses.js";
import type { ImportPlan } from "./plan.js";

interface FormerMark {
  attemptId: number;
  questionId: number;
  slot: number | null;
  sourceScore: number;
  maxScore: number;
}

/**
 * The quizzes of which the files are an older export than one that the course has had. No export is dated, so it is
 * older if it brings no attempt or mark that is new, and either lacks what has happened since or only brings back marks
 * that a later import replaced.
 */
export async function olderExports(ctx: Context, plan: ImportPlan): Promise<number[]> {
  const { attempts, quizzes, responses } = plan.dataset;
  const { writes, isNew, behind } = plan.responses;
  const remarked = groupBy(
    writes.filter((write) => write.remarked),
    ({ attempt }) => attempts[attempt].quiz,
  );
  const older: number[] = [];
  for (const [quiz, changes] of remarked) {
    const bringsAnswers = attempts.some(
      (attempt, at) =>
        attempt.quiz === quiz && isNew.subarray(responses.start[at], responses.start[at + 1]).includes(1),
    );
    if (bringsAnswers || changes.some(({ before }) => before.sourceScore === null)) continue;
    if (
      behind.has(quiz) ||
      (await wereAllGivenBefore(ctx, changes, plan.ids.quizzes[quiz], quizzes[quiz].source === "MOODLE"))
    )
      older.push(quiz);
  }
  return older;
}

/** The logs for undoing imports hold every mark that one replaced. Moodle's exports differ in scale, so `asShares`. */
async function wereAllGivenBefore(
  { db }: Context,
  changes: ResponseWrite[],
  quizId: number,
  asShares: boolean,
): Promise<boolean> {
  const rows = await db.query<FormerMark>(
    `SELECT entry."attemptId", entry."questionId", was.*
     FROM import_student_undo AS own JOIN import_undo AS undo ON undo.id = own."undoId",
       jsonb_to_recordset(own.log->'responses') AS entry ("attemptId" int, "questionId" int, before jsonb),
       jsonb_to_record(entry.before) AS was (slot int, "sourceScore" float8, "maxScore" float8)
     WHERE $1 = ANY(undo."quizIds") AND entry."attemptId" = ANY($2) AND was."sourceScore" IS NOT NULL`,
    [quizId, [...new Set(changes.map(({ before }) => before.attemptId))]],
  );
  const former = groupBy(rows, (row) => row.attemptId);
  const valueOf = (mark: Pick<ResponseWrite, "sourceScore" | "maxScore">): number =>
    mark.sourceScore! / (asShares ? mark.maxScore : 1);
  return changes.every((change) => {
    const { attemptId, questionId, slot } = change.before;
    // A response moves to another question when its placeholder is identified, but keeps its slot.
    const own = former
      .get(attemptId)
      ?.filter((mark) => mark.questionId === questionId || (slot !== null && mark.slot === slot));
    return own?.some((mark) => Math.abs(valueOf(mark) - valueOf(change)) < 1e-6);
  });
}
