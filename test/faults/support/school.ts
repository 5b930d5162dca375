/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { canvasAround } from "../../lms/support/world.js";
import { essayOf, ESSAY } from "../../lms/support/quizzes.js";
import { student } from "../../lti/support/claims.js";
import { addActivity, enter, participantsOf, QUESTIONS, registeredLms } from "../../lti/support/launch.js";
import type { Client } from "../../support/client.js";
import { EVENTUALLY, scoreSheet, succeeded, uploadedCourse } from "../../support/work.js";

export const SHEET = scoreSheet(600, 30);

async function responsesOf(client: Client, courseId: string): Promise<any[]> {
  const { course } = await client.query(`{ course(id: "${courseId}") { students(first: 20) { nodes {
    attempts(first: 3) { nodes { responses(first: 12) { nodes { id text } } } } } } } }`);
  return course.students.nodes.flatMap(({ attempts }: any) =>
    attempts.nodes.flatMap(({ responses }: any) => responses.nodes),
  );
}

export async function marksOf(
  client: Client,
  id: string,
): Promise<{ score: number; marks: { score: number; feedback: string }[] }> {
  return (await client.query(`{ node(id: "${id}") { ... on Response { score marks { score feedback } } } }`)).node;
}

/** Courses in a Moodle and a Canvas of our own, and a record of all that Itemwise has acknowledged. */
export async function openSchool(admin: Client) {
  const around = await canvasAround({ admin });
  const { canvas } = around;
  const lmss = [await registeredLms({ admin }, "MOODLE"), await registeredLms({ admin }, "CANVAS")];
  const activities = [];
  for (const lms of lmss) activities.push(await addActivity(lms, "activity", {}, [QUESTIONS[0]]));

  const classic = await around.enter("classic");
  const { courseId } = classic;
  await fetch((await classic.client.mutate("canvasConnect", { courseId }, "url")).url);
  const quizzes = [{ kind: "CANVAS_CLASSIC", lmsId: "11" }];
  await succeeded(
    admin,
    (await classic.client.mutate("canvasQuizzesPick", { courseId, quizzes }, "job { id }")).job.id,
  );
  const essay = (await responsesOf(admin, courseId)).find(({ text }) => text === essayOf("101")).id;

  const notebook = await uploadedCourse(admin, { "a.csv": "student,q1,q2\nann,1,0\nbob,0,1" });
  await succeeded(admin, await notebook.start());
  const [{ id: noted }] = await responsesOf(admin, notebook.courseId);

  const acknowledged: string[] = [];
  const imported: string[] = [];
  let [students, notes, essayMarks] = [0, 0, 0];

  return {
    activities,
    canvas,
    classic,
    /** The courses that must each hold `SHEET` once. */
    imported,

    async uploadSheet() {
      const course = await uploadedCourse(admin, { "scores.csv": SHEET.csv });
      return () => course.start().finally(() => imported.push(course.courseId));
    },

    /** A new student opens an activity and answers rightly. `submit` hands it in, and `sent` waits for the grade. */
    async answer(activity: (typeof activities)[number]) {
      const user = student(++students);
      const own = await enter(activity, user);
      await own.start();
      await own.save(["Median"]);
      const grade = activity.lms.services.grade(activity.link, user);
      const passback = async () =>
        (await participantsOf(activity)).find(({ student }) => student.name === user.name).passback;
      const sent = async () => {
        await expect.poll(passback, EVENTUALLY).toMatchObject({ status: "SENT", problem: null });
        expect(grade).toMatchObject({ score: 1, comments: 0 });
        expect(grade.submissions).toBeLessThanOrEqual(1);
      };
      return { submit: own.submit, grade, passback, sent };
    },

    /** Gives an essay in Canvas a new mark and comment. What it returns waits until Canvas has been sent them, once. */
    async markEssay() {
      const [score, feedback] = [1 + (++essayMarks % 3), `Comment ${essayMarks}`];
      const before = canvas.writes.length;
      await classic.client.mutate("responseMark", { id: essay, score, feedback });
      return async () => {
        const query = `{ course(id: "${courseId}") { nativeQuizzes { quizzes { marks { waiting written } } } } }`;
        const marks = async () => (await admin.query(query)).course.nativeQuizzes.quizzes[0].marks;
        await expect.poll(marks, EVENTUALLY).toEqual({ waiting: 0, written: 1 });
        expect(canvas.answer("101", ESSAY)).toMatchObject({ points: score, more_comments: feedback });
        expect(canvas.writes.slice(before)).toHaveLength(1);
      };
    },

    /** Gives one mark after another until it is stopped, and notes which were acknowledged and why others were not. */
    keepWriting() {
      const refusals = new Set<string>();
      let stopped = false;
      const writing = (async () => {
        while (!stopped) {
          const feedback = `Note ${++notes}`;
          const mark = `mutation { responseMark(input: { id: "${noted}", score: 1, feedback: "${feedback}" }) { response { id } } }`;
          const reply = await admin.send(mark).catch(() => null);
          if (reply?.data?.responseMark?.response) acknowledged.push(feedback);
          else refusals.add(reply ? (reply.errors?.[0].extensions.code ?? "REFUSED") : "NO_REPLY");
          await sleep(150);
        }
      })();
      return { refusals, stop: () => ((stopped = true), writing) };
    },

    async expectNoWriteLost() {
      const stored = (await marksOf(admin, noted)).marks.map(({ feedback }) => feedback);
      expect(acknowledged.length).toBeGreaterThan(0);
      expect(stored).toEqual(expect.arrayContaining(acknowledged));
      expect(new Set(stored).size).toBe(stored.length);
    },

    close: () => Promise.all([around.stop(), ...lmss.map((lms) => lms.stop())]),
  };
}
export type School = Awaited<ReturnType<typeof openSchool>>;
