import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { BatchQueue } from "./batch-queue.js";
import type { Checkpoint } from "./checkpoint.js";
import type { Plan } from "./devices.js";
import { joinRows, type Rows, splitRows } from "./rows.js";
import type { RunnerApi } from "./runner.js";
import type { Priority, Shelf } from "./settings.js";
import { Thread } from "./thread.js";
import type { TextTokenizer } from "./tokenizer.js";
import { textKey, type VectorCache } from "./vector-cache.js";

/** A distinct text that is queued or running, and the rows that wait for it. */
interface Work {
  key: string;
  cache: VectorCache | undefined;
  ids: number[];
  rows: { job: Job; row: number }[];
}

interface Job {
  cache: VectorCache | undefined;
  rows: Float32Array[];
  /** How many of its rows are queued or running. */
  open: number;
  /** Called whenever that falls, or the engine fails. */
  wake(): void;
}

/** How many characters a job tokenises before it lets other requests and finished batches in. */
const SLICE = 1500;
/** How long a CPU batch should take. An interactive request may wait for two. */
const BATCH_MS = 25;
/** Below this, a batch's fixed cost begins to tell. */
const FEWEST_TOKENS = 48;
/** How long a GPU may take over a load or a batch, and any runner over stopping. A software driver needs seconds. */
const HUNG_MS = 120_000;

/** One model under one plan: its runners, its queue and its cache. Its first failure fails every job. */
export class Engine {
  width = 0;
  readonly caches = new Map<Shelf, VectorCache>();
  private readonly runners: Thread<RunnerApi>[] = [];
  /** How many batches each loaded runner holds. */
  private readonly held = new Map<Thread<RunnerApi>, number>();
  private readonly queue: BatchQueue<Work>;
  private readonly work = new Map<string, Work>();
  private readonly jobs = new Set<Job>();
  private msPerToken = 0;
  private failure: unknown = null;
  private hung = false;
  private closing: Promise<void> | null = null;

  constructor(
    readonly plan: Plan,
    private readonly checkpoint: Checkpoint,
    private readonly tokenizer: TextTokenizer,
  ) {
    this.queue = new BatchQueue(plan, checkpoint.maxTokens);
  }

