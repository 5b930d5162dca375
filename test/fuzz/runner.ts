// Runs the cases in a process of their own, so that a hang or a full heap is a finding and not the end of the tests.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UserError } from "../../src/domain/errors.js";
import { Random } from "../../src/psychometrics/random.js";
import { mutatedFile, pick } from "./mutate.js";
import { TARGETS } from "./targets.js";

export interface Request {
  target: string;
  firstSeed: number;
  cases: number;
}

export type Report =
  | { starting: number }
  | { seed: number; file: string; refused: boolean; fault: string | null; cpuSeconds: number; megabytes: number }
  | "done";

const send = (report: Report) => new Promise((resolve) => process.send!(report, resolve));

async function run({ target: name, firstSeed, cases }: Request) {
  const folder = mkdtempSync(join(tmpdir(), "itemwise-fuzz-"));
  const target = await TARGETS[name](folder);
  for (const sample of target.samples) await target.read(sample);

  for (let seed = firstSeed; seed < firstSeed + cases; seed++) {
    const random = new Random(seed);
    const sample = target.samples[seed % target.samples.length];
    const chosen = pick(random, sample);
    const bytes = await (target.mutate ?? mutatedFile)(chosen.bytes, random);
    await send({ starting: seed });
    let [refused, fault]: [boolean, string | null] = [false, null];
    const before = process.cpuUsage();
    try {
      await target.read(sample.map((file) => ({ name: file.name, bytes: file === chosen ? bytes : file.bytes })));
    } catch (error) {
      refused = error instanceof UserError && error.message.length < 2000 && !error.message.includes("[object ");
      if (!refused)
        fault = String((error as Error).stack)
          .split("\n", 4)
          .map((line) => line.slice(0, 200))
          .join("\n");
    }
    const { user, system } = process.cpuUsage(before);
    const megabytes = process.resourceUsage().maxRSS / 1024;
    await send({ seed, file: chosen.name, refused, fault, cpuSeconds: (user + system) / 1e6, megabytes });
  }
  await target.close?.();
  rmSync(folder, { recursive: true });
  await send("done");
}

process.on("message", (request: Request) => void run(request));
