import { Command } from "commander";
import { withProgress } from "./support/progress.js";
import { stopOnSignal } from "./support/signals.js";

export const demoCommand = new Command("demo")
  .description("run the service on a simulated course, in a folder of its own")
  .option("--no-open", "print the sign-in link without opening a browser")
  .action(async (options: { open: boolean }) => {
    const { app, link, dataDir } = await withProgress(async (show) => {
      show("Starting the database", 0.1);
      const { demoConfig, readConfig } = await import("../server/config.js");
      const config = demoConfig(readConfig({ ITEMWISE_LOG_LEVEL: "warn", ...process.env }));
      const { startServer } = await import("../server/start.js");
      const { adminCaller } = await import("../services/access.js");
      const { createSignInLink } = await import("../services/authentication.js");
      const { seedDemo } = await import("../services/demo/seed.js");

      const { app, stop } = await startServer(config);
      stopOnSignal(stop);
      show("Loading the simulated course", 0.6);
      const ctx = { ...app, caller: adminCaller(null) };
      await seedDemo(ctx);
      return { app, link: await createSignInLink(ctx), dataDir: config.dataDir };
    });
    console.log(`The demo is running. Its students and their answers are simulated, and its data is in ${dataDir}.`);
    console.log(app.inference.status().message);
    console.log(`Sign in with this link, which works once (\`itemwise login --demo\` prints another):\n\n  ${link}\n`);
    if (options.open && process.stdout.isTTY) {
      const { default: open } = await import("open");
      // The link is printed above, so a machine with no browser loses nothing.
      await open(link).catch(() => undefined);
    }
  });
