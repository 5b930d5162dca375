/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { setTimeout as sleep } from "node:timers/promises";
import { expect, vi } from "vitest";
import { Random } from "../../src/psychometrics/random.js";
import { localId } from "../../src/resolvers/support/ids.js";
import type { Client } from "../support/client.js";
import { EVENTUALLY, logged, succeeded, uploadedCourse } from "../support/work.js";
import type { Installation } from "./support/installation.js";
import { type School, SHEET } from "./support/school.js";

/** How many times each kind of work must be killed. */
const KILLS = Number(process.env.FAULT_KILLS ?? 20);
const BANK_SIZE = 250;
const BANK = Array.from({ length: BANK_SIZE }, (_, at) =>
  JSON.stringify({
    id: `q${at}`,
    text: `${at % 2 ? "Derive" : "Name"} part ${at}.`,
    errorRate: 0.1 + 0.4 * (at % 2) + (at % 7) / 50,
  }),
).join("\n");

const KINDS = ["IMPORT", "CALIBRATION", "TRAINING", "PASSBACK", "CANVAS_SYNC"] as const;
type Kind = (typeof KINDS)[number];
/** A kill counts only from this progress on: once an import is storing, and once training is past its preparation. */
const COUNTS_FROM: Partial<Record<Kind, number>> = { IMPORT: 0.3, TRAINING: 0.3 };

/**
 * Each round kills the server at a seeded moment: of an import, with a grade and a mark on their way, or of a training
 * and a calibration. A kill counts for a kind only if the next start logs that it found that job half done, and rounds
 * go on until each kind has its number.
 */
export async function killDuringWork(installation: Installation, school: School) {
  const { admin } = installation;
  const random = new Random(12);
  const [calibrated, trained] = [
    await courseOf(admin, { "scores.csv": SHEET.csv }),
    await courseOf(admin, { "bank.jsonl": BANK }),
  ];
  const start = async (mutation: string, courseId: string): Promise<string> =>
    (await admin.mutate(mutation, { courseId }, "job { id }")).job.id;
  const results = async () => {
    const { scores, bank } = await admin.query(`{
      scores: course(id: "${calibrated}") { questions(first: 100) { nodes { difficulty { logit } } } }
      bank: course(id: "${trained}") { difficultyModel { questionCount } } }`);
    return {
      logits: scores.questions.nodes.map((question: any) => question.difficulty.logit),
      model: bank.difficultyModel,
    };
  };
  await succeeded(admin, await start("calibrationStart", calibrated));
  const logits = (await results()).logits.map((logit: number) => expect.closeTo(logit, 1));

  const hits = Object.fromEntries(KINDS.map((kind) => [kind, [] as number[]])) as Record<Kind, number[]>;
  const least = (...kinds: Kind[]) => Math.min(...kinds.map((kind) => hits[kind].length));
  /** The latest that a kill may come. It grows after a hit and shrinks after a miss, so the kills reach a job's end. */
  const reachMs = { IMPORT: 400, CALIBRATION: 300 };
  let round = 0;
  for (; least(...KINDS) < KILLS; round++) {
    expect(round, `The kills keep missing: ${JSON.stringify(hits)}`).toBeLessThan(5 * KILLS + 8);
    const aim =
      least("CALIBRATION", "TRAINING") <= least("IMPORT", "PASSBACK", "CANVAS_SYNC") ? "CALIBRATION" : "IMPORT";
    const writer = school.keepWriting();
    const jobs: Partial<Record<Kind, string>> = {};
    let passback;
    if (aim === "IMPORT") {
      const startImport = await school.uploadSheet();
      passback = await holdPassback(school, hits.PASSBACK.length);
      await reaches(installation, (jobs.IMPORT = await startImport()), COUNTS_FROM.IMPORT!);
    } else {
      await reaches(
        installation,
        (jobs.TRAINING = await start("difficultyModelTrain", trained)),
        COUNTS_FROM.TRAINING!,
      );
      await reaches(installation, (jobs.CALIBRATION = await start("calibrationStart", calibrated)), 0.01);
    }
    await sleep(reachMs[aim] * random.next());
    await installation.serve.stop("SIGKILL");
    expect(logged(installation.serve, "A job failed")).toEqual([]);
    await writer.stop();
    passback?.release();
    await installation.start();

    for (const id of Object.values(jobs)) await succeeded(admin, id);
    await passback?.delivered();
    await school.expectNoWriteLost();
    expect(await results()).toEqual({ logits, model: { questionCount: BANK_SIZE } });

    const resumed = logged(installation.serve, "Starting an interrupted job again");
    const before = least(...(Object.keys(jobs) as Kind[]));
    for (const kind of [...Object.keys(jobs), ...(passback ? ["PASSBACK", "CANVAS_SYNC"] : [])] as Kind[]) {
      const id = jobs[kind];
      const job = resumed.find((line) => (id ? line.jobId === localId("Job", id) : line.kind === kind));
      if (job?.progress >= (COUNTS_FROM[kind] ?? 0)) hits[kind].push(Number(job.progress.toFixed(2)));
    }
    reachMs[aim] *= least(...(Object.keys(jobs) as Kind[])) > before ? 1.15 : 0.5;
    console.log(`Kill ${round + 1}: ${KINDS.map((kind) => `${kind} ${hits[kind].length}`).join(", ")}`);
  }
  console.log("The progress of the jobs that were interrupted:", JSON.stringify(hits));
}

async function courseOf(admin: Client, files: Record<string, string>) {
  const { courseId, start } = await uploadedCourse(admin, files);
  await succeeded(admin, await start());
  return courseId;
}

/** By the log, since the embedded database answers nobody while an import is being stored. */
function reaches({ serve }: Installation, id: string, progress: number) {
  const isThere = (line: any) => line.jobId === localId("Job", id) && line.progress >= progress;
  return vi.waitUntil(() => logged(serve, "A job made progress").some(isThere), { ...EVENTUALLY, interval: 25 });
}

/** Stops a grade and a mark with its comment on their way: before the LMS has stored them, or after, by turns. */
async function holdPassback(school: School, round: number) {
  const arrives = round % 4 < 2;
  const activity = school.activities[round % 2];
  const { services } = activity.lms;
  const student = await school.answer(activity);
  let release = () => {};
  services.faults.push(new Promise((resolve) => (release = arrives ? resolve : release)));
  let held = false;
  school.canvas.fault = ({ method }, response) => {
    if (method !== "PUT" || held) return false;
    held = true;
    response.json = () => response;
    return !arrives;
  };

  await student.submit();
  const written = await school.markEssay();
  await expect.poll(() => held && services.faults.length === 0, { ...EVENTUALLY, interval: 20 }).toBe(true);
  return { release, delivered: () => student.sent().then(written) };
}
