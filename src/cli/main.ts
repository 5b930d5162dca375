#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command } from "commander";
import { UserError } from "../domain/errors.js";
import { analyzeCommand } from "./analyze.js";
import { backupCommand, restoreCommand } from "./backup.js";
import { calibrateCommand } from "./calibrate.js";
import { canvasKeyCommand } from "./canvas-key.js";
import { demoCommand } from "./demo.js";
import { doctorCommand } from "./doctor.js";
import { gradeCommand } from "./grade.js";
import { loginCommand } from "./login.js";
import { modelsCommand } from "./models.js";
import { moodlePluginCommand } from "./moodle-plugin.js";
import { platformCommand } from "./platform.js";
import { privacyCommand } from "./privacy.js";
import { serveCommand } from "./serve.js";
import { printable } from "./support/terminal.js";
import { tokenCommand } from "./token.js";
import { trainCommand } from "./train.js";
import { workerCommand } from "./worker.js";

// Each command imports what it needs only when it runs, so that the file commands start quickly.
const commands = [
  analyzeCommand,
  calibrateCommand,
  gradeCommand,
  trainCommand,
  serveCommand,
  demoCommand,
  workerCommand,
  doctorCommand,
  loginCommand,
  tokenCommand,
  modelsCommand,
  platformCommand,
  privacyCommand,
  moodlePluginCommand,
  canvasKeyCommand,
  backupCommand,
  restoreCommand,
];

const { version, description } = createRequire(import.meta.url)("../../package.json") as Record<string, string>;
const program = new Command("itemwise").description(description).version(version);
for (const command of commands) program.addCommand(command);

// graphql and Express run slow development checks unless told otherwise.
process.env.NODE_ENV ??= "production";

// A reader such as `head` may stop reading before the end.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  // The system's own errors, such as a folder that cannot be written, already name the path and the cause.
  if (!(error instanceof UserError || (error instanceof Error && "syscall" in error))) throw error;
  console.error(printable(error.message));
  process.exitCode = 1;
}
