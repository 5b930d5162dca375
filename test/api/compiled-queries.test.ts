import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { RUNS_BEFORE_COMPILING } from "../../src/server/compiled-queries.js";
import { type Client, startTestServer, type TestServer } from "../support/server.js";

const compileQuery = vi.hoisted(() => vi.fn());
vi.mock("graphql-jit", async (original) => {
  const real = await original<typeof import("graphql-jit")>();
  return { ...real, compileQuery: compileQuery.mockImplementation(real.compileQuery) };
});

let server: TestServer;
let id: string;
beforeAll(async () => {
  server = await startTestServer();
  id = await server.course();
  const options = [{ text: "Yes", correct: true }, { text: "No" }];
  await server.admin.mutate("questionCreate", { courseId: id, text: "Is it so?", options });
});
afterAll(() => server.stop());

/** Sends a query until it would be compiled, expects the same reply each time, and says whether it was. */
async function compiles(client: Client, query: string, variables: object = { id }) {
  compileQuery.mockClear();
  const first = await client.send(query, variables);
  expect(first.errors).toBeUndefined();
  for (let run = 0; run <= RUNS_BEFORE_COMPILING; run++) expect(await client.send(query, variables)).toEqual(first);
  return compileQuery.mock.results.some(({ value }) => "query" in value);
}

it("answers each caller of a compiled query as it did before, mistakes included", async () => {
  const query = `query ($id: ID!, $first: Int! = 5, $keys: Boolean! = true) { node(id: $id) { __typename id ... on Course {
    createdAt bank: questions(first: $first) { totalCount nodes { id type text difficulty { logit basis }
      options @include(if: $keys) { text correct } } } } } }`;
  const outsider = await server.member(await server.course());
  const replies = () =>
    Promise.all([
      outsider.send(query, { id }),
      server.anonymous.send(query, { id }),
      server.admin.send(query, { id, first: -1 }),
      server.admin.send(query, { id, first: "many" }),
      server.admin.send(query, { id, keys: false }),
    ]);
  const before = await replies();
  expect(before.map(({ errors }) => errors?.[0].extensions.code)).toEqual([
    undefined,
    "UNAUTHENTICATED",
    "BAD_USER_INPUT",
    "BAD_USER_INPUT",
    undefined,
  ]);
  expect(await compiles(server.admin, query)).toBe(true);
  expect(await replies()).toEqual(before);
});

it.each([
  ["a client's text", `query ($id: ID!) { course(id: $id) { questions(filter: { search: "so" }) { totalCount } } }`],
  ["an alias that every object has", "query ($id: ID!) { course(id: $id) { constructor: name } }"],
  [
    "a high cost",
    "query ($id: ID!) { course(id: $id) { questions(first: 500) { nodes { versions { nodes { id } } } } } }",
  ],
])("never compiles a query with %s", async (_, query) => {
  expect(await compiles(server.admin, query)).toBe(false);
});
