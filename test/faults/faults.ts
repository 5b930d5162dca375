import { randomBytes } from "node:crypto";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { localId } from "../../src/resolvers/support/ids.js";
import { ROLE, student, teacher } from "../lti/support/claims.js";
import { addActivity, enter, launch, participantsOf, QUESTIONS } from "../lti/support/launch.js";
import { EVENTUALLY, logged, succeeded } from "../support/work.js";
import { killDuringWork } from "./kills.js";
import { type DatabaseKind, install, type Installation } from "./support/installation.js";
import { marksOf, openSchool, type School, SHEET } from "./support/school.js";

export function faultTests(kind: DatabaseKind) {
  let installation: Installation;
  let school: School;
  const statusOf = async (path: string) => (await fetch(installation.admin.url + path)).status;

  beforeAll(async () => {
    installation = await install(kind);
    school = await openSchool(installation.admin);
  });

  // Whatever the tests did, every job has ended well and every import is there whole, and once.
  afterAll(async () => {
    try {
      const query = "{ jobs(statuses: [QUEUED, RUNNING]) { nodes { kind status } } }";
      await vi.waitFor(async () => expect((await installation.admin.query(query)).jobs.nodes).toEqual([]), EVENTUALLY);
      expect(await installation.serve.stop()).toBe(0);
      const db = await installation.openDatabase();
      const stored = await db.query(
        `SELECT (SELECT count(*)::int FROM student WHERE "courseId" = id.id) AS students,
           count(score)::int AS responses, sum(score)::int AS marks
         FROM unnest($1::int[]) AS id(id) LEFT JOIN response ON "courseId" = id.id GROUP BY id.id`,
        [school.imported.map((id) => localId("Course", id))],
      );
      const failed = await db.query(`SELECT kind, error FROM job WHERE error->>'code' <> 'LMS_UNREACHABLE'`);
      await db.close();
      const { csv: _csv, ...whole } = SHEET;
      expect(stored).toEqual(school.imported.map(() => whole));
      expect(failed).toEqual([]);
    } finally {
      await installation.remove();
      await school?.close();
    }
  });

  it("loses and doubles nothing when it is killed during each kind of work", { timeout: 0 }, () =>
    killDuringWork(installation, school),
  );

  it("keeps both marks of two instructors who mark one answer at once, and sends the later", async () => {
    const { lms } = school.activities[0];
    const activity = await addActivity(lms, "two markers", {}, [QUESTIONS[5]]);
    const colleague = { ...teacher, id: "4", email: "second@example.invalid", roles: [ROLE.instructor] };
    const markers = [activity.instructor, (await launch(lms, { user: colleague, course: "two markers" })).client];
    await (await enter(activity, student(1))).answer("To balance the groups.");
    const [{ id }] = (await participantsOf(activity))[0].submissions[0].attempt.responses.nodes;

    const quizId = (await markers[0].query(`{ activity(id: "${activity.id}") { quiz { id } } }`)).activity.quiz.id;
    const handed = await Promise.all(
      markers.map((marker) => marker.mutate("markingNext", { quizId }, "task { taskId }")),
    );
    expect(handed.filter(({ task }) => task)).toHaveLength(1);

    await Promise.all(
      markers.map((marker, at) => marker.mutate("responseMark", { id, score: 1 + at, feedback: `From ${at}` })),
    );
    const holder = handed.findIndex(({ task }) => task);
    const late = await markers[holder].attempt("markingSubmit", { taskId: handed[holder].task.taskId, score: 4 });
    expect(late.userErrors).toMatchObject([{ code: "ALREADY_MARKED" }]);

    const { score, marks } = await marksOf(markers[0], id);
    expect(marks.map(({ feedback }) => feedback).sort()).toEqual(["From 0", "From 1"]);
    expect(score).toBe(marks.at(-1)!.score);
    await expect.poll(async () => (await participantsOf(activity))[0].passback.status, EVENTUALLY).toBe("SENT");
    expect(lms.services.grade(activity.link, student(1))).toMatchObject({ score, comments: 0 });
  });

  it("takes work while the LMS is down, and delivers it once when the LMS is back", async () => {
    const activity = school.activities[1];
    const answer = await school.answer(activity);
    await activity.lms.stop();
    school.canvas.fault = (_request, response) => Boolean(response.status(503).set("Retry-After", "0").end());
    await answer.submit();
    const written = await school.markEssay();
    const { client, courseId } = school.classic;
    const failures = `{ course(id: "${courseId}") { jobs(statuses: [FAILED]) { nodes { error { code } } } } }`;
    await expect
      .poll(async () => (await client.query(failures)).course.jobs.nodes, EVENTUALLY)
      .toEqual([{ error: { code: "LMS_UNREACHABLE" } }]);
    await expect
      .poll(answer.passback, EVENTUALLY)
      .toMatchObject({ status: "PENDING", problem: { code: "LMS_UNAVAILABLE" } });

    await activity.lms.resume();
    school.canvas.fault = null;
    await answer.sent();
    expect(answer.grade.submissions).toBe(1);
    // Left alone, Canvas would be tried again within ten minutes.
    await client.mutate("connectionSync", { courseId });
    await written();
  });

  it("says so while the database is away, and carries on with an import when it returns", async () => {
    const startImport = await school.uploadSheet();
    const writer = school.keepWriting();
    const jobId = await startImport();
    const running = async () => (await installation.admin.query(`{ job(id: "${jobId}") { status } }`)).job.status;
    await expect.poll(running, { ...EVENTUALLY, interval: 10 }).toBe("RUNNING");
    await installation.takeDatabaseAway();
    await expect.poll(() => statusOf("/readyz"), EVENTUALLY).toBe(503);
    await expect
      .poll(() => logged(installation.serve, "A job failed"), EVENTUALLY)
      .toContainEqual(expect.objectContaining({ jobId: localId("Job", jobId) }));
    expect(await statusOf("/healthz")).toBe(200);
    expect((await installation.admin.send("{ courses { totalCount } }")).errors).toMatchObject([
      { extensions: { code: "DATABASE_UNAVAILABLE" } },
    ]);

    await installation.bringDatabaseBack();
    await expect.poll(() => statusOf("/readyz"), EVENTUALLY).toBe(200);
    await writer.stop();
    await succeeded(installation.admin, jobId);
    await school.expectNoWriteLost();
  });

  it("refuses what a full disk cannot hold, and carries on when there is room", async ({ skip }) => {
    skip(!installation.ownDisk, "Only root can mount the small disk.");
    const { admin } = installation;
    const startImport = await school.uploadSheet();
    const writer = school.keepWriting();
    const jobId = await startImport();
    installation.fillDisk();
    const upload = () => admin.upload(school.classic.courseId, "large", randomBytes(40 << 20));
    await expect(upload()).rejects.toThrow(/DISK_FULL|DATABASE_UNAVAILABLE/);
    await expect
      .poll(() => logged(installation.serve, "A job failed"), EVENTUALLY)
      .toContainEqual(expect.objectContaining({ jobId: localId("Job", jobId) }));
    expect(await statusOf("/healthz")).toBe(200);

    installation.freeDisk();
    // A PostgreSQL server that could not write its log may have stopped, and its service manager would start it.
    await expect.poll(() => installation.bringDatabaseBack().then(() => statusOf("/readyz")), EVENTUALLY).toBe(200);
    await writer.stop();
    expect([...writer.refusals].filter((code) => !/DISK_FULL|DATABASE_UNAVAILABLE/.test(code))).toEqual([]);
    await succeeded(admin, jobId);
    await school.expectNoWriteLost();
  });
}
