/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { readdirSync, readFileSync } from "node:fs";
import { createClient } from "graphql-ws";
import request from "supertest";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import WebSocket from "ws";
import { projectToPlane, wordVectors } from "../../src/ml/text/projection.js";
import { localId } from "../../src/resolvers/support/ids.js";
import { readConfig } from "../../src/server/config.js";
import { seedDemo } from "../../src/services/demo/seed.js";
import { importDataset } from "../../src/services/imports.js";
import { moodleFixture } from "../support/cli.js";
import { ICE_ANSWERS, iceQuiz } from "../support/marked-class.js";
import { type Client, startTestServer, type TestServer } from "../support/server.js";

const EXAMPLES = new URL("../../schema/examples/", import.meta.url);
const ORIGIN = "https://app.example.edu";

let server: TestServer;
let courseId: string;
let client: Client;
beforeAll(async () => {
  server = await startTestServer({ ITEMWISE_ALLOWED_ORIGINS: `${ORIGIN}/, http://localhost:5173` });
  await seedDemo(server.ctx);
  courseId = (await server.admin.query("{ courses { nodes { id } } }")).courses.nodes[0].id;
  client = await server.member(courseId);
});
afterAll(() => server.stop());

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

describe("a course's summaries", () => {
  it("count what its questions and students say one by one", async () => {
    const { course } = await client.query(
      `query ($courseId: ID!) { course(id: $courseId) {
        questions(first: 500) { nodes { chapter bloom { process } difficulty { level logit errorRate basis } } }
        students(first: 500) { nodes { ability { eap } } }
        chapters: difficultyGroups(by: CHAPTER) { key questionCount levelCounts errorRate }
        processes: difficultyGroups(by: BLOOM_PROCESS) { key questionCount }
        wrightMap { logit studentCount levelCounts } } }`,
      { courseId },
    );
    const questions: any[] = course.questions.nodes;
    const rated = questions.filter(({ difficulty }) => difficulty.basis !== "UNINFORMED");
    const levelCounts = (own: any[]) =>
      [1, 2, 3, 4, 5].map((level) => own.filter(({ difficulty }) => difficulty.level === level).length);
    expect(course.chapters.map(({ key }: any) => key).sort()).toEqual(
      [...new Set(questions.map(({ chapter }) => chapter))].sort(),
    );
    for (const group of course.chapters) {
      const own = rated.filter(({ chapter }) => chapter === group.key);
      expect(group.levelCounts).toEqual(levelCounts(own));
      expect(group.errorRate).toBeCloseTo(sum(own.map(({ difficulty }) => difficulty.errorRate)) / own.length, 10);
    }
    expect(sum(course.processes.map(({ questionCount }: any) => questionCount))).toBe(questions.length);
    for (const { key, questionCount } of course.processes)
      expect(questions.filter(({ bloom }) => bloom.process === key)).toHaveLength(questionCount);

    expect(sum(course.wrightMap.map(({ studentCount }: any) => studentCount))).toBe(course.students.nodes.length);
    for (const bin of course.wrightMap) {
      const inside = (logit: number) => Math.abs(logit - bin.logit) < 0.25;
      expect(bin.studentCount).toBe(course.students.nodes.filter(({ ability }: any) => inside(ability.eap)).length);
      expect(bin.levelCounts).toEqual(levelCounts(rated.filter(({ difficulty }) => inside(difficulty.logit))));
    }
  });

  it("map its questions, by their words where there is no encoder", async () => {
    const { questionMap } = await client.query(
      `query ($courseId: ID!) { questionMap(courseId: $courseId) { byMeaning points { x } } }`,
      { courseId },
    );
    expect(questionMap.byMeaning).toBe(false);
    expect(new Set(questionMap.points.map(({ x }: any) => x)).size).toBeGreaterThan(30);

    const [cell, cells, tax] = projectToPlane(
      wordVectors(["the cell membrane", "a cell membrane", "the tax rate", "a tax rate"]),
    );
    const distance = (a: number[], b: number[]) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    expect(distance(cell, cells)).toBeLessThan(distance(cell, tax));
    // A 6 by 2 rectangle, tilted in space, lies flat again.
    const corners = projectToPlane(
      [
        [3, 1],
        [3, -1],
        [-3, 1],
        [-3, -1],
      ].map(([x, y]) => Float32Array.of(0.6 * x + 5, y, 0.8 * x)),
    );
    for (const [x, y] of corners)
      expect([Math.abs(x), Math.abs(y)]).toEqual([expect.closeTo(3, 4), expect.closeTo(1, 4)]);
  });
});

