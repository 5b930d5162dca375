import type { PoolClient } from "pg";
import { PgBoss } from "pg-boss";
import type { Database } from "./database.js";

export interface QueueOptions {
  retryLimit: number;
  /** Before the first retry; it doubles each time. */
  retryDelaySeconds: number;
}

/** Where a message goes once its retries are spent, also when the process that held it died. */
export const ABANDONED = "ABANDONED";

/** A process that has been silent about its job for this long is taken to be dead. */
const SILENCE_SECONDS = 15;

interface Message {
  id: number;
  courseId: number;
}

/**
 * Durable, at-least-once delivery of job ids, on the same connection pool as everything else. In each queue, a course's
 * messages are handled one at a time, however many processes there are.
 */
export class JobQueue {
  private readonly workers = new Map<string, string>();

  private constructor(
    private readonly boss: PgBoss,
    private readonly database: Database,
  ) {}

  static async start(
    database: Database,
    queues: Record<string, QueueOptions>,
    onError: (error: Error) => void,
  ): Promise<JobQueue> {
    const boss = new PgBoss({
      db: { executeSql: (sql, parameters) => executeOnPool(database, sql, parameters) },
      backend: database.embedded ? "pglite" : "postgres",
      schedule: false,
      superviseIntervalSeconds: 5,
      monitorIntervalSeconds: 4,
    });
    boss.on("error", onError);
    await boss.start();
    await boss.createQueue(ABANDONED);
    for (const [name, { retryLimit, retryDelaySeconds }] of Object.entries(queues)) {
      await boss.createQueue(name, {
        policy: "singleton",
        retryLimit,
        retryDelay: retryDelaySeconds,
        retryBackoff: true,
        heartbeatSeconds: SILENCE_SECONDS,
        expireInSeconds: 6 * 3600,
        deadLetter: ABANDONED,
      });
    }
    return new JobQueue(boss, database);
  }

  /** Inside a transaction, the message is sent if and only if that commits. */
  async send(queue: string, { id: jobId, courseId }: Message, delaySeconds = 0): Promise<void> {
    const db = {
      executeSql: async (sql: string, values?: unknown[]) => ({ rows: await this.database.query(sql, values) }),
    };
    await this.boss.send(queue, { jobId }, { db, singletonKey: String(courseId), startAfter: delaySeconds });
    const worker = this.workers.get(queue);
    if (worker && delaySeconds === 0) this.database.afterCommit(() => this.boss.notifyWorker(worker));
  }

  async work(queue: string, handle: (jobId: number) => Promise<void>): Promise<void> {
    const options = { heartbeatRefreshSeconds: SILENCE_SECONDS / 5 };
    const worker = await this.boss.work<{ jobId: number }>(queue, options, async ([message]) => {
      await handle(message.data.jobId).catch(() => {
        // pg-boss stores what is thrown, and a failed query carries its parameters: names and answers.
        throw new Error("See the log.");
      });
      // Looks for the next message at once, rather than at the next poll.
      this.boss.notifyWorker(worker);
    });
    this.workers.set(queue, worker);
  }

  /** The ids of the jobs whose messages wait or are being handled, as SQL. */
  get heldJobIds(): string {
    return `SELECT (data->>'jobId')::int FROM pgboss.job WHERE state < 'completed'`;
  }

  /** The same for the messages of one queue that wait only for a worker. */
  dueJobIds(queue: string): string {
    return `SELECT (data->>'jobId')::int FROM pgboss.job WHERE name = ${queue} AND state < 'active' AND start_after <= now()`;
  }

  /** A job that does not end in time goes back to the queue. */
  async stop(): Promise<void> {
    await this.boss.stop({ graceful: true, timeout: 10_000, close: false });
  }
}

/** pg-boss sends scripts that hold their own BEGIN and COMMIT, and reads every statement's rows. */
async function executeOnPool(database: Database, sql: string, parameters?: unknown[]): Promise<{ rows: unknown[] }> {
  const runner = database.source.createQueryRunner();
  const client = (await runner.connect()) as PoolClient;
  try {
    const results = [await client.query(sql, parameters)].flat();
    return { rows: results.flatMap((result) => result.rows as unknown[]) };
  } catch (error) {
    // A failed script leaves its transaction open, which would fail whoever gets this connection next.
    await client.query("ROLLBACK").catch(() => undefined);
    throw error;
  } finally {
    await runner.release();
  }
}
