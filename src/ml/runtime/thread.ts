import { parentPort, Worker } from "node:worker_threads";
import { UserError } from "../../domain/errors.js";

type Methods = Record<string, (...args: never[]) => Promise<unknown>>;
type Failure = { message: string; code: string | null };
type Reply = { id: number; value?: unknown; failure?: Failure };

/** A worker thread whose methods are called as promises. It keeps the process alive only while a call is open. */
export class Thread<Api extends Methods, Event = never> {
  private readonly worker: Worker;
  private readonly calls = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  private nextId = 0;
  private ended: Error | null = null;

  constructor(entry: URL, onEvent?: (event: Event) => void) {
    this.worker = new Worker(entry);
    this.worker.on("message", (message: Reply | { event: Event }) => {
      if ("event" in message) onEvent?.(message.event);
      else this.settle(message);
    });
    this.worker.on("error", (error: Error) => this.end(error));
    this.worker.on("exit", () => this.end(new Error("An inference thread stopped.")));
  }

  get running(): boolean {
    return this.ended === null;
  }

  call<Name extends keyof Api>(method: Name, ...args: Parameters<Api[Name]>): Promise<Awaited<ReturnType<Api[Name]>>> {
    if (this.ended) return Promise.reject(this.ended);
    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      this.worker.postMessage({ id, method, args });
      this.calls.set(id, { resolve, reject });
      this.worker.ref();
    });
  }

  async close(): Promise<void> {
    this.end(new Error("Inference was shut down."));
    await this.worker.terminate();
  }

  private settle({ id, value, failure }: Reply): void {
    const call = this.calls.get(id);
    if (!call) return;
    this.calls.delete(id);
    if (this.calls.size === 0) this.worker.unref();
    if (!failure) call.resolve(value as never);
    else call.reject(failure.code ? new UserError(failure.code, failure.message) : new Error(failure.message));
  }

  private end(error: Error): void {
    this.ended ??= error;
    for (const call of this.calls.values()) call.reject(this.ended);
    this.calls.clear();
  }
}

/** The other end of a `Thread`. A result's `values` are moved rather than copied. */
export function serve(api: Methods): void {
  const port = parentPort!;
  port.on("message", async ({ id, method, args }: { id: number; method: string; args: never[] }) => {
    try {
      const value = await api[method](...args);
      const values = (value as { values?: unknown } | null)?.values;
      port.postMessage({ id, value }, values instanceof Float32Array ? [values.buffer as ArrayBuffer] : []);
    } catch (error) {
      port.postMessage({
        id,
        failure: { message: messageOf(error), code: error instanceof UserError ? error.code : null },
      });
    }
  });
}

/** One call at a time, so that a release cannot overtake a load or a run. */
export function inTurn(api: Methods): Methods {
  let turn: Promise<unknown> = Promise.resolve();
  return Object.fromEntries(
    Object.entries(api).map(([name, method]) => [
      name,
      (...args: never[]) => (turn = turn.catch(() => undefined).then(() => method(...args))),
    ]),
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
