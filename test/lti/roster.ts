/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { expect, it } from "vitest";
import { DatasetBuilder } from "../../src/domain/dataset-builder.js";
import { ResponseStatus, type StudentAlias } from "../../src/domain/dataset.js";
import { questionContent } from "../../src/domain/question.js";
import { localId } from "../../src/resolvers/support/ids.js";
import { importDataset } from "../../src/services/imports.js";
import { ROLE, student, teacher } from "./support/claims.js";
import { launch } from "./support/launch.js";
import type { TestLms } from "./support/lms.js";
import { PRODUCTS, world } from "./support/world.js";

async function open(lms: TestLms, course: string) {
  const { client, courseId } = await launch(lms, { user: teacher, course });
  const students = async (): Promise<any[]> => {
    await world.server.settled(courseId);
    const query = `{ course(id: "${courseId}") { students(first: 500) { nodes { id name sections { name } attempts { totalCount } } } } }`;
    return (await client.query(query)).course.students.nodes;
  };
  const sync = async () => (await students(), await client.mutate("rosterSync", { courseId }), students());
  return { client, courseId, students, sync };
}

/** A quiz that one nameless student, known by this alias, has attempted. */
function importAttempt(courseId: string, alias: StudentAlias) {
  const builder = new DatasetBuilder();
  const quiz = builder.addQuiz({ name: alias.kind, source: "FILE", aliases: [`test:${alias.kind}`] });
  const question = builder.addQuestion({ id: alias.kind, content: questionContent({ text: `About ${alias.kind}` }) });
  builder.addItem(quiz, { question });
  const attempt = builder.addAttempt({ quiz, student: builder.addStudent({ id: alias.value, aliases: [alias] }) });
  builder.responses.add(attempt, question, ResponseStatus.MARKED, 1);
  return importDataset(world.server.ctx, localId("Course", courseId), alias.kind, builder.build());
}

export function roster() {
  it.each(PRODUCTS)("is read from %s to its last page when an instructor launches", async (product) => {
    const learners = Array.from({ length: 120 }, (_, index) => student(index));
    world[product].services.rosters.set("large", [teacher, ...learners]);
    const { students } = await open(world[product], "large");
    expect((await students()).map(({ name }) => name)).toEqual(learners.map(({ name }) => name));
  });

  it.each(PRODUCTS)("of %s joins students whom different files knew by email, LMS id and SIS id", async (product) => {
    const { courseId, students, sync } = await open(world[product], "joined");
    await importAttempt(courseId, { kind: "EMAIL", value: "s1@example.invalid" });
    await importAttempt(courseId, { kind: "LMS_ID", value: "101" });
    await importAttempt(courseId, { kind: "SIS_ID", value: "A-1" });
    expect(await students()).toHaveLength(3);
    const ada = student(1, { sisId: "A-1", email: "S1@example.invalid" });
    world[product].services.rosters.set("joined", [ada]);
    const joined = [{ name: ada.name, attempts: { totalCount: 3 } }];
    expect(await sync()).toMatchObject(joined);
    await launch(world[product], { user: ada, course: "joined" });
    expect(await sync()).toMatchObject(joined);
    expect(JSON.stringify(await world.server.app.db.query("SELECT * FROM student_alias"))).not.toContain("@");
  });

  it("does not bring back a student who was erased", async () => {
    world.MOODLE.services.rosters.set("erased", [student(1), student(2)]);
    const { client, students, sync } = await open(world.MOODLE, "erased");
    await client.mutate("studentErase", { id: (await students())[0].id });
    expect(await sync()).toMatchObject([{ name: student(2).name }]);
  });

  it("keeps two accounts with one email apart", async () => {
    const { students } = await open(world.CANVAS, "shared email");
    const claims = { "https://purl.imsglobal.org/spec/lti/claim/custom": {} };
    for (const number of [1, 2, 1, 2]) {
      await launch(world.CANVAS, {
        user: student(number, { email: "family@example.invalid" }),
        course: "shared email",
        claims,
      });
    }
    expect(await students()).toHaveLength(2);
  });

  it("follows Canvas's sections, and leaves out observers", async () => {
    const { rosters } = world.CANVAS.services;
    rosters.set("sections", [
      student(1, { sections: ["Lab A, early", "Lab B"] }),
      student(2, { roles: [ROLE.mentor] }),
    ]);
    const { students, sync } = await open(world.CANVAS, "sections");
    expect(await students()).toMatchObject([{ sections: [{ name: "Lab A, early" }, { name: "Lab B" }] }]);
    rosters.set("sections", [student(1, { sections: ["Lab B"] })]);
    expect(await sync()).toMatchObject([{ sections: [{ name: "Lab B" }] }]);
  });

  it("keeps the groups from Moodle's launches, and does not take its non-editing teacher for a student", async () => {
    const { sync } = await open(world.MOODLE, "groups");
    await launch(world.MOODLE, { user: student(1, { sections: ["12"] }), course: "groups" });
    await launch(world.MOODLE, { user: student(2, { roles: [ROLE.instructor] }), course: "groups" });
    world.MOODLE.services.rosters.set("groups", [student(1), student(2)]);
    expect(await sync()).toMatchObject([{ name: student(1).name, sections: [{ name: "Group 12" }] }]);
  });
}
