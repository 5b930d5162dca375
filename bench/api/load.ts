import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { indices } from "../../src/psychometrics/response-matrix.js";
import { median } from "../../src/psychometrics/statistics.js";
import type { Caller } from "./built.js";
import { openExam, sitExam } from "./exam.js";
import { type Course, runJob } from "./features.js";
import { PAGES } from "./page-queries.js";
import { check, describeTraffic, duration, expectEqual, percentile, traffic } from "./timing.js";

const READERS = 50;
/** The server compiles its code as it runs. */
const WARM_UP_REQUESTS = 1500;

export async function exam(admin: Caller): Promise<void> {
  const [visits, gradesMs] = await sitExam(admin, 1000, 20);
  console.log(`Students' visits: ${describeTraffic(visits)}. The LMS had the last grade ${duration(gradesMs)} later.`);
  check(visits.errors.length === 0 && visits.seconds < 60, "1,000 students launch and submit within a minute");
}

/** Fifty instructors who leaf through the whole bank, with the query of the Questions page. */
export async function pageReader({ id, size, admin, teacher }: Course): Promise<(index: number) => Promise<void>> {
  const read = async (caller: Caller, after: string | null) =>
    (await caller.query(PAGES.Questions, { id, first: 50, after, sort: "CREATED", descending: false })).course
      .questions;
  const cursors: (string | null)[] = [null];
  while (cursors.length < size.questions / 50) cursors.push((await read(teacher, cursors.at(-1)!)).pageInfo.endCursor);
  const readers = await Promise.all(indices(READERS).map(() => admin.instructor(id)));
  return async (index) => {
    const { nodes } = await read(readers[index % READERS], cursors[index % cursors.length]);
    const rated = nodes.filter((node: { difficulty: unknown }) => node.difficulty !== null);
    expectEqual("Questions with a difficulty", rated.length, 50);
  };
}

export async function page(course: Course, seconds: number): Promise<void> {
  const read = await pageReader(course);
  for (let index = 0; index < WARM_UP_REQUESTS; index++) await read(index);
  const reads = await traffic(300, (sent) => sent < 300 * seconds, read);
  console.log(`Pages of 50 questions: ${describeTraffic(reads)}.`);
  check(
    reads.errors.length === 0 && percentile(reads.times, 0.95) < 100,
    "300 pages a second, with a 95th percentile under 100 ms",
  );
}

export async function busy(course: Course): Promise<void> {
  const read = await pageReader(course);
  let working = true;
  const jobs = Promise.all(["calibrationStart", "difficultyModelTrain"].map((mutation) => runJob(course, mutation)));
  const [reads] = await Promise.all([traffic(50, () => working, read), jobs.finally(() => (working = false))]);
  console.log(`Pages during a calibration and a training job: ${describeTraffic(reads)}.`);
  check(reads.errors.length === 0 && percentile(reads.times, 1) < 250, "every read under 250 ms while the jobs run");
  await course.teacher.settled(course.id);
}

/** Pages, a new student's exam every four seconds, and the calibrations and grades that those bring about. */
export async function soak(course: Course, pid: number, minutes: number): Promise<void> {
  const [read, sitting] = [await pageReader(course), await openExam(course.admin)];
  const until = performance.now() + minutes * 60_000;
  const running = (): boolean => performance.now() < until;
  const megabytes: number[] = [];
  const sample = async (): Promise<void> => {
    for (; running(); await sleep(1000))
      megabytes.push(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024);
  };
  try {
    const [reads, visits] = await Promise.all([
      traffic(10, running, read),
      traffic(0.25, running, sitting.sit),
      sample(),
    ]);
    console.log(`Pages: ${describeTraffic(reads)}.\nStudents' visits: ${describeTraffic(visits)}.`);
    const tenth = megabytes.length / 10;
    const levels = indices(10).map((at) => median(megabytes.slice(at * tenth, (at + 1) * tenth)));
    console.log(`The server's resident MB, a median for each tenth: ${levels.map(Math.round).join(", ")}.`);
    if (visits.errors.length === 0) await sitting.graded(visits.times.length);
    const grown = median(levels.slice(7)) / median(levels.slice(2, 5));
    check(
      reads.errors.length + visits.errors.length === 0 && grown < 1.05,
      "memory is flat: the last three tenths are within 5% of the third to fifth",
    );
  } finally {
    await sitting.stop();
  }
}
