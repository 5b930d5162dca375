import { describe, expect, it, onTestFinished } from "vitest";
import { localId } from "../../src/resolvers/support/ids.js";
import { tidyPassback } from "../../src/services/activities/passback.js";
import { ROLE, student, subjectOf, teacher } from "./support/claims.js";
import { addActivity, type AddedActivity, enter, launch, participantsOf, QUESTIONS } from "./support/launch.js";
import { PRODUCTS, SOON, world } from "./support/world.js";

const [CHOICE, ESSAY] = [QUESTIONS[0], QUESTIONS[5]];
const ada = student(1);

const passbackOf = async (activity: AddedActivity) => (await participantsOf(activity))[0].passback;
const until = (activity: AddedActivity, expected: object) =>
  expect.poll(() => passbackOf(activity), SOON).toMatchObject(expected);
const retry = ({ id, instructor }: AddedActivity, more = {}) =>
  instructor.mutate("passbackRetry", { activityId: id, ...more }, "queued");
const WAITING = { status: "PENDING", problem: { code: "LMS_UNAVAILABLE" } };

async function essayOf(activity: AddedActivity): Promise<string> {
  return (await participantsOf(activity))[0].submissions[0].attempt.responses.nodes.at(-1).id;
}

async function mark(activity: AddedActivity, score: number) {
  await activity.instructor.mutate("responseMark", { id: await essayOf(activity), score, feedback: "Good." });
}

