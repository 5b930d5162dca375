import { ABANDONED, type QueueOptions } from "../db/job-queue.js";
import type { JobKind } from "../entities/index.js";
import { passBack } from "../services/activities/passback.js";
import { calibrate } from "../services/calibrations.js";
import { syncCanvas } from "../services/connections/canvas-sync.js";
import type { App } from "../services/context.js";
import { runImport } from "../services/imports.js";
import { abandonJob, type JobHandler, requeueLostJobs, runJob } from "../services/jobs.js";
import { syncRoster } from "../services/platforms/roster.js";
import { prepareGrading } from "../services/marking/graders.js";
import { trainModel } from "../services/training.js";

/** A restart or an outage during a job uses up a try too. */
const RETRY_SOON: QueueOptions = { retryLimit: 4, retryDelaySeconds: 2 };

/** Each kind has a queue of its own, and a process runs one job of a kind at a time. */
export const JOBS: Record<JobKind, QueueOptions & { handler: JobHandler }> = {
  GRADING: { ...RETRY_SOON, handler: prepareGrading },
  CALIBRATION: { ...RETRY_SOON, handler: calibrate },
  // It keeps a backoff of its own for each score.
  PASSBACK: { ...RETRY_SOON, handler: passBack },
  ROSTER: { retryLimit: 4, retryDelaySeconds: 15, handler: syncRoster },
  CANVAS_SYNC: { ...RETRY_SOON, handler: syncCanvas },
  TRAINING: { ...RETRY_SOON, handler: trainModel },
  IMPORT: { ...RETRY_SOON, handler: runImport },
};

export async function startWorking(app: App): Promise<void> {
  await requeueLostJobs(app);
  for (const [kind, { handler }] of Object.entries(JOBS)) await app.queue.work(kind, (id) => runJob(app, id, handler));
  await app.queue.work(ABANDONED, (id) => abandonJob(app, id));
}
