import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { Duplex } from "node:stream";
import { Worker } from "node:worker_threads";
import type { PoolConfig } from "pg";
import { lock } from "proper-lockfile";
import { UserError } from "../domain/errors.js";
import type { EmbeddedWorkerData } from "./embedded-worker.js";

const LOCK_STALE_MS = 10_000;
/** Long enough to wait behind a large import, and still an error rather than a hang. */
const CONNECTION_TIMEOUT_MS = 180_000;

/** PostgreSQL on a worker thread, reached through the real `pg` driver. It opens no port. */
export class EmbeddedPostgres {
  /** Who awaits each reply, in the order of the requests. */
  private readonly waiting: ((reply: Uint8Array[]) => void)[] = [];

  private constructor(
    private readonly worker: Worker,
    private readonly fsyncs: Int32Array,
    private readonly unlock: () => Promise<void>,
  ) {
    worker.on("message", (reply: Uint8Array[]) => this.waiting.shift()!(reply));
  }

  static async start(dataDir: string): Promise<EmbeddedPostgres> {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    const unlock = await lockFolder(dataDir);
    const workerData: EmbeddedWorkerData = {
      folder: join(dataDir, "database"),
      fsyncs: new Int32Array(new SharedArrayBuffer(4)),
    };
    const worker = new Worker(new URL("./embedded-worker.js", import.meta.url), { workerData });
    try {
      await once(worker, "message");
    } catch (error) {
      await unlock();
      throw error;
    }
    return new EmbeddedPostgres(worker, workerData.fsyncs, unlock);
  }

  /** There is one session, so the pool holds one connection and transactions take turns. */
  get poolConfig(): PoolConfig {
    return {
      user: "postgres",
      database: "postgres",
      ssl: false,
      max: 1,
      idleTimeoutMillis: 0,
      connectionTimeoutMillis: CONNECTION_TIMEOUT_MS,
      stream: () => new WireSocket((request) => this.exchange(request)),
    };
  }

  get fsyncCount(): number {
    return Atomics.load(this.fsyncs, 0);
  }

  async close(): Promise<void> {
    this.worker.postMessage("close");
    await once(this.worker, "exit");
    await this.unlock();
  }

  private exchange(request: Buffer): Promise<Uint8Array[]> {
    return new Promise((resolve) => {
      this.waiting.push(resolve);
      const copy = new Uint8Array(request);
      this.worker.postMessage(copy, [copy.buffer]);
    });
  }
}

/** Two processes on one folder would silently lose each other's writes. */
async function lockFolder(dataDir: string): Promise<() => Promise<void>> {
  try {
    return await lock(dataDir, {
      lockfilePath: join(dataDir, "lock"),
      stale: LOCK_STALE_MS,
      // Outlasts the lock of a process that was killed.
      retries: { retries: LOCK_STALE_MS / 500 + 4, factor: 1, minTimeout: 500 },
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
    throw new UserError(
      "DATA_DIR_IN_USE",
      `Another Itemwise process is using ${dataDir}. Stop it first, or set ITEMWISE_DATA_DIR to another folder.`,
    );
  }
}

/** As much of a socket as `pg` uses. It writes whole protocol messages, so they need no framing. */
class WireSocket extends Duplex {
  constructor(private readonly exchange: (request: Buffer) => Promise<Uint8Array[]>) {
    super();
  }

  connect(): void {
    process.nextTick(() => this.emit("connect"));
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    void this.exchange(Buffer.concat(chunks.map(({ chunk }) => chunk))).then((reply) => {
      this.push(Buffer.concat(reply));
      done();
    });
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }
}
