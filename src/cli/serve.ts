import { Command } from "commander";
import { stopOnSignal } from "./support/signals.js";

export const serveCommand = new Command("serve")
  .description("run the API, the pages and the background jobs")
  .option("--no-work", "leave the jobs to `itemwise worker` processes")
  .action(async ({ work }: { work: boolean }) => {
    const { readConfig } = await import("../server/config.js");
    const config = readConfig(process.env);
    const { startServer } = await import("../server/start.js");
    const { logCrashes } = await import("../server/log.js");
    const { adminCaller } = await import("../services/access.js");
    const { adminHasSignedIn, createSignInLink } = await import("../services/authentication.js");

    // No other process can reach the embedded database, so its jobs always run here.
    const { app, stop } = await startServer(config, { work: work || !config.databaseUrl });
    stopOnSignal(stop);
    logCrashes(app.log);
    // Docker and systemd keep standard output as the log, whose readers must not become the admin.
    const wanted = process.stdout.isTTY && !(await adminHasSignedIn(app));
    const link = wanted ? await createSignInLink({ ...app, caller: adminCaller(null) }) : null;
    console.log(`Itemwise is running at ${app.url}`);
    console.log(
      link
        ? `Sign in as the admin with this link, which works once:\n\n  ${link}\n`
        : "For a sign-in link, run `itemwise login`.",
    );
  });
