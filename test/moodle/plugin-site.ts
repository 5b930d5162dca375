/* eslint-disable @typescript-eslint/no-explicit-any -- each of the driver's functions returns a shape of its own */
import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import AdmZip from "adm-zip";
import { itemwise } from "../support/cli.js";
import { setting } from "./setting.js";

const MOODLE_DIR = setting("MOODLE_DIR", "the folder of that Moodle's code, in which the plugin will be installed");

/** Resolves even if it fails, since Moodle prints the cause. */
async function php(...args: string[]) {
  const run = promisify(execFile)("php", ["-d", "max_input_vars=5000", ...args], { maxBuffer: 1 << 26 });
  const { stdout, stderr, code = 0 } = await run.catch((error) => error);
  return { output: `${stdout}${stderr}`, failed: code !== 0 };
}

/** From the zip that the command writes. */
export async function installPlugin() {
  const folder = await mkdtemp(join(tmpdir(), "itemwise-"));
  await itemwise(["moodle-plugin", join(folder, "plugin.zip")]);
  new AdmZip(join(folder, "plugin.zip")).extractAllTo(join(MOODLE_DIR, "question/bank"), true);
  await rm(folder, { recursive: true });
  const { output, failed } = await php(join(MOODLE_DIR, "admin/cli/upgrade.php"), "--non-interactive");
  if (failed) throw new Error(output);
}

/** Calls `do_<name>` in driver.php. */
export async function moodle(name: string, ...args: unknown[]): Promise<any> {
  const driver = fileURLToPath(new URL("driver.php", import.meta.url));
  const { output, failed } = await php(driver, MOODLE_DIR, name, JSON.stringify(args));
  if (failed || !/^[[{"\dn]/.test(output)) throw new Error(output);
  return JSON.parse(output);
}

/** Runs the scheduled task alone, even where cron is off. `did` is what it says that it did for the last course. */
export async function runTask() {
  const started = performance.now();
  const result = await php(
    join(MOODLE_DIR, "admin/cli/scheduled_task.php"),
    "--execute=\\qbank_itemwise\\task\\sync",
    "--force",
  );
  const did = JSON.parse(result.output.match(/\{"marks".*\}/g)?.at(-1) ?? "null");
  return { ...result, did, seconds: (performance.now() - started) / 1000 };
}
