import { setTimeout as sleep } from "node:timers/promises";
import { median } from "../../src/psychometrics/statistics.js";

export async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function duration(ms: number): string {
  if (ms < 995) return `${ms < 9.95 ? ms.toFixed(1) : ms.toFixed(0)} ms`;
  return `${(ms / 1000).toFixed(ms < 9950 ? 1 : 0)} s`;
}

/** One column of a table of times. */
export class Timings {
  readonly rows = new Map<string, number>();

  /** For what changes the course. */
  async once<Result>(task: string, work: () => Promise<Result>): Promise<Result> {
    let result!: Result;
    this.note(task, await milliseconds(async () => (result = await work())));
    return result;
  }

  /** The median of five runs, or of as many as begin within a second. */
  async repeated(task: string, work: (run: number) => Promise<unknown>, before?: typeof work): Promise<void> {
    const times: number[] = [];
    const until = performance.now() + 1000;
    while (times.length < 5 && performance.now() < until) {
      await before?.(times.length);
      times.push(await milliseconds(() => work(times.length)));
    }
    this.note(task, median(times));
  }

  note(task: string, ms: number): void {
    this.rows.set(task, ms);
    console.error(`${duration(ms).padStart(8)}  ${task}`);
  }
}

export interface Traffic {
  /** Of the requests that succeeded, in milliseconds, in rising order. */
  times: number[];
  errors: string[];
  seconds: number;
}

/**
 * Starts requests on a fixed timetable, whether or not earlier ones have been answered, and times each from when it
 * was due. So a stall counts against every request that it delays.
 */
export async function traffic(
  perSecond: number,
  goOn: (sent: number) => boolean,
  send: (index: number) => Promise<unknown>,
): Promise<Traffic> {
  const times: number[] = [];
  const errors: string[] = [];
  const open = new Set<Promise<unknown>>();
  const start = performance.now();
  for (let index = 0; goOn(index); index++) {
    const due = start + (1000 * index) / perSecond;
    while (due > performance.now()) await sleep(Math.ceil(due - performance.now()));
    const sent = send(index)
      .then(
        () => times.push(performance.now() - due),
        (error: Error) => errors.push(error.message),
      )
      .finally(() => open.delete(sent));
    open.add(sent);
  }
  await Promise.all(open);
  return { times: times.sort((a, b) => a - b), errors, seconds: (performance.now() - start) / 1000 };
}

/** Of times in rising order. */
export function percentile(times: number[], share: number): number {
  return times[Math.ceil(share * times.length) - 1] ?? Infinity;
}

export function describeTraffic({ times, errors, seconds }: Traffic): string {
  const at = (share: number): string => duration(percentile(times, share));
  const failed = errors.length === 0 ? "no error" : `${errors.length} errors, such as ${errors[0]}`;
  return `${times.length} in ${seconds.toFixed(1)} s, ${failed}; median ${at(0.5)}, 95th percentile ${at(0.95)}, longest ${at(1)}`;
}

export function check(met: boolean, target: string): void {
  console.log(`${met ? "met   " : "MISSED"} ${target}`);
  if (!met) process.exitCode = 1;
}

/** A quick answer that is wrong must not count. */
export function expectEqual(what: string, found: unknown, expected: unknown): void {
  if (found !== expected) throw new Error(`${what}: found ${found}, where ${expected} was expected.`);
}
