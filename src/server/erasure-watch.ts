import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Installation } from "../entities/index.js";
import type { App } from "../services/context.js";

const INTERVAL_MS = 60_000;

/**
 * An erasure is served by one process, but every machine caches what the models made of answers. Each call empties
 * this one's caches if there has been an erasure since they were last emptied, also while the machine was off.
 */
export function erasureCheck(app: App, cacheDir: string): () => Promise<void> {
  // Several installations may share the folder.
  const marker = join(cacheDir, `erasures-${app.keys.hash("erasure marker", "").slice(0, 12)}`);
  let known = 0;
  return async () => {
    const { erasures } = await app.db.manager.findOneByOrFail(Installation, { id: 1 });
    if (erasures === known) return;
    app.grading.graders.clear();
    if ((await readFile(marker, "utf8").catch(() => "0")) !== String(erasures)) {
      await app.inference.forgetPersonalTexts();
      await mkdir(cacheDir, { recursive: true });
      await writeFile(marker, String(erasures));
    }
    known = erasures;
  };
}

/** Returns the function that stops it. */
export function watchErasures(app: App, cacheDir: string): () => Promise<void> {
  const check = erasureCheck(app, cacheDir);
  const run = (): void => void check().catch((err: unknown) => app.log.warn({ err }, "Erasures could not be checked"));
  const timer = setInterval(run, INTERVAL_MS).unref();
  return async () => clearInterval(timer);
}