export function passback() {
  describe.each(PRODUCTS)("to %s", (product) => {
    async function answered(course: string, questions: object[] = [CHOICE], settings = {}) {
      const activity = await addActivity(world[product], course, settings, questions);
      const { services } = world[product];
      return { activity, services, grade: services.grade(activity.link, ada), own: await enter(activity, ada) };
    }

    it("sends no partial total, and then each mark, even two in one second", async () => {
      const { activity, grade, own } = await answered("approved", [CHOICE, ESSAY]);
      await own.answer("Median", "An essay.");
      await until(activity, { status: "AWAITING_MARKS" });
      expect(grade.score).toBeNull();
      for (const score of [1, 2, 3]) await mark(activity, score);
      await until(activity, { status: "SENT" });
      expect(grade).toMatchObject({ score: 4, comments: 0, submissions: product === "CANVAS" ? 1 : 0 });
    });

    it("doubles no attempt when a reply is lost", async () => {
      const { activity, services, grade, own } = await answered("lost");
      services.faults.push("lose");
      await own.answer("Median");
      await until(activity, WAITING);
      await retry(activity);
      await until(activity, { status: "SENT", problem: null });
      expect(services.posted.at(-1).timestamp).toBe(services.posted.at(-2).timestamp);
      expect(grade).toMatchObject({ score: 1, comments: 0, submissions: product === "CANVAS" ? 1 : 0 });
    });

    it("leaves a newer mark in the LMS alone, until the instructor says otherwise", async () => {
      const { activity, services, grade, own } = await answered("newer");
      services.faults.push({ status: 503 });
      await own.answer("Median");
      await until(activity, WAITING);
      Object.assign(grade, { score: 0.5, time: Date.parse(services.posted.at(-1).timestamp) + 1 });
      await retry(activity);
      await until(activity, { status: "SUPERSEDED" });
      expect([grade.score, (await retry(activity)).queued]).toEqual([0.5, 0]);
      await retry(activity, { overwrite: true });
      await until(activity, { status: "SENT" });
      expect(grade.score).toBe(1);
    });

    it("leaves a newer mark alone when the student makes an attempt that is no better", async () => {
      const { activity, grade, own } = await answered("no better", [CHOICE], { attemptLimit: 2 });
      await own.answer("Median");
      await until(activity, { status: "SENT" });
      Object.assign(grade, { score: 0, time: grade.time + 1 });
      await own.answer("Mean");
      await until(activity, { status: "SUPERSEDED" });
      expect(grade.score).toBe(0);
    });

    it("does not take results that it cannot read for an empty gradebook", async () => {
      const { activity, services, grade, own } = await answered("unreadable");
      Object.assign(grade, { score: 0.5, time: Date.now() + 60_000 });
      services.results = { results: "in another shape" };
      onTestFinished(() => void (services.results = null));
      await own.answer("Median");
      await until(activity, { status: "SUPERSEDED" });
      expect(grade.score).toBe(0.5);
    });

    it("explains a test student, in place of a bare error", async () => {
      const activity = await addActivity(world[product], "student view", {}, [CHOICE]);
      const user = student(77, { roles: [ROLE.learner, ROLE.testUser] });
      world[product].services.ungradable.add(subjectOf(product, user));
      await (await enter(activity, user)).answer("Median");
      await until(activity, { status: "NOT_GRADED", problem: { code: "NOT_A_STUDENT" } });
    });
  });

  it("sends a suggestion only once it is approved, and takes it back when the approval is undone", async () => {
    const activity = await addActivity(world.MOODLE, "suggested", {}, [
      { ...ESSAY, referenceAnswers: ["To balance confounders."] },
    ]);
    const { id, instructor, courseId, link } = activity;
    const grade = world.MOODLE.services.grade(link, ada);
    await (await enter(activity, ada)).answer("To balance confounders.");
    const quizId = (await instructor.query(`{ activity(id: "${id}") { quiz { id } } }`)).activity.quiz.id;
    await instructor.mutate("markingStart", { quizId });
    await instructor.mutate("calibrationStart", { courseId });
    await world.server.settled(courseId);
    const { marking } = await instructor.query(
      `{ marking(quizId: "${quizId}") { revision destination { kind } questions { suggestions { nodes { score } } } } }`,
    );
    expect(marking.destination.kind).toBe("PASSBACK");
    const [{ score }] = marking.questions[0].suggestions.nodes;
    expect([grade.score, (await passbackOf(activity)).status]).toEqual([null, "AWAITING_MARKS"]);

    const { approval } = await instructor.mutate(
      "suggestionsApprove",
      { quizId, revision: marking.revision, scope: "ALL" },
      "approval { id }",
    );
    await expect.poll(() => grade.score, SOON).toBe(score);
    await instructor.mutate("approvalUndo", { id: approval.id });
    await expect.poll(() => grade.score, SOON).toBeNull();
  });

  it("tries again by itself after a wait, with a new access token where the old one was revoked", async () => {
    const activity = await addActivity(world.MOODLE, "backoff", {}, [CHOICE]);
    world.MOODLE.accessTokens.clear();
    await (await enter(activity, ada)).answer("Median");
    await until(activity, { status: "PENDING", problem: { message: expect.stringContaining("401") } });
    await until(activity, { status: "SENT" });
  });

  it("waits longer after each failure, and gives up in the end", async () => {
    const activity = await addActivity(world.MOODLE, "giving up", {}, [CHOICE]);
    const { app } = world.server;
    const courseId = localId("Course", activity.courseId);
    world.MOODLE.services.faults.push({ status: 500 });
    await (await enter(activity, ada)).answer("Median");
    await until(activity, WAITING);
    const failAfter = async (tries: number) => {
      world.MOODLE.services.faults.push({ status: 500 });
      await app.db.query(
        `UPDATE participant SET tries = $2, problem = NULL, "nextTryAt" = now() - interval '1 hour' WHERE "courseId" = $1`,
        [courseId, tries],
      );
      await tidyPassback(app);
    };
    await failAfter(5);
    await until(activity, WAITING);
    expect((Date.parse((await passbackOf(activity)).nextTryAt) - Date.now()) / 60_000).toBeCloseTo(60, 0);
    await failAfter(10);
    await until(activity, { status: "FAILED", nextTryAt: null });
  });

  it("ends on the latest mark when that is given while an earlier one is on its way", async () => {
    const activity = await addActivity(world.MOODLE, "race", {}, [ESSAY]);
    const { services } = world.MOODLE;
    await (await enter(activity, ada)).answer("An essay.");
    let release!: () => void;
    services.faults.push(new Promise((resolve) => (release = resolve)));
    await mark(activity, 1);
    await expect.poll(() => services.faults.length, SOON).toBe(0);
    await mark(activity, 2);
    release();
    await until(activity, { status: "SENT" });
    expect(services.grade(activity.link, ada).score).toBe(2);
  });

  it("shows Canvas's refusal with a remedy, and announces the attempt once it is retried", async () => {
    const activity = await addActivity(world.CANVAS, "unpublished", { attemptLimit: 2 }, [CHOICE]);
    const grade = world.CANVAS.services.grade(activity.link, ada);
    world.CANVAS.services.faults.push({
      status: 422,
      body: { errors: [{ message: "This assignment is still unpublished" }] },
    });
    const own = await enter(activity, ada);
    await own.answer("Median");
    await until(activity, {
      status: "FAILED",
      problem: { message: expect.stringMatching(/still unpublished.*are published/) },
    });
    await retry(activity);
    await until(activity, { status: "SENT" });
    await own.answer("Mean");
    await expect.poll(() => grade, SOON).toMatchObject({ score: 1, submissions: 2 });
  });

  it("holds a score from an ungraded link, and sends it once the link has a column", async () => {
    const activity = await addActivity(world.MOODLE, "ungraded", {}, [CHOICE]);
    const link = world.MOODLE.addLink(activity.link.custom, null);
    await (await enter({ ...activity, link: { ...link, item: null } }, ada)).answer("Median");
    expect((await passbackOf(activity)).status).toBe("NO_COLUMN");
    link.maximum = 20;
    await launch(world.MOODLE, { user: teacher, course: "ungraded", link });
    await until(activity, { status: "SENT" });
    expect(world.MOODLE.services.grade(link, ada).score).toBe(20);
  });
}
