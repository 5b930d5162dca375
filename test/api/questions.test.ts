import request from "supertest";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { type Client, startTestServer, type TestServer } from "../support/server.js";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const choice = {
  text: "Which is a measure of spread?",
  options: [{ text: "Variance", correct: true }, { text: "Mode" }],
};

let server: TestServer;
let courseId: string;
let instructor: Client;

beforeAll(async () => {
  server = await startTestServer();
  courseId = await server.course();
  instructor = await server.member(courseId);
});
afterAll(() => server.stop());

async function create(input: object, selection = "id") {
  return (await instructor.mutate("questionCreate", { courseId, ...input }, `question { ${selection} }`)).question;
}

describe("a question", () => {
  it("has a wide, uninformed estimate from the moment it is written", async () => {
    const question = await create(choice, "type options { credit } difficulty { basis low high scale }");
    expect(question).toMatchObject({ type: "SINGLE_CHOICE", options: [{ credit: 1 }, { credit: 0 }] });
    expect(question.difficulty).toMatchObject({ basis: "UNINFORMED", scale: null });
    expect(question.difficulty.high - question.difficulty.low).toBeGreaterThan(4);
  });

  it("earns nothing for ticking every option", async () => {
    const options = [{ text: "Variance", correct: true }, { text: "Range", correct: true }, { text: "Mode" }];
    const question = await create({ text: "Which measure spread?", options }, "type options { credit }");
    expect(question).toEqual({ type: "MULTIPLE_CHOICE", options: [{ credit: 0.5 }, { credit: 0.5 }, { credit: -1 }] });
  });

  it("keeps its id, its other fields and its old version through an edit", async () => {
    const { id } = await create({ ...choice, chapter: "Spread" });
    const selection = "question { id version chapter options { text } versions { nodes { number text } } }";
    const { question } = await instructor.mutate("questionUpdate", { id, text: "Which measures spread?" }, selection);
    expect(question).toEqual({
      id,
      version: 2,
      chapter: "Spread",
      options: [{ text: "Variance" }, { text: "Mode" }],
      versions: {
        nodes: [
          { number: 2, text: "Which measures spread?" },
          { number: 1, text: choice.text },
        ],
      },
    });
  });

  it("gains no version from an edit that changes nothing", async () => {
    const { id } = await create(choice);
    expect(
      (await instructor.mutate("questionUpdate", { id, ...choice }, "question { version }")).question.version,
    ).toBe(1);
  });

  it("refuses an edit of a version that someone has since replaced", async () => {
    const { id } = await create(choice);
    await instructor.mutate("questionUpdate", { id, name: "First", expectedVersion: 1 });
    const { userErrors } = await instructor.attempt("questionUpdate", { id, name: "Second", expectedVersion: 1 });
    expect(userErrors).toMatchObject([{ code: "EDIT_CONFLICT" }]);
  });

  it("loses its scripts, and keeps its image through a round trip in an editor", async () => {
    const source = `<p onclick="x()">Look<script>x()</script> <img alt="dot" src="data:image/png;base64,${PIXEL}"></p>`;
    const { id, html } = await create({ html: source }, "id html");
    expect(html).not.toMatch(/script|onclick/);
    const edited = await instructor.mutate(
      "questionUpdate",
      { id, html: html.replace("Look", "See") },
      "question { text html }",
    );
    expect(edited.question.text).toBe("See [dot]");

    const link = /src="([^"]+)"/.exec(edited.question.html)![1];
    const image = await request(link).get("");
    expect(image.body).toEqual(Buffer.from(PIXEL, "base64"));
    expect(image.headers["content-security-policy"]).toMatch(/^sandbox;.*frame-ancestors 'none'/);
    expect((await request(link.slice(0, -4) + "AAAA").get("")).status).toBe(404);
  });

  it.each([
    [{ text: " " }, "text"],
    [{ text: "Pick", options: [{ text: "A" }, { text: "B" }] }, "options"],
    [{ text: "Pick", options: [{ text: "A", correct: true, credit: 2 }] }, "options.0.credit"],
    [{ text: "Why?", maxScore: 0 }, "maxScore"],
    [{ text: "Why?", keywords: null }, "keywords"],
    [{ text: "Why\u0000?" }, null],
  ])("is refused for %j, naming the field and storing nothing", async (input, field) => {
    const count = async () => (await instructor.query("{ courses { nodes { questions { totalCount } } } }")).courses;
    const before = await count();
    const payload = await instructor.attempt("questionCreate", { courseId, ...input }, "question { id }");
    expect(payload).toMatchObject({ question: null, userErrors: [{ code: "INVALID_INPUT", field }] });
    expect(await count()).toEqual(before);
  });

  it("leaves its quizzes when it is deleted", async () => {
    const [first, second] = [await create(choice), await create({ text: "Define the median.", maxScore: 2 })];
    const { quiz } = await instructor.mutate(
      "quizCreate",
      { courseId, name: "Week 1", questionIds: [first.id, second.id] },
      "quiz { id }",
    );
    expect((await instructor.mutate("questionDelete", first, "deletedId")).deletedId).toBe(first.id);
    const query =
      "query ($id: ID!, $quiz: ID!) { node(id: $id) { id } quiz(id: $quiz) { items { nodes { maxScore question { id } } } } }";
    expect(await instructor.query(query, { id: first.id, quiz: quiz.id })).toEqual({
      node: null,
      quiz: { items: { nodes: [{ maxScore: 2, question: second }] } },
    });
  });
});

