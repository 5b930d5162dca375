import { Command } from "commander";
import { stopOnSignal } from "./support/signals.js";

export const workerCommand = new Command("worker")
  .description("run background jobs only, beside servers that share DATABASE_URL")
  .action(async () => {
    const { readConfig } = await import("../server/config.js");
    const { startWorker } = await import("../server/start.js");
    const { logCrashes } = await import("../server/log.js");
    const { app, stop } = await startWorker(readConfig(process.env));
    stopOnSignal(stop);
    logCrashes(app.log);
    console.log("Itemwise is working on queued jobs.");
  });
