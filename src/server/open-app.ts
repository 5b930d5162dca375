import { Database } from "../db/database.js";
import { JobQueue } from "../db/job-queue.js";
import { Installation } from "../entities/index.js";
import { JOBS } from "../jobs/index.js";
import { GradingModels } from "../ml/grading/models.js";
import { Inference } from "../ml/runtime/inference.js";
import { BankCache } from "../services/bank-cache.js";
import { Compute } from "../services/compute.js";
import type { App } from "../services/context.js";
import { createModelCache } from "../services/difficulty-model.js";
import { Keys } from "../services/keys.js";
import { createGrading } from "../services/marking/graders.js";
import type { Config } from "./config.js";
import { watchErasures } from "./erasure-watch.js";
import { createLog } from "./log.js";
import { generateSecret, readSecret, wrongSecret } from "./secret.js";
import type { Shutdown } from "./shutdown.js";

/** Opens what the API and the jobs share. */
export async function openApp(config: Config, url: string, shutdown: Shutdown): Promise<App> {
  const log = createLog(config.logLevel);
  const secret = readSecret(config);

  const db = await Database.open(config);
  shutdown.add(() => db.close());
  await db.migrate();
  const keys = await checkedKeys(db, config, secret);

  const inference = new Inference({
    ...config.inference,
    onProgress: (message, fraction) => log[fraction === null ? "info" : "debug"](message),
  });
  shutdown.add(() => inference.close());
  const loading = inference.ready();
  // Only a device that was asked for can fail, and then it must stop the start.
  if (config.inference.device !== "auto" && config.inference.device !== "cpu") await loading;
  void loading.then(() => inference.prepareReading());

  const grading = createGrading(new GradingModels(inference, config.inference));
  shutdown.add(() => grading.models.close());

  const compute = new Compute();
  shutdown.add(() => compute.close());
  const queue = await JobQueue.start(db, JOBS, (err) => log.error({ err }, "The job queue reported a fault"));
  shutdown.add(() => queue.stop());
  const stopping = new AbortController();
  shutdown.add(async () => stopping.abort());
  const app = {
    url,
    db,
    queue,
    keys,
    inference,
    compute,
    grading,
    models: createModelCache(),
    bank: new BankCache(),
    log,
    stopping: stopping.signal,
  };
  shutdown.add(watchErasures(app, config.inference.cacheDir));
  return app;
}

async function checkedKeys(db: Database, config: Config, secret: string | null): Promise<Keys> {
  const isNew = !(await db.manager.exists(Installation));
  const keys = new Keys(secret ?? (isNew ? generateSecret(config) : ""));
  const secretCheck = keys.check();
  await db.query(`INSERT INTO installation (id, "secretCheck") VALUES (1, $1) ON CONFLICT DO NOTHING`, [secretCheck]);
  if (await db.manager.existsBy(Installation, { secretCheck })) return keys;
  throw wrongSecret(config);
}