  /** Starts the runners, and has each run a batch, so that no request pays for a first run. */
  async load(graph: string): Promise<void> {
    const start = async (): Promise<void> => {
      const runner = new Thread<RunnerApi>(new URL("./runner.js", import.meta.url));
      this.runners.push(runner);
      await this.watched(runner.call("load", graph, this.plan, this.checkpoint.bert !== null));
      if (this.failure) throw this.failure;
      const ids = this.tokenizer.encode("a");
      this.width = (await this.run(runner, [{ ids }], 1, ids.length)).width;
      this.held.set(runner, 0);
    };
    try {
      await Promise.all(Array.from({ length: this.plan.runners }, start));
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async embed(texts: string[], priority: Priority, shelf: Shelf = "personal"): Promise<Rows> {
    const cache = this.caches.get(shelf);
    cache?.dropDeleted();
    const job: Job = { cache, rows: new Array<Float32Array>(texts.length), open: 0, wake: () => undefined };
    const drainTo = async (open: number): Promise<void> => {
      while (job.open > open && !this.failure) await new Promise<void>((resolve) => (job.wake = resolve));
      if (this.failure) throw this.failure;
    };
    // A job keeps only enough in the queue to fill batches, so that jobs take turns.
    const window = this.plan.batchTokens * (this.plan.padded ? 4 : 1);
    this.jobs.add(job);
    try {
      let read = 0;
      // Longest first, so that like lengths wait together, and no runner is left with a long text at the end.
      for (const row of [...texts.keys()].sort((a, b) => texts[b].length - texts[a].length)) {
        this.admit(texts[row], job, row, priority);
        if ((read += 1 + texts[row].length) < SLICE) continue;
        read = 0;
        this.dispatch();
        await setImmediate();
        await drainTo(window);
      }
      this.dispatch();
      await drainTo(0);
      return joinRows(job.rows);
    } finally {
      this.jobs.delete(job);
    }
  }

  close(): Promise<void> {
    this.fail(new Error("Inference was shut down."));
    const stop = async (runner: Thread<RunnerApi>): Promise<void> => {
      // Ending a thread that is inside the runtime can abort the whole process, so one that hangs is left behind.
      const end = (): Promise<void> => runner.close();
      const ended = runner.call("release").then(end, end);
      if (!this.hung) await Promise.race([ended, sleep(HUNG_MS, null, { ref: false })]);
    };
    return (this.closing ??= Promise.all(this.runners.map(stop)).then(() =>
      this.caches.forEach((cache) => cache.close()),
    ));
  }

  private admit(text: string, job: Job, row: number, priority: Priority): void {
    const key = textKey(text);
    let work = this.work.get(key);
    if (!work) {
      const cached = job.cache?.read(key);
      if (cached) return void (job.rows[row] = cached);
      work = { key, cache: job.cache, ids: this.tokenizer.encode(text), rows: [] };
      this.work.set(key, work);
      this.queue.add(work, priority);
    } else if (priority === "interactive") {
      this.queue.promote(work);
    }
    work.rows.push({ job, row });
    job.open++;
  }

  private tokenBudget(): number {
    const { padded, batchTokens } = this.plan;
    return padded ? batchTokens : Math.min(batchTokens, Math.max(FEWEST_TOKENS, BATCH_MS / this.msPerToken));
  }

  private dispatch(): void {
    while (!this.failure) {
      const budget = this.tokenBudget();
      const holding = (count: number): Thread<RunnerApi>[] =>
        this.runners.filter((each) => this.held.get(each) === count);
      const idle = holding(0);
      // Amid bulk work, a runner gets its next batch ahead, or its core would stand still while it is told of it.
      const ahead = !this.plan.padded && this.queue.hasOnlyBulk(2 * budget * this.runners.length);
      const [runner] = idle.length > 0 || !ahead ? idle : holding(1);
      const batch = runner && this.queue.take(budget, Math.max(1, idle.length));
      if (!batch) return;
      this.held.set(runner, this.held.get(runner)! + 1);
      this.run(runner, batch.items, batch.rows, batch.columns)
        .then(({ ms, ...rows }) => {
          this.msPerToken += (ms / batch.tokens - this.msPerToken) / 8;
          this.held.set(runner, this.held.get(runner)! - 1);
          this.dispatch();
          this.deliver(batch.items, splitRows(rows));
        })
        .catch((error: unknown) => this.fail(error));
    }
  }

  private run(
    runner: Thread<RunnerApi>,
    items: { ids: number[] }[],
    rows: number,
    columns: number,
  ): ReturnType<RunnerApi["run"]> {
    const ids = new Int32Array(rows * columns);
    items.forEach((item, row) => ids.set(item.ids, row * columns));
    const lengths = Int32Array.from(items, (item) => item.ids.length);
    const { depth, pooling } = this.checkpoint;
    return this.watched(runner.call("run", { ids, rows, columns, lengths, pooling: depth ? null : pooling }));
  }

  /** A GPU's driver can fail by never answering. A CPU that is silent is only busy. */
  private watched<Result>(call: Promise<Result>): Promise<Result> {
    if (this.plan.device === "cpu") return call;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.hung = true;
        reject(new Error(`It gave no answer for ${HUNG_MS / 1000} seconds.`));
      }, HUNG_MS);
      call.finally(() => clearTimeout(timer)).then(resolve, reject);
    });
  }

  private deliver(items: Work[], vectors: Float32Array[]): void {
    for (const cache of this.caches.values()) {
      cache.write(items.flatMap((item, at) => (item.cache === cache ? { key: item.key, vector: vectors[at] } : [])));
    }
    items.forEach(({ key, rows }, at) => {
      this.work.delete(key);
      for (const { job, row } of rows) {
        job.rows[row] = vectors[at];
        job.open--;
      }
    });
    for (const job of this.jobs) job.wake();
  }

  private fail(error: unknown): void {
    this.failure ??= error;
    for (const job of this.jobs) job.wake();
  }
}
