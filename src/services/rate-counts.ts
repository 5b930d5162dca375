import type { App } from "./context.js";

export const MINUTE_MS = 60_000;

/** Returns the total that all processes have reported for this caller in this minute. */
export async function addToRateCount(app: App, who: string, minute: number, requests: number): Promise<number> {
  const [{ used }] = await app.db.query<{ used: number }>(
    `INSERT INTO rate_count (key, minute, used) VALUES ($1, $2, $3)
     ON CONFLICT (key, minute) DO UPDATE SET used = rate_count.used + $3 RETURNING used`,
    [app.keys.hash("rate limit", who), minute, requests],
  );
  return used;
}

export async function deleteOldRateCounts(app: App): Promise<void> {
  await app.db.query("DELETE FROM rate_count WHERE minute < $1", [Math.floor(Date.now() / MINUTE_MS) - 1]);
}
