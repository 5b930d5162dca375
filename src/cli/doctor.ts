import { Command } from "commander";
import type { ApiOptions } from "./support/api.js";
import { printable, printJson } from "./support/terminal.js";

export const doctorCommand = new Command("doctor")
  .description("check the set-up, with the server running or not, and say how to mend it")
  .option("--demo", "check the demo")
  .option("--json", "print one JSON document")
  .action(async (options: ApiOptions & { json?: boolean }) => {
    const { examine } = await import("./doctor/examine.js");
    const findings = await examine(options);
    const ok = findings.every(({ status }) => status !== "FAIL");
    if (!ok) process.exitCode = 1;
    if (options.json) return printJson({ ok, findings });
    for (const { check, status, message, remedy } of findings) {
      console.log(`${status.padEnd(5)} ${check.padEnd(10)} ${printable(message)}`);
      if (remedy) console.log(`${" ".repeat(17)}${printable(remedy)}`);
    }
  });
