import { setTimeout as sleep } from "node:timers/promises";
import { type Notice, UserError } from "../domain/errors.js";
import { Job, type JobKind, type JobStatus } from "../entities/index.js";
import { jobCaller } from "./access.js";
import type { App, Context } from "./context.js";
import type { Listing } from "./listing.js";
import { inCourse, requireRow, sourceOf } from "./scope.js";

export interface JobRequest {
  courseId: number;
  kind: JobKind;
  payload?: object;
  delaySeconds?: number;
}

export type ReportProgress = (fraction: number, step: string) => Promise<void>;
/** A job may be delivered twice, so its handler must be safe to repeat. A `UserError` fails it with no retry. */
export type JobHandler = (ctx: Context, job: Job, report: ReportProgress) => Promise<void>;

const WATCH_INTERVAL_MS = 200;
const UNFINISHED = "status IN ('QUEUED', 'RUNNING')";

export const jobs = sourceOf(Job);

export function listJobs(
  ctx: Context,
  filter: { statuses?: JobStatus[] | null; kind?: JobKind | null },
  of: "course" | "all" = "course",
): Listing<Job> {
  const rows = jobs(ctx);
  if (of === "course") rows.andWhere(`it."courseId" = parent.id`);
  if (filter.statuses) rows.andWhere("it.status = ANY(:statuses)", { statuses: filter.statuses });
  if (filter.kind) rows.andWhere("it.kind = :kind", { kind: filter.kind });
  return { rows, descending: true };
}

export function enqueue(app: App, { courseId, kind, payload = {}, delaySeconds }: JobRequest): Promise<Job> {
  return app.db.transaction(async () => {
    const [job] = await app.db.insert(Job, [{ courseId, kind, payload }]);
    await app.queue.send(kind, job, delaySeconds);
    return job;
  });
}

/** Joins a like job that has not started, so that a burst of changes costs one run. */
export function enqueueOnce(ctx: Context, request: JobRequest): Promise<Job> {
  const { courseId, kind, payload = {}, delaySeconds } = request;
  return ctx.db.transaction(async () => {
    // The lock keeps the job from starting before this transaction's changes can be seen.
    const [waiting] = await ctx.db.query<Job & { due: boolean }>(
      `SELECT *, id IN (${ctx.queue.dueJobIds("$2")}) AS due FROM job
       WHERE "courseId" = $1 AND kind = $2 AND payload = $3 AND status = 'QUEUED' LIMIT 1 FOR UPDATE`,
      [courseId, kind, payload],
    );
    if (!waiting) return enqueue(ctx, request);
    if (!delaySeconds && !waiting.due) await ctx.queue.send(kind, waiting);
    return waiting;
  });
}

export async function runJob(app: App, id: number, handler: JobHandler): Promise<void> {
  const [job] = await app.db.query<Job & { was: JobStatus }>(
    `UPDATE job SET status = 'RUNNING' WHERE id = $1 AND ${UNFINISHED}
     RETURNING *, (SELECT status FROM job WHERE id = $1) AS was`,
    [id],
  );
  if (!job) return;
  if (job.was === "RUNNING") {
    app.log.warn({ jobId: id, kind: job.kind, progress: job.progress }, "Starting an interrupted job again");
  }
  try {
    await handler({ ...app, caller: jobCaller(job.courseId) }, job, async (progress, step) => {
      await app.db.manager.update(Job, id, { progress, step });
      app.log.debug({ jobId: id, progress }, "A job made progress");
    });
    await app.db.analyzeGrownTables();
    await finish(app, id, null);
  } catch (error) {
    if (error instanceof UserError) return finish(app, id, { code: error.code, message: error.message });
    app.log.error({ err: error, jobId: id, kind: job.kind }, "A job failed");
    throw error;
  }
}

/** Queues again the unfinished jobs that the queue knows nothing of, as after a restore. */
export async function requeueLostJobs(app: App): Promise<void> {
  const lost = await app.db.query<Job>(
    `SELECT * FROM job WHERE ${UNFINISHED} AND id NOT IN (${app.queue.heldJobIds}) ORDER BY id`,
  );
  for (const job of lost) await app.queue.send(job.kind, job);
}

export function abandonJob(app: App, id: number): Promise<void> {
  const message = `This job failed each time it was tried. The server's log has the cause, under job ${id}.`;
  return finish(app, id, { code: "INTERNAL_SERVER_ERROR", message });
}

async function finish(app: App, id: number, error: Notice | null): Promise<void> {
  await app.db.query(
    `UPDATE job SET status = $2, error = $3, progress = 1, step = NULL, "finishedAt" = now() WHERE id = $1 AND ${UNFINISHED}`,
    [id, error ? "FAILED" : "SUCCEEDED", error],
  );
}

/** The job as it is, then each change of it until it ends. It polls, so any process can watch any other's job. */
export async function watchJob(ctx: Context, id: number): Promise<AsyncGenerator<Job>> {
  const first = await requireRow(jobs(ctx), id);
  const state = ({ status, progress, step }: Job): string => `${status} ${progress} ${step}`;
  return (async function* () {
    let job = first;
    yield job;
    while (!job.finishedAt) {
      await sleep(WATCH_INTERVAL_MS, undefined, { ref: false });
      const next = await requireRow(jobs(ctx), id);
      if (state(next) !== state(job)) yield next;
      job = next;
    }
  })();
}

/** Resolves once the course has no queued or running job. */
export async function jobsSettled(ctx: Context, courseId: number): Promise<void> {
  while (await inCourse(jobs(ctx), courseId).andWhere(UNFINISHED).getExists()) await sleep(50);
}
