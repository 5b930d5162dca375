import { setTimeout as sleep } from "node:timers/promises";
import { type Notice, UserError } from "../../domain/errors.js";
import type { PassbackStatus } from "../../domain/lms.js";
import { inSeconds } from "../../domain/time.js";
import { type Outcome, Participant, type Platform } from "../../entities/index.js";
import { LmsError } from "../../lms/http.js";
import type { Protocol } from "../../lms/ltijs.js";
import { explainRefusal, type HeldShare, heldShare, isOutdated, scoreMessage } from "../../lms/scores.js";
import { jobCaller } from "../access.js";
import type { App, Context } from "../context.js";
import { enqueueOnce, type JobHandler } from "../jobs.js";
import { protocolOf } from "../platforms/protocol.js";
import { platformOfCourse } from "../platforms/sites.js";
import { queueScores } from "./outcomes.js";

/** The wait after each failed try: about two days in all. */
const BACKOFF_SECONDS = [5, 20, 60, 300, 900, 3600, 4 * 3600, 8 * 3600, 12 * 3600, 24 * 3600];
/** A score that a dead process was sending is taken up again after this long. */
const LEASE_SECONDS = 15;
/** When scores come faster than runs, a pause lets the next run take several: starting one costs more than a score. */
const GATHER_MS = 500;
/** Gradebooks round to about five places. */
const SAME_SHARE = 1e-4;

interface Delivery extends Participant {
  outcome: Outcome;
  lineItemUrl: string;
  changedAt: Date;
  nextTryAt: Date;
  subject: string;
  uncounted: boolean;
}

interface Verdict {
  status: PassbackStatus;
  problem?: Notice;
}

/** Sends a course's due scores, one at a time as Canvas's quota asks, and queues itself for those that must wait. */
export const passBack: JobHandler = async (ctx, { courseId }) => {
  const platform = await platformOfCourse(ctx, courseId).catch(async (error: unknown) => {
    if (error instanceof UserError) await failAll(ctx, courseId, { code: error.code, message: error.message });
    throw error;
  });
  const protocol = protocolOf(ctx, platform);
  for (let delivery; (delivery = await takeDue(ctx, courseId));) {
    try {
      await settle(ctx, delivery, await deliver(ctx, platform, protocol, delivery), null);
    } catch (error) {
      if (!(error instanceof LmsError)) throw error;
      await recordFailure(ctx, delivery, error);
    }
  }
  const [{ next, followed }] = await ctx.db.query<{ next: Date | null; followed: boolean }>(
    `SELECT min("nextTryAt") AS next,
       EXISTS (SELECT FROM job WHERE "courseId" = $1 AND kind = 'PASSBACK' AND status = 'QUEUED'
               AND "createdAt" > now() - interval '1 second') AS followed
     FROM participant WHERE "courseId" = $1 AND status = 'PENDING'`,
    [courseId],
  );
  if (followed) await sleep(GATHER_MS);
  if (!next) return;
  const delaySeconds = Math.max(1, Math.ceil((next.getTime() - Date.now()) / 1000));
  await enqueueOnce(ctx, { courseId, kind: "PASSBACK", delaySeconds });
};

async function takeDue(ctx: Context, courseId: number): Promise<Delivery | undefined> {
  const [delivery] = await ctx.db.query<Delivery>(
    `UPDATE participant SET "nextTryAt" = $3, tries = tries + 1, "lastStamp" = "changedAt"
     WHERE id = (SELECT id FROM participant WHERE "courseId" = $1 AND status = 'PENDING' AND "nextTryAt" <= $2
                 ORDER BY "nextTryAt", id LIMIT 1 FOR UPDATE SKIP LOCKED)
     RETURNING *, (SELECT uncounted FROM student WHERE id = participant."studentId") AS uncounted,
       (SELECT min(value) FROM student_alias WHERE "studentId" = participant."studentId" AND kind = 'LTI_SUBJECT') AS subject`,
    [courseId, new Date(), inSeconds(LEASE_SECONDS)],
  );
  return delivery;
}

