import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import { UserError } from "../domain/errors.js";
import type { Outcome, Tasks } from "./compute-worker.js";
import { pack, unpack } from "./parcels.js";

type Task<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

/** Runs the pure core on worker threads, so that no fit or file holds up a request. */
export class Compute {
  private readonly pool = new Piscina({
    filename: new URL("./compute-worker.js", import.meta.url).href,
    minThreads: 0,
    maxThreads: Math.max(2, availableParallelism() - 1),
    idleTimeout: 300_000,
    // Where cores are few, requests go first. Only on Linux is that a thread's own setting, and not the process's.
    niceIncrement: process.platform === "linux" ? 10 : 0,
  });

  async run<Name extends keyof Tasks>(
    name: Name,
    ...args: Parameters<Task<Name>>
  ): Promise<Awaited<ReturnType<Task<Name>>>> {
    // Its arguments and its result are a whole course.
    const parcelled = name === "analyze";
    const sent = parcelled ? await Promise.all(args.map(pack)) : args;
    const outcome = (await this.pool.run({ name, args: sent, parcelled })) as Outcome;
    if ("refusal" in outcome) throw new UserError(...outcome.refusal);
    return (parcelled ? await unpack(outcome.value) : outcome.value) as Awaited<ReturnType<Task<Name>>>;
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
