import { existsSync, mkdirSync, rmSync, truncateSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { restoreBackup, writeBackup } from "../../src/db/backup.js";
import { Database } from "../../src/db/database.js";
import { keepHouse } from "../../src/jobs/housekeeping.js";
import { SHELVES } from "../../src/ml/runtime/settings.js";
import { localId } from "../../src/resolvers/support/ids.js";
import { readConfig } from "../../src/server/config.js";
import { importDataset } from "../../src/services/imports.js";
import { freshDatabase, temporaryFolder } from "../support/database.js";
import { wordedDataset } from "../support/filled-course.js";
import { startTestServer, type TestServer } from "../support/server.js";

let server: TestServer;
const cache = temporaryFolder();
beforeAll(async () => {
  server = await startTestServer({ ITEMWISE_CACHE_DIR: cache });
});
afterAll(async () => {
  await server.stop();
  rmSync(cache, { recursive: true });
});

async function courseOf(questions: number, students: number) {
  const id = await server.course();
  await importDataset(server.ctx, localId("Course", id), "Test", wordedDataset("Wren", questions, students));
  await server.settled(id);
  return id;
}

async function recalibrate(courseId: string) {
  await server.admin.mutate("calibrationStart", { courseId });
  await server.settled(courseId);
}

const questionsOf = async (id: string, selection: string) =>
  (await server.admin.query(`{ course(id: "${id}") { questions { nodes { ${selection} } } } }`)).course.questions.nodes;

it("lists 500 questions with their difficulties in as many SQL queries as 5", async () => {
  const id = await courseOf(500, 6);
  const query = `query ($id: ID!, $first: Int!) { course(id: $id) { questions(first: $first) { totalCount nodes {
    text difficulty { logit low high level } flags { code } course { name }
    responses(first: 2) { totalCount nodes { score marks { origin } version { number } attempt { student { name } } } }
  } } } }`;
  const logged = vi.spyOn(server.app.db.source.logger, "logQuery");
  const list = async (first: number) => {
    // After a change, nothing is served from memory.
    await server.admin.mutate("courseUpdate", { id, name: `First ${first}` });
    logged.mockClear();
    const { nodes } = (await server.admin.query(query, { id, first })).course.questions;
    return {
      estimated: nodes.filter(({ difficulty }: { difficulty: unknown }) => difficulty).length,
      // Only the first view in ten minutes is written to the access log.
      queries: logged.mock.calls.filter(([sql]) => !sql.includes("INTO access_entry")).length,
    };
  };
  const [few, many] = [await list(5), await list(500)];
  logged.mockRestore();
  expect([few.estimated, many.estimated]).toEqual([5, 500]);
  expect(few.queries).toBeGreaterThan(2);
  expect(many.queries).toBe(few.queries);
});

describe("a calibrated course", () => {
  let id: string;
  beforeAll(async () => {
    id = await courseOf(12, 20);
  });

  it("counts marks that the instructor picked only once the question is fully marked", async () => {
    const [essay] = await questionsOf(id, "statistics { responses } responses(status: AWAITING_MARK) { nodes { id } }");
    const counted = async () => (
      await recalibrate(id),
      (await questionsOf(id, "statistics { responses }"))[0].statistics.responses
    );
    const [last, ...others] = essay.responses.nodes;
    expect(essay.statistics.responses).toBe(10);
    for (const response of others) await server.admin.mutate("responseMark", { ...response, score: 1 });
    expect(
      (await server.admin.query(`{ course(id: "${id}") { calibration { outdated } } }`)).course.calibration.outdated,
    ).toBe(true);
    expect(await counted()).toBe(10);
    await server.admin.mutate("responseMark", { ...last, score: 0 });
    expect(await counted()).toBe(20);
  });

  it("keeps every mark of a response, and refuses one above its maximum", async () => {
    const [response] = (await questionsOf(id, "responses(first: 1) { nodes { id } }"))[0].responses.nodes;
    expect((await server.admin.attempt("responseMark", { ...response, score: 1.5 })).userErrors).toMatchObject([
      { field: "score" },
    ]);
    await server.admin.mutate("responseMark", { ...response, score: 0 });
    const marked = await server.admin.mutate(
      "responseMark",
      { ...response, score: 0.5 },
      "response { status score sourceScore marks { score origin } }",
    );
    const marks = [0, 0.5].map((score) => ({ score, origin: "INSTRUCTOR_PICK" }));
    expect(marked.response).toEqual({ status: "MARKED", score: 0.5, sourceScore: 1, marks });
    await expect(server.app.db.query("UPDATE mark SET score = 1")).rejects.toThrow("never changed");
  });

  it("keeps a question's responses through a renaming, and only a widened estimate through a rewrite", async () => {
    const selection = "id difficulty { basis logit low high } statistics { responses }";
    const [, renamed, rewritten] = await questionsOf(id, selection);
    await server.admin.mutate("questionUpdate", { id: renamed.id, name: "A new name" });
    await server.admin.mutate("questionUpdate", { id: rewritten.id, text: "Something else altogether?" });
    await recalibrate(id);

    const [, kept, widened] = await questionsOf(id, selection);
    expect(kept).toMatchObject({ difficulty: { basis: "MEASURED" }, statistics: { responses: 20 } });
    expect(widened).toMatchObject({ difficulty: { basis: "PREDICTED" }, statistics: { responses: 0 } });
    const width = ({ difficulty }: typeof widened) => difficulty.high - difficulty.low;
    expect(width(widened)).toBeGreaterThan(width(rewritten));
    expect(Math.abs(widened.difficulty.logit - rewritten.difficulty.logit)).toBeLessThan(0.5);
  });

  it("predicts a draft with a model that it names", async () => {
    const query = `{ difficultyPredictions(courseId: "${id}", drafts: [{ text: "Wren question 99" }]) { difficulty { basis } prediction { model } } }`;
    expect((await server.admin.query(query)).difficultyPredictions).toEqual([
      { difficulty: { basis: "PREDICTED" }, prediction: { model: expect.stringContaining("words") } },
    ]);
  });

  it("deletes an answered question only when told to take its responses too", async () => {
    const question = (await questionsOf(id, "id")).at(-1);
    const stored = () =>
      server.app.db.query(`SELECT FROM response WHERE "questionId" = $1`, [localId("Question", question.id)]);
    expect((await server.admin.attempt("questionDelete", question)).userErrors).toMatchObject([
      { code: "HAS_RESPONSES" },
    ]);
    expect(await stored()).toHaveLength(20);
    await server.admin.mutate("questionDelete", { ...question, withResponses: true });
    expect(await stored()).toHaveLength(0);
    await server.settled(id);
  });

  it("exports one student's records and nobody else's, or the whole course's", async () => {
    const [student] = (
      await server.admin.query(`{ course(id: "${id}") { students(search: "student 3") { nodes { id } } } }`)
    ).course.students.nodes;
    const links = await server.admin.query(
      `{ studentData(studentId: "${student.id}") { url } courseData(courseId: "${id}") { url } }`,
    );
    const own = await (await fetch(links.studentData.url)).json();
    expect(own).toMatchObject({
      Student: [{ name: "Wren student 3" }],
      Attempt: [{ number: 1 }],
      Mark: [{ score: 1 }],
    });
    expect(own.Response).toHaveLength(11);
    expect(own.Response[0]).toMatchObject({ question: "Wren question 0", text: "Wren essay 3", status: "MARKED" });
    expect(new Set(JSON.stringify(own).match(/Wren (student|essay) \d+|Wren option/g))).toEqual(
      new Set(["Wren student 3", "Wren essay 3"]),
    );

    const whole = await (await fetch(links.courseData.url)).json();
    expect([whole.Course.length, whole.Student.length, whole.Response.length]).toEqual([1, 20, 220]);
  });

  it("erases a student from every table, and leaves them out of the next import", async () => {
    const courseId = await server.course();
    const load = () => importDataset(server.ctx, localId("Course", courseId), "Test", wordedDataset("Ibis", 3, 6));
    const state = async () => {
      await server.settled(courseId);
      return (
        await server.admin.query(
          `{ course(id: "${courseId}") { calibration { studentCount } students { nodes { id name } } } }`,
        )
      ).course;
    };
    await load();
    const [erased, ...others] = (await state()).students.nodes;
    await server.admin.mutate("studentErase", { id: erased.id });
    expect((await load()).summary).toMatchObject({
      changesNothing: true,
      warnings: expect.arrayContaining([expect.objectContaining({ code: "ERASED_STUDENTS" })]),
    });
    expect(await state()).toEqual({ calibration: { studentCount: 5 }, students: { nodes: others } });
    for (const { tableName } of server.app.db.source.entityMetadatas) {
      expect(
        await server.app.db.query(`SELECT FROM "${tableName}" it WHERE it::text ~ 'Ibis (student|essay) 0'`),
        tableName,
      ).toEqual([]);
    }
  });

  it("is vacuumed even when another chore fails", async () => {
    const { db, log } = server.app;
    const maintain = vi.fn(async () => {});
    const broken = Object.assign(Object.create(db), { maintain, query: () => Promise.reject(new Error("Broken")) });
    await keepHouse({ ...server.app, db: broken, log: log.child({}, { level: "silent" }) });
    expect(maintain).toHaveBeenCalledOnce();
  });

  it("comes back whole from a backup, and never from half of one or over other data", async () => {
    const folder = temporaryFolder();
    const [whole, cut] = [join(folder, "whole"), join(folder, "cut")];
    await server.admin.upload(id, "bytes", Uint8Array.of(0, 255, 10, 9));
    for (const file of [whole, cut]) await writeBackup(server.app.db, file);
    truncateSync(cut, Math.floor(statSync(cut).size / 2));
    const contents = async (db: Database) => {
      const tables = [];
      for (const { tableName } of db.source.entityMetadatas)
        tables.push(await db.query(`SELECT it::text FROM "${tableName}" it ORDER BY 1`));
      return tables;
    };

    const target = await freshDatabase();
    const db = await Database.open(readConfig(target.env));
    try {
      await expect(restoreBackup(db, cut)).rejects.toThrow("not a whole Itemwise backup");
      await restoreBackup(db, whole);
      await db.migrate();
      expect(await contents(db)).toEqual(await contents(server.app.db));
      expect(await db.query(`INSERT INTO course (name, "levelCuts") VALUES ('New', '{}') RETURNING id`)).toEqual([
        { id: localId("Course", await server.course()) },
      ]);
      await expect(restoreBackup(db, whole)).rejects.toThrow("never overwrites");
    } finally {
      await db.close();
      await target.drop();
      rmSync(folder, { recursive: true });
    }
  });

  it("forgets the vectors of answers when a student or a course is erased", async () => {
    const courseId = await courseOf(2, 2);
    const { course } = await server.admin.query(`{ course(id: "${courseId}") { students { nodes { id } } } }`);
    const vectors = join(cache, SHELVES.personal);
    for (const [mutation, id] of Object.entries({
      studentErase: course.students.nodes[0].id,
      courseDelete: courseId,
    })) {
      mkdirSync(vectors, { recursive: true });
      await server.settled(courseId);
      await server.admin.mutate(mutation, { id });
      expect(existsSync(vectors), mutation).toBe(false);
    }
  });

  it("leaves no row behind when it is deleted", async () => {
    await server.admin.mutate("courseDelete", { id });
    for (const { tableName, columns } of server.app.db.source.entityMetadatas) {
      if (!columns.some(({ propertyName }) => propertyName === "courseId")) continue;
      expect(
        await server.app.db.query(`SELECT FROM "${tableName}" WHERE "courseId" = $1`, [localId("Course", id)]),
        tableName,
      ).toEqual([]);
    }
  });
});
