/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { expect, it } from "vitest";
import { localId } from "../../src/resolvers/support/ids.js";
import { finishOverdue } from "../../src/services/activities/submission.js";
import { crawl } from "../support/schema-walk.js";
import { ROLE, student, teacher } from "./support/claims.js";
import { addActivity, addQuestions, enter, launch, OWN_ACTIVITY, participantsOf, QUESTIONS } from "./support/launch.js";
import { PRODUCTS, SOON, world } from "./support/world.js";

const inMinutes = (minutes: number) => new Date(Date.now() + minutes * 60_000).toISOString();
const [CHOICE] = QUESTIONS;

/** As if the attempt had begun this long ago. */
async function age(attempt: { id: string }, minutes: number) {
  const id = localId("Attempt", attempt.id);
  await world.server.app.db.query(`UPDATE attempt SET "startedAt" = $2 WHERE id = $1`, [id, inMinutes(-minutes)]);
}

export function activities() {
  it.each(PRODUCTS)(
    "is added to %s with a column, answered, marked by key and by hand, and released",
    async (product) => {
      const activity = await addActivity(world[product], "answers");
      const { id, instructor, link, course, courseId } = activity;
      expect(link.item).toMatchObject({ type: "ltiResourceLink", title: "Week 1", lineItem: { scoreMaximum: 10 } });
      expect((await launch(world[product], { user: teacher, course, link })).route).toBe(
        `/courses/${courseId}/activities/${id}`,
      );

      const ada = await enter(activity, student(1));
      expect(ada.route).toBe(`/my/${id}`);
      const attempt = await ada.answer(
        "Median",
        ["Variance"],
        null,
        "2,5",
        "Normal distribution",
        "To balance confounders.",
      );
      expect(attempt).toMatchObject({ score: null, receipt: expect.stringMatching(/^\w{4}-\w{4}-\w{4}$/) });
      expect((await ada.submit()).receipt).toBe(attempt.receipt);

      const [{ submissions }] = await participantsOf(activity);
      const responses = submissions[0].attempt.responses.nodes;
      expect(submissions[0].receipt).toBe(attempt.receipt);
      expect(responses[0].chosenOptions).toEqual([0]);
      expect(responses.map(({ status, score }: any) => (status === "MARKED" ? score : status))).toEqual([
        1,
        1,
        "BLANK",
        1,
        1,
        "AWAITING_MARK",
      ]);
      await instructor.mutate("responseMark", { id: responses[5].id, score: 3, feedback: "secret comment" });
      await expect.poll(() => world[product].services.grade(link, student(1)).score, SOON).toBe(7);

      const before = await ada.view();
      expect(before.attempts[0].score).toBe(7);
      expect(JSON.stringify(before)).not.toContain("secret");
      expect(before.attempts[0].questions.map(({ review }: any) => review)).toEqual(Array(6).fill(null));

      await instructor.mutate("activityUpdate", { id, released: true });
      const { questions } = await ada.latest();
      expect(questions[0].options[questions[0].review.correctOptions[0]].text).toBe("Median");
      expect(questions[0].review).toMatchObject({
        score: 1,
        feedback: ["secret praise"],
        correctOptions: questions[0].chosen,
      });
      expect(questions[5].review).toMatchObject({
        score: 3,
        feedback: ["secret comment"],
        rightAnswers: ["secret reference"],
      });
    },
  );

  it("shows a student nothing of a classmate, no key, and no activity that the LMS has not opened to them", async () => {
    const activity = await addActivity(world.MOODLE, "privacy");
    const hidden = await addActivity(world.MOODLE, "privacy", { name: "secret exam" }, [CHOICE]);
    const classmate = await enter(activity, student(2, { name: "secret classmate" }));
    await classmate.start();
    await classmate.save([null, null, null, null, null, "secret essay"]);
    const theirs = await classmate.latest();
    const ada = await enter(activity, student(1));
    await ada.start();
    await activity.instructor.mutate("activityUpdate", { id: activity.id, released: true });

    const known = [
      activity.id,
      hidden.id,
      activity.courseId,
      theirs.id,
      ...activity.questionIds,
      await participantsOf(activity),
    ];
    const ids = JSON.parse(JSON.stringify(known).replaceAll("secret", ""));
    const own = await ada.client.query(`{ myActivities { ${OWN_ACTIVITY} } myActivity(id: "${hidden.id}") { id } }`);
    expect(own).toMatchObject({ myActivities: [{ id: activity.id }], myActivity: null });
    expect(JSON.stringify([own, await crawl(ada.client, ids, 1)])).not.toMatch(/secret|"correct":|"review":\{/);
    for (const [mutation, input] of [
      ["attemptStart", { activityId: hidden.id }],
      ["answersSave", { attemptId: theirs.id, answers: [{ position: 5, text: "mine" }] }],
      ["attemptSubmit", { attemptId: theirs.id }],
    ] as const) {
      expect((await ada.client.attempt(mutation, input)).userErrors).toMatchObject([{ code: "NOT_FOUND" }]);
    }
    expect(await classmate.latest()).toEqual(theirs);
    await expect(launch(world.MOODLE, { user: student(1), course: "privacy", deepLinking: true })).rejects.toThrow(
      "NOT_AN_INSTRUCTOR",
    );
  });

  it("resumes a draft on another device, where neither undoes the other's answers", async () => {
    const activity = await addActivity(world.CANVAS, "drafts", { attemptLimit: 3 });
    const [laptop, phone] = [await enter(activity, student(1)), await enter(activity, student(1))];
    await Promise.all([laptop.start(), phone.start()]);
    await laptop.save(["Mean"]);
    await phone.save([null, null, null, null, null, "Half a thought"]);
    const { attempts } = await phone.view();
    expect(attempts).toHaveLength(1);
    const [choice, , , , , essay] = attempts[0].questions;
    expect([choice.options[choice.chosen[0]].text, essay.answer]).toEqual(["Mean", "Half a thought"]);

    for (const answer of [
      { position: 0, chosen: [0, 1] },
      { position: 0, chosen: [3] },
      { position: 0, text: "Median" },
      { position: 6 },
      { position: 1, chosen: [0, 0] },
    ]) {
      const { userErrors } = await phone.client.attempt("answersSave", {
        attemptId: attempts[0].id,
        answers: [answer],
      });
      expect(userErrors, JSON.stringify(answer)).toMatchObject([{ code: "INVALID_INPUT" }]);
    }
    await laptop.submit();
    expect(await phone.save(["Median"])).toBe("ALREADY_SUBMITTED");
  });

  it("holds to its open and close times and its attempt limit, except for a student with an exception", async () => {
    const activity = await addActivity(world.MOODLE, "limits", { opensAt: inMinutes(10) }, [CHOICE]);
    const { id, instructor } = activity;
    const [ada, bo] = [await enter(activity, student(1)), await enter(activity, student(2))];
    expect(await ada.start()).toBe("NOT_OPEN");
    expect((await instructor.attempt("activityUpdate", { id, closesAt: inMinutes(5) })).userErrors).toMatchObject([
      { field: "closesAt" },
    ]);
    await instructor.mutate("activityUpdate", { id, opensAt: null });
    await ada.answer("Mean");
    expect(await ada.start()).toBe("NO_ATTEMPTS_LEFT");
    await instructor.mutate("activityUpdate", { id, closesAt: inMinutes(-1) });

    const studentId = (await participantsOf(activity))[0].student.id;
    await instructor.mutate("activityExceptionSet", {
      activityId: id,
      studentId,
      closesAt: inMinutes(30),
      attemptLimit: 3,
    });
    expect(await bo.start()).toBe("CLOSED");
    expect(await ada.answer("Median")).toMatchObject({ number: 2, score: 1 });
    await instructor.mutate("activityUpdate", { id, released: true });
    expect(await ada.start()).toBe("RELEASED");
  });

  it("submits what was saved when time runs out, whether or not the student comes back", async () => {
    const activity = await addActivity(world.MOODLE, "timed", { timeLimitMinutes: 20 }, [CHOICE]);
    const [ada, bo, cy] = [
      await enter(activity, student(1)),
      await enter(activity, student(2)),
      await enter(activity, student(3)),
    ];
    const studentId = (await participantsOf(activity))[2].student.id;
    const attempts = [];
    for (const each of [ada, bo, cy]) {
      await each.start();
      await each.save(["Median"]);
      attempts.push(await each.latest());
    }
    await activity.instructor.mutate("activityExceptionSet", {
      activityId: activity.id,
      studentId,
      timeLimitMinutes: 30,
    });

    await age(attempts[0], 21);
    const late = await ada.client.attempt("answersSave", { attemptId: attempts[0].id, answers: [{ position: 0 }] });
    expect(late.userErrors).toMatchObject([{ code: "TIME_UP" }]);
    const { score, startedAt, submittedAt } = await ada.latest();
    expect([score, Date.parse(submittedAt) - Date.parse(startedAt)]).toEqual([1, 20 * 60_000]);

    await Promise.all([age(attempts[1], 21), age(attempts[2], 21)]);
    await finishOverdue(world.server.app);
    expect((await participantsOf(activity)).map((each) => each.score)).toEqual([1, 1, null]);
    expect((await cy.latest()).secondsLeft).toBeCloseTo(9 * 60, -2);
  });

  it("shuffles options, and marks by a key that was corrected during the attempt", async () => {
    const options = Array.from({ length: 20 }, (_, index) => ({ text: `Option ${index}`, correct: index === 0 }));
    const activity = await addActivity(world.MOODLE, "keys", {}, [{ ...CHOICE, options }]);
    const ada = await enter(activity, student(1));
    await ada.start();
    const shown = (await ada.latest()).questions[0].options.map(({ text }: any) => text);
    expect(shown).not.toEqual(options.map(({ text }) => text));
    const corrected = options.map(({ text }, index) => ({ text, correct: index === 7 }));
    await activity.instructor.mutate("questionUpdate", { id: activity.questionIds[0], options: corrected });
    expect((await ada.answer("Option 7")).score).toBe(1);
  });

  it("refuses a question that it cannot show, and another member's ticket", async () => {
    const { client, courseId, route } = await launch(world.MOODLE, {
      user: teacher,
      course: "refusals",
      deepLinking: true,
    });
    const pairs = [
      { prompt: "a", match: "1" },
      { prompt: "b", match: "2" },
    ];
    const questionIds = await addQuestions(client, courseId, [{ type: "MATCHING", text: "Match them.", pairs }]);
    expect((await client.attempt("activityCreate", { courseId, name: "x", questionIds })).userErrors).toMatchObject([
      { code: "UNANSWERABLE_QUESTION" },
    ]);
    const other = await launch(world.MOODLE, { user: { ...teacher, id: "4" }, course: "refusals" });
    expect(
      (await other.client.attempt("deepLinkCreate", { ticket: route.split("/").at(-1) })).userErrors,
    ).toMatchObject([{ code: "LINK_EXPIRED" }]);
  });

  it("feeds the statistics with no file, but for test students, observers and staff in a student's role", async () => {
    const activity = await addActivity(world.CANVAS, "statistics", {}, QUESTIONS.slice(0, 3));
    const { instructor, courseId, course, link } = activity;
    await launch(world.CANVAS, { user: { id: "60", roles: [ROLE.instructor] }, course });
    const uncounted = [student(9, { roles: [ROLE.learner, ROLE.testUser] }), { id: "60", roles: [ROLE.learner] }];
    for (const [index, user] of [student(1), student(2), student(3), ...uncounted].entries()) {
      await (await enter(activity, user)).answer(index ? "Mean" : "Median", ["Range"], "False");
    }
    const observer = await launch(world.CANVAS, { user: { id: "61", roles: [ROLE.mentor] }, course, link });
    await expect(observer.client.attempt("attemptStart", { activityId: activity.id })).rejects.toThrow("FORBIDDEN");

    await instructor.mutate("calibrationStart", { courseId });
    await world.server.settled(courseId);
    const { question } = await instructor.query(
      `{ question(id: "${activity.questionIds[0]}") { statistics { responses } } }`,
    );
    expect(question.statistics.responses).toBe(3);
  });
}