it("takes back a task's marks, and only those", async () => {
  const own = await server.course();
  const texts = ICE_ANSWERS.map(({ text }) => text);
  await importDataset(server.ctx, localId("Course", own), "Quiz", iceQuiz([...texts, ...texts]));
  const marker = await server.member(own);
  const quiz = async () =>
    (await marker.query("{ courses { nodes { quizzes { nodes { id awaitingMarkCount } } } } }")).courses.nodes[0]
      .quizzes.nodes[0];
  const quizId = (await quiz()).id;
  const next = async () => (await marker.mutate("markingNext", { quizId }, "task { taskId response { id } }")).task;
  const undo = async ({ taskId }: any, as = marker) =>
    (await as.attempt("markingUndo", { taskId })).userErrors[0]?.code;

  const first = await next();
  await marker.mutate("markingSubmit", { taskId: first.taskId, score: 2 });
  const second = await next();
  expect(await undo(second)).toBe("NOTHING_TO_UNDO");
  for (const score of [1, 0]) {
    await marker.mutate("markingSubmit", { taskId: second.taskId, score });
    expect((await quiz()).awaitingMarkCount).toBe(156);
    await next();
    expect(await undo(second, await server.member(own))).toBe("NOT_FOUND");
    expect(await undo(second)).toBeUndefined();
    expect((await quiz()).awaitingMarkCount).toBe(158);
    expect(await next()).toEqual(second);
  }
  await marker.mutate("responseMark", { id: first.response.id, score: 1 });
  expect(await undo(first)).toBe("NOTHING_TO_UNDO");
});

it("runs every example operation", async () => {
  const unused = new Set(readdirSync(EXAMPLES));
  const example = (name: string) => (
    unused.delete(`${name}.graphql`),
    readFileSync(new URL(`${name}.graphql`, EXAMPLES), "utf8")
  );
  const run = (name: string, variables = {}) => client.query(example(name), { courseId, ...variables });

  expect((await run("courses")).courses.nodes).toMatchObject([{ id: courseId }]);
  expect((await run("hardest-questions")).course.questions.nodes[0].difficulty.level).toBe(5);
  expect((await run("predict-draft")).difficultyPredictions[0].bloom.process).toBe("UNDERSTAND");
  expect((await run("build-test")).testAssembly.forms.map(({ questions }: any) => questions.length)).toEqual([5, 5]);
  const miskeyed = (await run("flagged-questions")).course.questions.nodes.find(
    ({ flags }: any) => flags[0].code === "MISKEY",
  );
  const { questionKeyCorrect } = await run("correct-key", {
    questionId: miskeyed.id,
    key: miskeyed.flags[0].suggestedKey,
  });
  expect(questionKeyCorrect.changes.length).toBeGreaterThan(10);
  const options = [{ text: "Mars", correct: true }, { text: "Venus" }];
  expect((await run("create-question", { text: "Which planet is red?", options })).questionCreate.question.type).toBe(
    "SINGLE_CHOICE",
  );

  const uploadIds = [await client.upload(courseId, "grades.csv", readFileSync(moodleFixture("grades.en.csv")))];
  const jobId = (await run("import-files", { uploadIds })).importCreate.import.job.id;
  const sockets = createClient({
    url: `${server.localUrl.replace("http", "ws")}/graphql`,
    webSocketImpl: WebSocket,
    connectionParams: { authorization: `Bearer ${client.token}` },
  });
  let status;
  for await (const { data } of sockets.iterate<any>({ query: example("job-progress"), variables: { jobId } }))
    status = data.jobProgress.status;
  expect(status).toBe("SUCCEEDED");
  expect([...unused]).toEqual([]);
});

it("lets only the allowed origins call the API from a browser", async () => {
  const allowed = async (origin: string, path: string) =>
    (await request(server.localUrl).options(path).set({ origin, "access-control-request-method": "POST" })).headers[
      "access-control-allow-origin"
    ];
  for (const path of ["/graphql", "/files"]) {
    expect(await allowed(ORIGIN, path)).toBe(ORIGIN);
    expect(await allowed("https://other.example.edu", path)).toBeUndefined();
  }
  expect(readConfig({}).allowedOrigins).toEqual([]);
  for (const list of ["*", "app.example.edu", `${ORIGIN}/path`])
    expect(() => readConfig({ ITEMWISE_ALLOWED_ORIGINS: list })).toThrow("Set ITEMWISE_ALLOWED_ORIGINS to origins");
});
