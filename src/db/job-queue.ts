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

/** Durable, at-least-once delivery of job ids, on the same connection pool as everything else. */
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
      superviseIntervalSeconds: 15,
      monitorIntervalSeconds: 15,
    });
    boss.on("error", onError);
    await boss.start();
    await boss.createQueue(ABANDONED);
    for (const [name, { retryLimit, retryDelaySeconds }] of Object.entries(queues)) {
      await boss.createQueue(name, {
        retryLimit,
        retryDelay: retryDelaySeconds,
        retryBackoff: true,
        heartbeatSeconds: 60,
        expireInSeconds: 6 * 3600,
        deadLetter: ABANDONED,
      });
    }
    return new JobQueue(boss, database);
  }

  /** Inside a transaction, the message is sent if and only if that commits. */
  async send(queue: string, jobId: number, delaySeconds = 0): Promise<void> {
    const db = {
      executeSql: async (sql: string, values?: unknown[]) => ({ rows: await this.database.query(sql, values) }),
    };
    await this.boss.send(queue, { jobId }, { db, startAfter: delaySeconds });
    const worker = this.workers.get(queue);
    if (worker && delaySeconds === 0) this.database.afterCommit(() => this.boss.notifyWorker(worker));
  }

  async work(queue: string, handle: (jobId: number) => Promise<void>): Promise<void> {
    const worker = await this.boss.work<{ jobId: number }>(queue, async ([message]) => {
      await handle(message.data.jobId);
      // Looks for the next message at once, rather than at the next poll.
      this.boss.notifyWorker(worker);
    });
    this.workers.set(queue, worker);
  }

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
