import { keyCredit } from "../../analysis/key-credit.js";
import { groupBy } from "../../domain/collections.js";
import { ResponseStatus } from "../../domain/dataset.js";
import type { QuestionVersion, Response } from "../../entities/index.js";
import type { Context } from "../context.js";
import { reorder } from "../dataset-responses.js";
import { appendMarks, type NewMark } from "../marks.js";

/**
 * Where a key was corrected here, late attempts still arrive marked by the old one. Rescores the answers that the
 * correction bears on, as their classmates' were, and gives their number.
 */
export async function applyCorrectedKeys(ctx: Context, courseId: number, questionIds: number[]): Promise<number> {
  const versions = await ctx.db.query<QuestionVersion>(
    `SELECT * FROM question_version WHERE "questionId" IN (
       SELECT "questionId" FROM mark WHERE "courseId" = $1 AND origin = 'KEY' AND "questionId" = ANY($2))
     ORDER BY number`,
    [courseId, questionIds],
  );
  const marks: NewMark[] = [];
  for (const [questionId, history] of groupBy(versions, (version) => version.questionId)) {
    const ours = history.at(-1)!;
    const alike = new Map(history.filter((one) => one.wordingHash === ours.wordingHash).map((one) => [one.id, one]));
    const theirs = [...alike.values()].findLast((version) => !version.editedHere);
    if (!ours.editedHere || theirs === undefined) continue;
    const rows = await ctx.db.query<Response>(
      `SELECT * FROM response WHERE "questionId" = $1 AND "versionId" = ANY($2)
         AND status = ${ResponseStatus.MARKED} AND COALESCE(origin, 'LMS') = 'LMS'`,
      [questionId, [...alike.keys()]],
    );
    for (const { attemptId, versionId, chosen, text, score, maxScore } of rows) {
      if (ours.content.options.length > 0 ? chosen === 0 : text === null) continue;
      const { options } = alike.get(versionId)!.content;
      const [credit, oldCredit] = [ours, theirs].map(({ content }) =>
        keyCredit(content, { chosen: reorder(chosen, options, content.options), text }),
      );
      // A mark that follows neither key was given by hand in the LMS, and stands.
      const byOldKey = oldCredit !== null && Math.abs(score! / maxScore - oldCredit) < 0.02;
      if (credit !== null && credit !== oldCredit && byOldKey) {
        marks.push({ attemptId, questionId, score: credit * maxScore, origin: "KEY" });
      }
    }
  }
  await appendMarks(ctx, courseId, marks);
  return marks.length;
}
