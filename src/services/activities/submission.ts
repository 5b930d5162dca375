import { keyCredit } from "../../analysis/key-credit.js";
import { ResponseStatus } from "../../domain/dataset.js";
import type { QuestionContent } from "../../domain/question.js";
import { inSeconds } from "../../domain/time.js";
import {
  type AnswerSheet,
  type Attempt,
  type DraftAnswer,
  type QuestionVersion,
  Response,
  type SheetItem,
} from "../../entities/index.js";
import { jobCaller } from "../access.js";
import type { App, Context } from "../context.js";
import { changeCourse, evidenceChanged } from "../courses.js";
import { GRACE_SECONDS, TIMED_SHEETS } from "./limits.js";
import { refreshOutcomes } from "./outcomes.js";

export type TimedSheet = AnswerSheet &
  Pick<Attempt, "number" | "studentId"> & { activityId: number; startedAt: Date; deadline: Date | null };

/** A class submits in a burst, which one calibration can serve. */
const RECALIBRATION_DELAY_SECONDS = 30;
const OVERDUE = `SELECT * FROM (${TIMED_SHEETS}) AS timed WHERE "submittedAt" IS NULL AND deadline < $1`;

/** Turns a draft into responses, marked by the key where there is one. Call it inside `changeCourse`. */
export async function submitSheet(ctx: Context, attemptId: number, submittedAt: Date): Promise<void> {
  const [sheet] = await ctx.db.query<AnswerSheet>(
    `SELECT * FROM answer_sheet WHERE "attemptId" = $1 AND "submittedAt" IS NULL FOR UPDATE`,
    [attemptId],
  );
  if (!sheet) return;
  const { courseId, items, answers } = sheet;
  const versions = await versionsToMarkBy(ctx, items);
  const responses = items.flatMap((item, place) => {
    const version = versions.get(item.versionId);
    if (!version) return [];
    const { questionId, maxScore } = item;
    return {
      attemptId,
      courseId,
      questionId,
      versionId: version.id,
      maxScore,
      ...marked(item, version.content, answers[place]),
    };
  });
  await ctx.db.insertMany(Response, responses);
  await ctx.db.query(
    `WITH ended AS (UPDATE attempt SET finished = true WHERE id = $1)
     UPDATE answer_sheet SET answers = '{}', "submittedAt" = $2, receipt = $3 WHERE "attemptId" = $1`,
    [attemptId, submittedAt, receiptOf(ctx, sheet, submittedAt)],
  );
  await refreshOutcomes(ctx, courseId, [attemptId]);
  await evidenceChanged(ctx, courseId, RECALIBRATION_DELAY_SECONDS);
}

/** By the id of the version shown. A key that was corrected during the attempt applies to it. */
async function versionsToMarkBy(ctx: Context, items: SheetItem[]): Promise<Map<number, QuestionVersion>> {
  const pairs = await ctx.db.query<{ shown: QuestionVersion; latest: QuestionVersion | null }>(
    `SELECT to_json(shown) AS shown, CASE WHEN latest.id <> shown.id THEN to_json(latest) END AS latest FROM question_version AS shown
       JOIN question ON question.id = shown."questionId"
       JOIN question_version AS latest ON (latest."questionId", latest.number) = (question.id, question.version)
     WHERE shown.id = ANY($1)`,
    [items.map(({ versionId }) => versionId)],
  );
  const look = ({ wordingHash, content }: QuestionVersion): string =>
    JSON.stringify([wordingHash, content.type, content.options.map(({ text, html }) => [text, html])]);
  return new Map(pairs.map(({ shown, latest }) => [shown.id, latest && look(shown) === look(latest) ? latest : shown]));
}

function marked(
  { order, maxScore }: SheetItem,
  content: QuestionContent,
  answer: DraftAnswer | undefined,
): Partial<Response> {
  const picked = (answer?.chosen ?? []).map((place) => order[place]).sort((a, b) => a - b);
  const chosen = picked.reduce((bits, option) => bits | (1 << option), 0);
  const text =
    picked.length > 0 ? picked.map((option) => content.options[option].text).join("; ") : answer?.text.trim() || null;
  if (text === null) return { status: ResponseStatus.BLANK, score: 0, sourceScore: 0, chosen, text };
  const credit = keyCredit(content, { chosen, text });
  const score = credit === null ? null : credit * maxScore;
  return {
    status: score === null ? ResponseStatus.AWAITING_MARK : ResponseStatus.MARKED,
    score,
    sourceScore: score,
    chosen,
    text,
  };
}

function receiptOf(app: App, { attemptId, answers }: AnswerSheet, submittedAt: Date): string {
  const hash = app.keys.hash("receipt", JSON.stringify([attemptId, submittedAt, answers]));
  return Buffer.from(hash, "base64url")
    .toString("hex", 0, 6)
    .toUpperCase()
    .replace(/(.{4})\B/g, "$1-");
}

/** Submits, as they stand, the attempts whose time has run out: a course's, a student's, or else all. */
export async function finishOverdue(
  app: App,
  { courseId, studentId }: { courseId?: number; studentId?: number } = {},
): Promise<void> {
  const overdue = await app.db.query<TimedSheet>(
    `${OVERDUE} AND ($2::int IS NULL OR "courseId" = $2) AND ($3::int IS NULL OR "studentId" = $3)`,
    [inSeconds(-GRACE_SECONDS), courseId, studentId],
  );
  for (const sheet of overdue) {
    const ctx = { ...app, caller: jobCaller(sheet.courseId) };
    // The activity may have been closed to a time before the attempt began.
    const endedAt = new Date(Math.max(sheet.deadline!.getTime(), sheet.startedAt.getTime()));
    await changeCourse(ctx, sheet.courseId, "MARK", () => submitSheet(ctx, sheet.attemptId, endedAt));
  }
}
