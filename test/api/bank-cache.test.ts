import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { localId } from "../../src/resolvers/support/ids.js";
import { changeCourse } from "../../src/services/courses.js";
import { type Client, startTestServer, type TestServer } from "../support/server.js";

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const PAGE = `query ($id: ID!, $filter: QuestionFilter) { course(id: $id) {
  questions(filter: $filter) { totalCount nodes { text excluded difficulty { level } } } } }`;

async function bank() {
  const id = await server.course();
  const created = await server.admin.mutate("questionCreate", { courseId: id, text: "Why?" }, "question { id }");
  const instructor = await server.member(id);
  const page = async (client: Client = instructor, filter?: object) =>
    (await client.query(PAGE, { id, filter })).course?.questions;
  return { id, page, questionId: created.question.id as string };
}

it("reads only the token for a page that it has served before", async () => {
  const { id, page } = await bank();
  const [first, colleague] = [await page(), await server.member(id)];
  const logged = vi.spyOn(server.app.db.source.logger, "logQuery");
  expect(await page(colleague)).toEqual(first);
  const sent = logged.mock.calls.map(([sql]) => sql);
  logged.mockRestore();
  expect(sent.filter((sql) => sql.includes("FROM token"))).toHaveLength(1);
  expect(sent.filter((sql) => /question|FROM "course"/.test(sql))).toEqual([]);
});

it("shows at once what has been written behind its back, as by another process", async () => {
  const { id, page, questionId } = await bank();
  const write = async (sql: string) => {
    await page();
    await server.app.db.query(sql, [localId("Question", questionId)]);
    return page();
  };
  expect((await write("UPDATE question SET excluded = true WHERE id = $1")).nodes[0].excluded).toBe(true);
  const reworded = await write(
    `WITH old AS (DELETE FROM question_version WHERE "questionId" = $1 RETURNING *)
     INSERT INTO question_version ("courseId", "questionId", number, "wordingHash", content)
     SELECT "courseId", "questionId", number, "wordingHash", content || '{"text": "How?"}' FROM old`,
  );
  expect(reworded.nodes[0].text).toBe("How?");
  const rated = await write(
    `UPDATE question_estimate SET difficulty = difficulty || '{"level": 5}' WHERE "questionId" = $1`,
  );
  expect(rated.nodes[0].difficulty.level).toBe(5);
  expect((await write(`DELETE FROM question_estimate WHERE "questionId" = $1`)).nodes[0].difficulty).toBeNull();

  const { quiz } = await server.admin.mutate(
    "quizCreate",
    { courseId: id, name: "Week 1", questionIds: [questionId] },
    "quiz { id }",
  );
  expect((await page(server.admin, { quizId: quiz.id })).totalCount).toBe(1);
  await write(`DELETE FROM quiz_item WHERE "questionId" = $1`);
  expect(await page(server.admin, { quizId: quiz.id })).toEqual({ totalCount: 0, nodes: [] });
  expect(await write("DELETE FROM question WHERE id = $1")).toEqual({ totalCount: 0, nodes: [] });
});

it("shows a course's new name at once", async () => {
  const { id } = await bank();
  const instructor = await server.member(id);
  const name = async () => (await instructor.query(`{ course(id: "${id}") { name } }`)).course.name;
  expect(await name()).toBe("Statistics");
  await server.app.db.query("UPDATE course SET name = 'Renamed' WHERE id = $1", [localId("Course", id)]);
  expect(await name()).toBe("Renamed");
});

it("serves a page that it holds to no one who could not have read it", async () => {
  const { id, page } = await bank();
  const [outsider, student] = [await server.member(await server.course()), await server.member(id)];
  expect((await page(student)).totalCount).toBe(1);
  await server.app.db.query(`UPDATE member SET role = 'STUDENT' WHERE "courseId" = $1`, [localId("Course", id)]);
  expect(await page(outsider)).toBeUndefined();
  const { data, errors } = await student.send(PAGE, { id });
  expect([data.course, errors?.[0].extensions.code]).toEqual([null, "FORBIDDEN"]);
});

it.runIf(process.env.TEST_DATABASE_URL)("answers reads while more changes wait than it has connections", async () => {
  const { id, page } = await bank();
  let release!: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  const changes = Array.from({ length: 30 }, () =>
    changeCourse(server.ctx, localId("Course", id), "COURSE_MANAGE", () => held),
  );
  expect((await page()).totalCount).toBe(1);
  release();
  await Promise.all(changes);
});
