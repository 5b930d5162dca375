import { Command } from "commander";
import { stopOnSignal } from "./support/signals.js";

export const workerCommand = new Command("worker")
  .description("run background jobs only, beside servers that share DATABASE_URL")
  .action(async () => {
    const { readConfig } = await import("../server/config.js");
    const { startWorker } = await import("../server/start.js");
    stopOnSignal((await startWorker(readConfig(process.env))).stop);
    console.log("Itemwise is working on queued jobs.");
  });
