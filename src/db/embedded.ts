import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { Duplex } from "node:stream";
import { Worker } from "node:worker_threads";
import type { PoolConfig } from "pg";
import { UserError } from "../domain/errors.js";
import type { EmbeddedWorkerData } from "./embedded-worker.js";
import { FolderLock } from "./folder-lock.js";

/** Long enough to wait behind a large import, and still an error rather than a hang. */
const CONNECTION_TIMEOUT_MS = 180_000;
/** After a start that failed, as it may while the disk is full. */
const RESTART_PAUSE_MS = 3000;
const TAKEN = "Another process has opened the data folder. Restart this one.";

/** PostgreSQL on a worker thread, reached through the real `pg` driver. It opens no port, and restarts after a crash. */
export class EmbeddedPostgres {
  private readonly fsyncs = new Int32Array(new SharedArrayBuffer(4));
  private thread: Promise<PostgresThread> | null = null;

  private constructor(
    private readonly folder: string,
    private readonly lock: FolderLock,
  ) {}

  static async start(dataDir: string): Promise<EmbeddedPostgres> {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    const postgres = new EmbeddedPostgres(embeddedFolder(dataDir), await FolderLock.take(dataDir));
    try {
      await postgres.running();
    } catch (error) {
      await postgres.lock.release();
      throw error;
    }
    return postgres;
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
      stream: () => new WireSocket(() => this.running()),
    };
  }

  get fsyncCount(): number {
    return Atomics.load(this.fsyncs, 0);
  }

  async close(): Promise<void> {
    await (await this.thread?.catch(() => null))?.close();
    await this.lock.release();
  }

  private running(): Promise<PostgresThread> {
    if (this.thread) return this.thread;
    const forget = (): void => void (this.thread = null);
    this.thread = PostgresThread.start({ folder: this.folder, fsyncs: this.fsyncs }, this.lock);
    this.thread.then(
      ({ worker }) => worker.once("exit", forget),
      () => setTimeout(forget, RESTART_PAUSE_MS).unref(),
    );
    return this.thread;
  }
}

export function embeddedFolder(dataDir: string): string {
  return join(dataDir, "database");
}

/** One life of the database, from its start to its stop or crash. */
class PostgresThread {
  /** Who awaits each reply, in the order of the requests. */
  private readonly waiting: ((reply: Uint8Array[]) => void)[] = [];

  private constructor(
    readonly worker: Worker,
    private readonly lock: FolderLock,
  ) {
    worker.on("message", (reply: Uint8Array[]) => this.waiting.shift()!(reply));
  }

  static async start(workerData: EmbeddedWorkerData, lock: FolderLock): Promise<PostgresThread> {
    if (!lock.isHeld()) throw new Error(TAKEN);
    const worker = new Worker(new URL("./embedded-worker.js", import.meta.url), { workerData });
    await new Promise((resolve, reject) => {
      const fail = (cause: unknown): void => {
        const reason = cause instanceof Error ? ` (${cause.message})` : "";
        const message = `The embedded database in ${workerData.folder} cannot start${reason}. Check that its disk has room and can be written to.`;
        reject(new UserError("DATABASE_UNAVAILABLE", message));
      };
      worker.once("message", resolve).on("error", fail).once("exit", fail);
    });
    return new PostgresThread(worker, lock);
  }

  exchange(request: Buffer): Promise<Uint8Array[]> {
    return new Promise((resolve) => {
      if (!this.lock.isHeld()) throw new Error(TAKEN);
      this.waiting.push(resolve);
      const copy = new Uint8Array(request);
      this.worker.postMessage(copy, [copy.buffer]);
    });
  }

  async close(): Promise<void> {
    // A clean stop would write a checkpoint over the other process's work.
    if (!this.lock.isHeld()) return void (await this.worker.terminate());
    this.worker.postMessage("close");
    await new Promise((resolve) => this.worker.once("exit", resolve));
  }
}

/** As much of a socket as `pg` uses. It writes whole protocol messages, so they need no framing. */
class WireSocket extends Duplex {
  private thread!: PostgresThread;

  constructor(private readonly running: () => Promise<PostgresThread>) {
    super();
  }

  connect(): void {
    const drop = (): void => void this.destroy();
    this.running().then(
      (thread) => {
        this.thread = thread;
        thread.worker.once("exit", drop);
        this.once("close", () => thread.worker.off("exit", drop));
        this.emit("connect");
      },
      (cause: Error) => this.destroy(new Error(`Connection terminated. ${cause.message}`)),
    );
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    void this.thread.exchange(Buffer.concat(chunks.map(({ chunk }) => chunk))).then((reply) => {
      this.push(Buffer.concat(reply));
      done();
    }, done);
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }
}