describe("a list of questions", () => {
  const names = ["b 100%", "A_one", "c", "aXone", "B"];
  const query = `query ($id: ID!, $first: Int! = 50, $after: String, $filter: QuestionFilter, $descending: Boolean! = false) {
    course(id: $id) {
      questions(first: $first, after: $after, filter: $filter, sort: NAME, descending: $descending) {
        totalCount nodes { name } pageInfo { hasNextPage endCursor }
      }
    }
  }`;
  let id: string;
  const list = async (variables: object) => (await server.admin.query(query, { id, ...variables })).course.questions;
  const namesIn = (page: { nodes: { name: string }[] }) => page.nodes.map(({ name }) => name);

  beforeAll(async () => {
    id = await server.course("Lists");
    for (const name of names) await server.admin.mutate("questionCreate", { courseId: id, name, text: "Why?" });
  });

  it("sorts, and treats a search's % and _ as text", async () => {
    expect(namesIn(await list({ descending: true })).slice(0, 3)).toEqual(["c", "b 100%", "B"]);
    expect(await list({ filter: { search: "a_o" } })).toMatchObject({ totalCount: 1, nodes: [{ name: "A_one" }] });
    expect(namesIn(await list({ filter: { search: "%" } }))).toEqual(["b 100%"]);
    expect((await list({ filter: { types: ["ESSAY"] } })).totalCount).toBe(0);
  });

  it("neither skips nor repeats when a question is added between two pages", async () => {
    const first = await list({ first: 3 });
    await server.admin.mutate("questionCreate", { courseId: id, name: "a", text: "Why?" });
    const second = await list({ first: 3, after: first.pageInfo.endCursor });
    expect([first.pageInfo.hasNextPage, second.pageInfo.hasNextPage]).toEqual([true, false]);
    expect([...namesIn(first), ...namesIn(second)].sort()).toEqual([...names].sort());
  });

  it.each([
    { first: 501 },
    { first: -1 },
    { after: "nonsense" },
    { after: Buffer.from('["a","b"]').toString("base64url") },
  ])("refuses %j", async (variables) => {
    const { errors } = await server.admin.send(query, { id, ...variables });
    expect(errors![0].extensions).toEqual({ code: "BAD_USER_INPUT" });
  });
});
