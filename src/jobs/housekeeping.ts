import { tidyPassback } from "../services/activities/passback.js";
import { finishOverdue } from "../services/activities/submission.js";
import { deleteExpiredSessions } from "../services/authentication.js";
import { scheduleCanvasSyncs } from "../services/connections/canvas-sync.js";
import type { App } from "../services/context.js";
import { deleteAbandonedUploads } from "../services/files.js";
import { requeueLostJobs } from "../services/jobs.js";
import { deleteExpiredLtiRecords } from "../services/platforms/records.js";
import { deleteOldRateCounts } from "../services/rate-counts.js";
import { enforceRetention } from "../services/retention.js";

const INTERVAL_MS = 10 * 60_000;

const CHORES: ((app: App) => Promise<void>)[] = [
  deleteExpiredSessions,
  deleteAbandonedUploads,
  deleteExpiredLtiRecords,
  deleteOldRateCounts,
  enforceRetention,
  finishOverdue,
  requeueLostJobs,
  tidyPassback,
  scheduleCanvasSyncs,
  (app) => app.db.maintain(),
];

/** Every chore is safe to repeat, so each process simply runs them all. One that fails holds up no other. */
export async function keepHouse(app: App): Promise<void> {
  for (const chore of CHORES) await chore(app).catch((err: unknown) => app.log.error({ err }, "Housekeeping failed"));
}

/** Returns the function that stops it. */
export function scheduleHousekeeping(app: App): () => Promise<void> {
  let running = Promise.resolve();
  const timer = setInterval(() => {
    running = running.then(() => keepHouse(app));
  }, INTERVAL_MS).unref();
  return () => {
    clearInterval(timer);
    return running;
  };
}