async function deliver(ctx: Context, { product }: Platform, protocol: Protocol, delivery: Delivery): Promise<Verdict> {
  const { id, subject, outcome, lineItemUrl, announcedAttempts, sentShare } = delivery;
  const share = outcome.score === null ? null : outcome.score / outcome.maxScore;
  const withdraws = share === null && sentShare !== null;
  // Canvas shows that work was handed in. Moodle would only erase the grade that it has.
  if (share === null && !withdraws && product !== "CANVAS") return { status: "AWAITING_MARKS" };

  // Noted first: if we never learn what became of this request, the next must not use up another attempt.
  await ctx.db.manager.update(Participant, id, { announcedAttempts: outcome.attempts });
  const newSubmission = outcome.attempts > announcedAttempts;
  try {
    const report = { ...outcome, subject, timestamp: delivery.changedAt, newSubmission, withdraws };
    await protocol.postScore(lineItemUrl, scoreMessage(product, report));
  } catch (error) {
    if (!(error instanceof LmsError)) throw error;
    if (!error.mayHaveArrived) await ctx.db.manager.update(Participant, id, { announcedAttempts });
    if (!isOutdated(error)) throw error;
    const held = await heldShare(protocol, lineItemUrl, subject);
    // Where the LMS holds this very score, it was only the reply to an earlier try that got lost.
    if (held === "UNKNOWN" || !isSame(held, share)) return judgeConflict(ctx, delivery, held);
  }
  await ctx.db.manager.update(Participant, id, { sentShare: share, sentAt: new Date() });
  return { status: share === null ? "AWAITING_MARKS" : "SENT" };
}

function isSame(a: number | null, b: number | null): boolean {
  return a === null || b === null ? a === b : Math.abs(a - b) < SAME_SHARE;
}

async function judgeConflict(ctx: Context, delivery: Delivery, held: HeldShare): Promise<Verdict> {
  // With no mark there at all, nobody's work can be lost. Most likely the LMS's clock is ahead of ours.
  if (held === null && delivery.sentShare === null) {
    const { id, courseId, tries } = delivery;
    await queueScores(ctx, courseId, [id], { restamp: true });
    await ctx.db.manager.update(Participant, id, { tries, nextTryAt: inSeconds(BACKOFF_SECONDS[tries - 1] ?? 86_400) });
    return { status: "PENDING" };
  }
  const message = "The mark in the LMS's gradebook was changed after this one was given, so it was left as it is.";
  return { status: "SUPERSEDED", problem: { code: "NEWER_MARK", message } };
}

async function recordFailure(ctx: Context, delivery: Delivery, error: LmsError): Promise<void> {
  const { id, courseId, tries, uncounted } = delivery;
  const problem = explainRefusal(error);
  ctx.log.warn({ courseId, participantId: id, status: error.status }, "A score was not accepted");
  // An access token can be revoked before its time, and the next try asks for a new one.
  const wait = error.transient || (error.status === 401 && tries === 1) ? BACKOFF_SECONDS[tries - 1] : undefined;
  if (wait === undefined) {
    const message = "This is a test student or a member of staff, for whom the LMS keeps no mark.";
    const excused = uncounted && [400, 404, 422].includes(error.status ?? 0);
    const verdict: Verdict = excused
      ? { status: "NOT_GRADED", problem: { code: "NOT_A_STUDENT", message } }
      : { status: "FAILED", problem };
    return settle(ctx, delivery, verdict, null);
  }
  await settle(ctx, delivery, { status: "PENDING", problem }, inSeconds(wait));
  if (error.status !== null && ![429, 502, 503, 504].includes(error.status)) return;
  // The others would fare no better, and waiting for each would hold up every other course.
  await ctx.db.query(
    `UPDATE participant SET "nextTryAt" = $2, problem = $3, tries = GREATEST(tries, $4)
     WHERE "courseId" = $1 AND status = 'PENDING' AND "nextTryAt" < $2`,
    [courseId, inSeconds(wait), problem, tries],
  );
}

/** Changes nothing if the outcome or its column has changed meanwhile: that change is queued already. */
async function settle(
  app: App,
  delivery: Delivery,
  { status, problem }: Verdict,
  nextTryAt: Date | null,
): Promise<void> {
  const { id, changedAt, lineItemUrl } = delivery;
  await app.db.manager.update(
    Participant,
    { id, changedAt, lineItemUrl, status: "PENDING", nextTryAt: delivery.nextTryAt },
    { status, problem: problem ?? null, nextTryAt },
  );
}

async function failAll(app: App, courseId: number, problem: Notice): Promise<void> {
  await app.db.manager.update(
    Participant,
    { courseId, status: "PENDING" },
    { status: "FAILED", problem, nextTryAt: null },
  );
}

/** Queues the scores whose job was lost, and forgets old runs, of which a busy course has thousands. */
export async function tidyPassback(app: App): Promise<void> {
  const stranded = await app.db.query<{ courseId: number }>(
    `SELECT DISTINCT "courseId" FROM participant WHERE status = 'PENDING' AND "nextTryAt" < $1`,
    [inSeconds(-LEASE_SECONDS)],
  );
  for (const { courseId } of stranded)
    await enqueueOnce({ ...app, caller: jobCaller(courseId) }, { courseId, kind: "PASSBACK" });
  await app.db.query(`DELETE FROM job WHERE kind = 'PASSBACK' AND "finishedAt" < now() - interval '1 day'`);
}
