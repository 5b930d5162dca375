import type { Logger } from "pino";
import type { Database } from "../db/database.js";
import type { JobQueue } from "../db/job-queue.js";
import type { Inference } from "../ml/runtime/inference.js";
import type { Caller } from "./access.js";
import type { BankCache } from "./bank-cache.js";
import type { Compute } from "./compute.js";
import type { ModelCache } from "./difficulty-model.js";
import type { Keys } from "./keys.js";
import type { Grading } from "./marking/graders.js";

/** What one process shares among all its requests and jobs. */
export interface App {
  /** The public address, with no slash at its end. */
  url: string;
  db: Database;
  queue: JobQueue;
  keys: Keys;
  inference: Inference;
  compute: Compute;
  models: ModelCache;
  bank: BankCache;
  grading: Grading;
  log: Logger;
  /** Aborted once the process begins to shut down. */
  stopping: AbortSignal;
}

/** The first argument of every use case. */
export interface Context extends App {
  caller: Caller;
}
