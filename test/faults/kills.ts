/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { Random } from "../../src/psychometrics/random.js";
import { localId } from "../../src/resolvers/support/ids.js";
import { EVENTUALLY, logged, succeeded, uploadedCourse } from "../support/work.js";
import type { Installation } from "./support/installation.js";
import { type School, SHEET } from "./support/school.js";

/** How many times each kind of work must be killed. */
const KILLS = Number(process.env.FAULT_KILLS ?? 20);
/** An import's progress once it has read its files. Only a kill after that counts, since until then it writes nothing. */
const STORING = 0.3;

const TIMED = ["IMPORT", "CALIBRATION"] as const;
const KINDS = [...TIMED, "PASSBACK", "CANVAS_SYNC"] as const;
type Kind = (typeof KINDS)[number];

/**
 * Each round starts every kind of work and kills the server at a seeded moment of one of them. A kill counts for a kind
 * only if the next start logs that it found that job half done, and rounds go on until each kind has its number.
 */
export async function killDuringWork(installation: Installation, school: School) {
  const { admin } = installation;
  const random = new Random(12);
  const standing = await uploadedCourse(admin, { "scores.csv": SHEET.csv });
  await succeeded(admin, await standing.start());
  const start = async (mutation: string): Promise<string> =>
    (await admin.mutate(mutation, { courseId: standing.courseId }, "job { id }")).job.id;
  const logits = async (): Promise<number[]> => {
    const query = `{ course(id: "${standing.courseId}") { questions(first: 100) { nodes { difficulty { logit } } } } }`;
    return (await admin.query(query)).course.questions.nodes.map((question: any) => question.difficulty.logit);
  };
  await succeeded(admin, await start("calibrationStart"));
  const undisturbed = (await logits()).map((logit) => expect.closeTo(logit, 1));

  const hits = Object.fromEntries(KINDS.map((kind) => [kind, [] as number[]])) as Record<Kind, number[]>;
  const aimMs = { IMPORT: 1500, CALIBRATION: 700 };
  let round = 0;
  for (; KINDS.some((kind) => hits[kind].length < KILLS); round++) {
    expect(round, `The kills keep missing: ${JSON.stringify(hits)}`).toBeLessThan(4 * KILLS + 8);
    const startImport = await school.uploadSheet();
    const passback = await holdPassback(school, round);
    const writer = school.keepWriting();
    const jobs = { CALIBRATION: await start("calibrationStart"), IMPORT: await startImport() };

    const aim = TIMED.reduce((a, b) => (hits[b].length < hits[a].length ? b : a));
    await sleep(aimMs[aim] * (0.6 + 0.8 * random.next()));
    expect(logged(installation.serve, "A job failed")).toEqual([]);
    await installation.serve.stop("SIGKILL");
    await writer.stop();
    passback.release();
    await installation.start();

    for (const id of Object.values(jobs)) await succeeded(admin, id);
    await passback.delivered();
    await school.expectNoWriteLost();
    expect(await logits()).toEqual(undisturbed);

    const resumed = logged(installation.serve, "Starting an interrupted job again");
    for (const kind of KINDS) {
      const id = (jobs as Partial<Record<Kind, string>>)[kind];
      const job = resumed.find((line) => (id ? line.jobId === localId("Job", id) : line.kind === kind));
      const early = kind === "IMPORT" && job?.progress < STORING;
      if (job && !early) hits[kind].push(job.progress);
      if (kind === aim) aimMs[aim] *= !job ? 0.6 : early ? 1.6 : 1.1;
    }
  }
  console.log(`${round} kills. The progress of the jobs that they interrupted:`, JSON.stringify(hits));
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
