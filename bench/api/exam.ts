/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape was asked for */
import { setTimeout as sleep } from "node:timers/promises";
import { indices } from "../../src/psychometrics/response-matrix.js";
import { student } from "../../test/lti/support/claims.js";
import { addActivity, codeOf, QUESTIONS, registeredLms, sendLaunch } from "../../test/lti/support/launch.js";
import type { TestServer } from "../../test/support/server.js";
import { Caller } from "./built.js";
import { PAGES } from "./page-queries.js";
import { expectEqual, milliseconds, traffic, type Traffic } from "./timing.js";

const QUESTION_COUNT = 20;
const SAVES = 2;
const GRADES_PATIENCE_MS = 120_000;

export interface Exam {
  /** One student's whole visit. */
  sit(index: number): Promise<void>;
  /** Resolves once the LMS holds the right grade for each of the first so many students. */
  graded(students: number): Promise<void>;
  /** Has Itemwise read a roster of so many students from the LMS. */
  readRoster(students: number): Promise<void>;
  stop(): Promise<void>;
}

/** An activity in a course of our test platform, which signs real tokens on loopback. */
export async function openExam(admin: Caller): Promise<Exam> {
  const lms = await registeredLms({ admin } as unknown as TestServer, "CANVAS");
  const questions = indices(QUESTION_COUNT).map((index) => ({ ...QUESTIONS[0], text: `Question ${index}` }));
  const { id, course, link, courseId, instructor } = await addActivity(lms, "exam", {}, questions);
  await admin.settled(courseId);
  const scoreOf = (index: number): number => index % (QUESTION_COUNT + 1);

  /** The requests that the pages make, with no pause between them. */
  async function sit(index: number): Promise<void> {
    const reply = await sendLaunch(lms, { user: student(index), course, link });
    if (reply.status !== 303) throw new Error(await codeOf(reply));
    await reply.arrayBuffer();
    const code = new URLSearchParams(reply.headers.get("location")!.split("#")[1]).get("sign-in")!;
    const own = await new Caller(admin.url, null).signIn(code);
    const attempt = async (): Promise<any> => (await own.query(PAGES.MyActivity, { id })).myActivity.attempts[0];
    await own.query(PAGES.Viewer);
    await own.query(PAGES.CourseFrame, { id: courseId, staff: false, marker: false });
    await attempt();
    await own.mutate("attemptStart", { activityId: id });
    const { id: attemptId, questions: shown } = await attempt();
    const answers = shown.map(({ position, options }: any) => {
      const wanted = position < scoreOf(index) ? "Median" : "Mean";
      return { position, chosen: [options.findIndex(({ text }: any) => text === wanted)] };
    });
    for (let save = 0; save < SAVES; save++) {
      await own.mutate("answersSave", { attemptId, answers: answers.splice(0, QUESTION_COUNT / SAVES) });
    }
    await own.mutate("attemptSubmit", { attemptId });
    expectEqual("The score", (await attempt()).score, scoreOf(index));
  }

  async function graded(students: number): Promise<void> {
    const until = performance.now() + GRADES_PATIENCE_MS;
    for (let index = 0; index < students; index++) {
      const grade = lms.services.grade(link, student(index));
      while (grade.score === null && performance.now() < until) await sleep(20);
      expectEqual("The LMS's grade", grade.score && Math.round(grade.score), scoreOf(index));
      expectEqual("Submissions in the LMS", grade.submissions, 1);
    }
  }

  async function readRoster(students: number): Promise<void> {
    lms.services.rosters.set(
      course,
      indices(students).map((index) => student(index)),
    );
    await admin.finished((await instructor.mutate("rosterSync", { courseId }, "job { id }")).job);
    const { students: found } = (await admin.query(PAGES.Students, { id: courseId, first: 0 })).course;
    expectEqual("Students", found.totalCount, students);
  }
  return { sit, graded, readRoster, stop: () => lms.stop() };
}

/** The students arrive at an even rate, new to Itemwise. Also gives how much longer the last grade took. */
export async function sitExam(admin: Caller, students: number, perSecond: number): Promise<[Traffic, number]> {
  const exam = await openExam(admin);
  try {
    const visits = await traffic(perSecond, (sent) => sent < students, exam.sit);
    return [visits, visits.errors.length > 0 ? NaN : await milliseconds(() => exam.graded(students))];
  } finally {
    await exam.stop();
  }
}
