/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { expect, it } from "vitest";
import { localId } from "../../src/resolvers/support/ids.js";
import { importDataset } from "../../src/services/imports.js";
import { wordedDataset } from "../support/filled-course.js";
import type { Client } from "../support/server.js";
import { student, teacher } from "./support/claims.js";
import { addActivity, enter, launch, participantsOf, QUESTIONS } from "./support/launch.js";
import { PRODUCTS, SOON, world } from "./support/world.js";

const [CHOICE] = QUESTIONS;
const colleague = { ...teacher, id: "8" };

async function contents(client: Client, courseId: string) {
  await world.server.settled(courseId);
  const { course } = await client.query(`{ course(id: "${courseId}") {
    students { totalCount } activities { nodes { id released timeLimitMinutes } }
    questions { nodes { text responses { totalCount } difficulty { basis errorRate low high } } } } }`);
  return {
    students: course.students.totalCount,
    activities: course.activities.nodes,
    questions: course.questions.nodes as any[],
  };
}

export function courseCopy() {
  it.each(PRODUCTS)(
    "in %s opens its own activity from a copied link, and marks go to its own column",
    async (product) => {
      const lms = world[product];
      const source = await addActivity(lms, "2026", { timeLimitMinutes: 30 }, [CHOICE]);
      await (await enter(source, student(1))).answer("Mean");
      await source.instructor.mutate("activityUpdate", { id: source.id, released: true });

      // The same student takes the course again, and comes before any instructor.
      const link = { ...lms.addLink(source.link.custom, 1), item: null };
      const copy = { course: "2028", link, history: ["never opened", "2026"] };
      await expect(launch(lms, { ...copy, user: student(1) })).rejects.toThrow("UNKNOWN_ACTIVITY");
      const { client, courseId } = await launch(lms, { ...copy, user: teacher });
      const { route } = await launch(lms, { ...copy, user: student(1) });
      const { activities, questions } = await contents(client, courseId);
      expect(activities).toMatchObject([{ released: false, timeLimitMinutes: 30 }]);
      expect(questions).toMatchObject([{ text: CHOICE.text, responses: { totalCount: 0 } }]);
      expect([route, activities[0].id === source.id]).toEqual([`/my/${activities[0].id}`, false]);

      await (await enter({ ...copy, lms, id: activities[0].id }, student(1))).answer("Median");
      await expect.poll(() => lms.services.grade(link, student(1)).score, SOON).toBe(1);
      expect([lms.services.grade(source.link, student(1)).score, (await participantsOf(source))[0].score]).toEqual([
        0, 0,
      ]);
    },
  );

  it.each(PRODUCTS)("in %s gets nothing for a history that names someone else's course", async (product) => {
    const lms = world[product];
    const source = await addActivity(lms, "private", {}, [CHOICE]);
    await launch(lms, { user: { ...student(1), id: colleague.id }, course: "private" });
    const claimed = { course: "claimed", history: ["private"] };
    // The source's student, a stranger to it, and its teacher as a student here.
    for (const user of [colleague, { ...teacher, id: "9" }, student(2), { ...student(3), id: teacher.id }]) {
      await launch(lms, { ...claimed, user });
      await expect(launch(lms, { ...claimed, user, link: source.link })).rejects.toThrow("UNKNOWN_ACTIVITY");
    }
    const { client, courseId } = await launch(lms, { ...claimed, user: colleague });
    expect(await contents(client, courseId)).toMatchObject({ questions: [], activities: [] });

    await launch(lms, { ...claimed, user: teacher });
    expect(await contents(client, courseId)).toMatchObject({ questions: { length: 1 }, activities: { length: 1 } });
  });

  it("has its source's difficulties as a wider prior, and none of its students or responses", async () => {
    const source = await launch(world.MOODLE, { user: teacher, course: "measured" });
    await importDataset(world.server.ctx, localId("Course", source.courseId), "quiz", wordedDataset("Wren", 6, 60));
    const before = (await contents(source.client, source.courseId)).questions;
    const copy = await launch(world.MOODLE, { user: teacher, course: "unmeasured", history: ["measured"] });
    const { students, questions } = await contents(copy.client, copy.courseId);
    expect([students, ...questions.map(({ responses }) => responses.totalCount)]).toEqual(Array(7).fill(0));
    expect(questions.map(({ text }) => text)).toEqual(before.map(({ text }) => text));
    // The first is an essay that half the class has no mark for.
    for (const [index, { difficulty }] of [...questions.entries()].slice(1)) {
      const measured = before[index].difficulty;
      expect([measured.basis, difficulty.basis]).toEqual(["MEASURED", "PREDICTED"]);
      expect(Math.abs(difficulty.errorRate - measured.errorRate)).toBeLessThan(0.03);
      expect(difficulty.high - difficulty.low).toBeGreaterThan(measured.high - measured.low);
    }
  });

  it("is not made for a link alone, unless whoever opens it teaches the source, nor across schools", async () => {
    const source = await addActivity(world.CANVAS, "owner", {}, [CHOICE]);
    await addActivity(world.CANVAS, "owner", {}, [QUESTIONS[2]]);
    await launch(world.CANVAS, { user: { ...student(1), id: colleague.id }, course: "owner" });
    const pasted = { course: "elsewhere", link: source.link };
    for (const visit of [
      { ...pasted, user: colleague },
      { ...pasted, user: teacher, school: "another", history: ["owner"] },
    ]) {
      await expect(launch(world.CANVAS, visit)).rejects.toThrow("UNKNOWN_ACTIVITY");
    }
    const { client, courseId } = await launch(world.CANVAS, { ...pasted, user: teacher });
    expect((await contents(client, courseId)).questions).toHaveLength(1);
    await launch(world.CANVAS, { ...pasted, user: teacher, history: ["owner"] });
    expect(await contents(client, courseId)).toMatchObject({ questions: { length: 2 }, activities: { length: 2 } });
  });
}
