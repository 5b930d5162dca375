import { type ChildProcess, fork } from "node:child_process";
import { afterAll, expect, it } from "vitest";
import type { Report, Request } from "./runner.js";

/** FUZZ_SCALE multiplies the cases, and FUZZ_SEED picks the first. */
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 1);
const CASES = {
  "course files": 108,
  "teaching material": 60,
  "HTML and MathML": 40,
  "anchors, priors and marking sheets": 90,
  safetensors: 100,
  "cached vectors": 40,
  "trained models": 40,
  backups: 6,
};
const CAP = { cpuSeconds: 5, megabytes: 1500 };
const HANG_MS = 120_000;

let runner: ChildProcess | undefined;
afterAll(() => void runner?.kill());

function fuzz(request: Request) {
  if (!runner?.connected) {
    const execArgv = [...process.execArgv, `--max-old-space-size=${CAP.megabytes}`];
    runner = fork(new URL("runner.ts", import.meta.url), { execArgv });
  }
  const child = runner.removeAllListeners("message").removeAllListeners("exit");
  const watchdog = setTimeout(() => child.kill("SIGKILL"), HANG_MS);
  const tally = { findings: [] as string[], results: 0, refusals: 0, cpuSeconds: 0, megabytes: 0 };
  let current = "the samples";
  return new Promise<typeof tally>((resolve) => {
    child.on("exit", () => (tally.findings.push(`${current}: it hung or crashed`), resolve(tally)));
    child.on("message", (report: Report) => {
      watchdog.refresh();
      if (report === "done") return resolve(tally);
      if ("starting" in report) return void (current = `seed ${report.starting}`);
      const found = (what: string) => tally.findings.push(`${current}, ${report.file}: ${what}`);
      if (report.fault) found(report.fault);
      else tally[report.refused ? "refusals" : "results"]++;
      if (report.cpuSeconds > CAP.cpuSeconds) found(`${report.cpuSeconds} s`);
      if (report.megabytes > Math.max(CAP.megabytes, tally.megabytes)) found(`${report.megabytes} MB`);
      for (const key of ["cpuSeconds", "megabytes"] as const) tally[key] = Math.max(tally[key], report[key]);
    });
    child.send(request);
  }).finally(() => clearTimeout(watchdog));
}

it.each(Object.entries(CASES))(
  "damaged %s end in a result or a clear refusal",
  { timeout: 0 },
  async (target, count) => {
    const cases = Math.ceil(count * SCALE);
    const { findings, ...tally } = await fuzz({ target, firstSeed: FIRST_SEED, cases });
    if (SCALE > 1) console.log(target, JSON.stringify(tally));
    expect(findings.join("\n\n")).toBe("");
    expect(tally.results + tally.refusals).toBe(cases);
  },
);
