import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { Duplex } from "node:stream";
import { Worker } from "node:worker_threads";
import type { PoolConfig } from "pg";
import type { EmbeddedWorkerData } from "./embedded-worker.js";
import { FolderLock } from "./folder-lock.js";

/** Long enough to wait behind a large import, and still an error rather than a hang. */
const CONNECTION_TIMEOUT_MS = 180_000;

/** PostgreSQL on a worker thread, reached through the real `pg` driver. It opens no port. */
export class EmbeddedPostgres {
  /** Who awaits each reply, in the order of the requests. */
  private readonly waiting: ((reply: Uint8Array[]) => void)[] = [];

  private constructor(
    private readonly worker: Worker,
    private readonly fsyncs: Int32Array,
    private readonly lock: FolderLock,
  ) {
    worker.on("message", (reply: Uint8Array[]) => this.waiting.shift()!(reply));
  }

  static async start(dataDir: string): Promise<EmbeddedPostgres> {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    const lock = await FolderLock.take(dataDir);
    const workerData: EmbeddedWorkerData = {
      folder: join(dataDir, "database"),
      fsyncs: new Int32Array(new SharedArrayBuffer(4)),
    };
    const worker = new Worker(new URL("./embedded-worker.js", import.meta.url), { workerData });
    try {
      await once(worker, "message");
    } catch (error) {
      await lock.release();
      throw error;
    }
    return new EmbeddedPostgres(worker, workerData.fsyncs, lock);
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
    if (this.lock.isHeld()) {
      this.worker.postMessage("close");
      await once(this.worker, "exit");
    } else {
      // A clean stop would write a checkpoint over the other process's work.
      await this.worker.terminate();
    }
    await this.lock.release();
  }

  private exchange(request: Buffer): Promise<Uint8Array[]> {
    return new Promise((resolve) => {
      if (!this.lock.isHeld()) throw new Error("Another process has opened the data folder. Restart this one.");
      this.waiting.push(resolve);
      const copy = new Uint8Array(request);
      this.worker.postMessage(copy, [copy.buffer]);
    });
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

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    void this.exchange(Buffer.concat(chunks.map(({ chunk }) => chunk))).then((reply) => {
      this.push(Buffer.concat(reply));
      done();
    }, done);
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }
}
