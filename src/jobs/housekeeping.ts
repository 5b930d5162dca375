import { tidyPassback } from "../services/activities/passback.js";
import { finishOverdue } from "../services/activities/submission.js";
import { deleteExpiredSessions } from "../services/authentication.js";
import type { App } from "../services/context.js";
import { deleteAbandonedUploads } from "../services/files.js";
import { deleteExpiredLtiRecords } from "../services/platforms/records.js";

const INTERVAL_MS = 10 * 60_000;

/** Every chore is safe to repeat, so each process simply runs them all. */
export async function keepHouse(app: App): Promise<void> {
  await deleteExpiredSessions(app);
  await deleteAbandonedUploads(app);
  await deleteExpiredLtiRecords(app);
  await finishOverdue(app);
  await tidyPassback(app);
  await app.db.maintain();
}

/** Returns the function that stops it. */
export function scheduleHousekeeping(app: App): () => Promise<void> {
  let running = Promise.resolve();
  const timer = setInterval(() => {
    running = running.then(() => keepHouse(app)).catch((err: unknown) => app.log.error({ err }, "Housekeeping failed"));
  }, INTERVAL_MS).unref();
  return () => {
    clearInterval(timer);
    return running;
  };
}
