import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { localId, parseId } from "../../src/resolvers/support/ids.js";
import { PUBLIC_FIELDS } from "../../src/resolvers/schema.js";
import { fillCourse } from "../support/filled-course.js";
import { call, crawl, type Field, idPaths, idsIn, needsId, nodeTypes, schema } from "../support/schema-walk.js";
import { type Client, type Reply, startTestServer, type TestServer } from "../support/server.js";

interface Course {
  id: string;
  instructor: Client;
  ids: Set<string>;
  /** One id of each type. */
  sample: Map<string, string>;
  replies: unknown[];
}

const queries = Object.values(schema.getQueryType()!.getFields());
const mutations = Object.values(schema.getMutationType()!.getFields());
/** They belong to the installation or a school, not to a course. */
const OUTSIDE_COURSES = ["Platform", "Site"];

let server: TestServer;
let own: Course;
let other: Course;

/** Every text of the course holds `word`. */
async function course(word: string): Promise<Course> {
  const { id, unlisted } = await fillCourse(server, word);
  const instructor = await server.member(id, { name: word });
  const replies = await crawl(instructor, [id, unlisted, await instructor.query("{ tokens { nodes { id } } }")]);
  const ids = new Set(idsIn(replies));
  return {
    id,
    instructor,
    ids,
    replies,
    sample: new Map([...ids].reverse().map((each) => [parseId(each)!.type, each])),
  };
}

beforeAll(async () => {
  server = await startTestServer();
  other = await course("Quokka");
  own = await course("Heron");
}, 300_000);
afterAll(() => server.stop());

const codesOf = (reply: Reply) => [
  ...(reply.errors ?? []).map((error) => error.extensions.code),
  ...Object.values<{ userErrors?: { code: string }[] } | null>(reply.data ?? {}).flatMap(
    (payload) => payload?.userErrors?.map(({ code }) => code) ?? [],
  ),
];
const fromTheRoot = (client: Client) =>
  Promise.all(
    queries.filter((field) => !needsId(field)).map((field) => client.send(`{ ${call(field, () => undefined)} }`)),
  );

function expectNothingOfTheOther(reply: unknown, request = "") {
  expect(JSON.stringify(reply), request).not.toMatch(/quokka|INTERNAL_SERVER_ERROR|GRAPHQL_VALIDATION_FAILED/i);
  expect(
    idsIn(reply).filter((id) => other.ids.has(id)),
    request,
  ).toEqual([]);
}

/** The ids of a course that an argument may mean, going by its name: `quizIds` or the `id` of `quizUpdate`, or else any. */
function candidates({ sample }: Course, field: Field, path: string): string[] {
  const name = path.split(".").at(-1)!.toLowerCase();
  const means = (type: string) =>
    /^ids?$/.test(name) ? field.name.toLowerCase().startsWith(type) : new RegExp(`${type}ids?$`).test(name);
  const meant = [...sample.keys()].filter((type) => means(type.toLowerCase()));
  return (meant.length > 0 ? meant : [...sample.keys()]).map((type) => sample.get(type)!);
}

/** The field, called with an id of the other course in each place in turn, and ids of either course in the rest. */
function trespasses(field: Field): string[] {
  const calls = idPaths(field.args).flatMap((target) =>
    candidates(other, field, target).flatMap((id) =>
      [own, other].map((rest) =>
        call(field, (path, required) =>
          path === target ? id : required ? candidates(rest, field, path)[0] : undefined,
        ),
      ),
    ),
  );
  return [...new Set(calls)];
}

async function rowsOf({ id }: Course) {
  const { db } = server.app;
  const rows = [await db.query("SELECT * FROM course WHERE id = $1", [localId("Course", id)])];
  for (const { tableName, columns } of db.source.entityMetadatas) {
    if (!columns.some((column) => column.propertyName === "courseId")) continue;
    rows.push(
      await db.query(`SELECT it::text FROM "${tableName}" it WHERE "courseId" = $1 ORDER BY 1`, [
        localId("Course", id),
      ]),
    );
  }
  return rows;
}

describe("a token for one course", () => {
  it("reads an object of every type in its own, which shows that the walk reaches them all", () => {
    const fetched = other.replies
      .flatMap((reply) => (reply as Reply).data?.node?.id ?? [])
      .map((id) => parseId(id)!.type);
    const expected = nodeTypes.map(({ name }) => name).filter((name) => !OUTSIDE_COURSES.includes(name));
    expect([...new Set(fetched)].sort(), "Add the missing type to fillCourse.").toEqual(expected.sort());
    expect(JSON.stringify(other.replies)).toMatch(/Quokka/);
  });

  it("meets nothing of another on any path from the root", async () => {
    for (const reply of await crawl(own.instructor, await fromTheRoot(own.instructor))) expectNothingOfTheOther(reply);
  });

  it("gets null from node(id:) for every object of another", async () => {
    const ids = [...other.ids];
    const { data, errors } = await own.instructor.send(
      `{ ${ids.map((id, at) => `n${at}: node(id: "${id}") { id }`).join(" ")} }`,
    );
    expect(errors).toBeUndefined();
    expect(Object.values(data)).toEqual(ids.map(() => null));
  });

  it("reads nothing of another through any argument that takes an id", async () => {
    const nested = nodeTypes.flatMap((type) =>
      Object.values(type.getFields()).flatMap((field) =>
        own.sample.has(type.name)
          ? trespasses(field).map(
              (each) => `node(id: "${own.sample.get(type.name)}") { ... on ${type.name} { ${each} } }`,
            )
          : [],
      ),
    );
    for (const request of [...queries.flatMap(trespasses), ...nested]) {
      expectNothingOfTheOther(await own.instructor.send(`{ ${request} }`), request);
    }
  });

  it("is refused by every mutation that names an object of another, and changes nothing there", async () => {
    const before = await rowsOf(other);
    for (const request of mutations.flatMap(trespasses)) {
      const reply = await own.instructor.send(`mutation { ${request} }`);
      expectNothingOfTheOther(reply, request);
      expect.soft(codesOf(reply), request.slice(0, 200)).not.toEqual([]);
    }
    expect(await rowsOf(other)).toEqual(before);
  });

  it("cannot upload to another", async () => {
    await expect(own.instructor.upload(other.id, "a.csv", "x")).rejects.toThrow("NOT_FOUND");
  });
});

describe("within a course", () => {
  /** All that a member can read, even knowing an id of each type. */
  async function seenBy(token: object) {
    const client = await server.member(other.id, token);
    const byId = queries
      .filter(needsId)
      .map((field) => call(field, (path, required) => (required ? candidates(other, field, path)[0] : undefined)));
    const asked = await Promise.all(byId.map((request) => client.send(`{ ${request} }`)));
    const start = [...(await fromTheRoot(client)), ...asked, [...other.sample.values()]];
    const replies = (await crawl(client, start, 1)).filter((reply) => !Array.isArray(reply));
    return { text: JSON.stringify(replies), types: new Set(idsIn(replies).map((id) => parseId(id)!.type)) };
  }

  it.each([{ role: "DESIGNER" }, { aggregatesOnly: true }, { role: "ASSISTANT", sectionIds: [] }])(
    "%j sees questions but no student",
    async (token) => {
      const { text, types } = await seenBy(token);
      expect(types).toContain("Question");
      expect([...types].filter((type) => ["Student", "Attempt", "Response", "Token"].includes(type))).toEqual([]);
      expect(text).not.toMatch(/Quokka (student|essay)/);
    },
  );

  it.each(["STUDENT", "OBSERVER"])("a %s sees no question, key or classmate", async (role) => {
    const { text, types } = await seenBy({ role });
    expect([...types].filter((type) => type !== "Activity")).toEqual(["Course"]);
    expect(text).not.toMatch(/Quokka (student|essay|question|option)/);
  });

  it.each([{ role: "DESIGNER" }, { aggregatesOnly: true }, { sectionIds: [] }])(
    "%j can open its own upload, and nobody else's",
    async (token) => {
      const client = await server.member(own.id, token);
      const refusals = async (sender: Client) => {
        const uploadId = await sender.upload(own.id, "marks.csv", "student,q1\nAnn,1\n");
        const { userErrors } = await client.attempt("materialCreate", { courseId: own.id, uploadId });
        return userErrors.map(({ code }: { code: string }) => code);
      };
      expect(await refusals(own.instructor)).toEqual(["NOT_FOUND"]);
      expect(await refusals(client)).toEqual([]);
    },
  );

  it("an assistant who is limited to a section sees its students and their responses alone", async () => {
    const query = `{ course(id: "${other.id}") {
      sections { nodes { id } }
      students { nodes { id sections { id } } }
      questions(first: 1) { nodes { responses { totalCount nodes { attempt { student { id } } } } } }
    } }`;
    const whole = (await other.instructor.query(query)).course;
    const [section] = whole.sections.nodes;
    const inSection = whole.students.nodes.filter(
      ({ sections }: { sections: { id: string }[] }) => sections[0].id === section.id,
    );
    const { course } = await (
      await server.member(other.id, { role: "ASSISTANT", sectionIds: [section.id] })
    ).query(query);
    expect(inSection.length).toBeLessThan(whole.students.nodes.length);
    expect(course.students.nodes).toEqual(inSection);
    expect(course.questions.nodes[0].responses.totalCount).toBe(inSection.length);
  });
});

describe("every root field", () => {
  const anyId = () => other.id;

  it("needs a token, unless it is listed as public", async () => {
    for (const [operation, fields] of [
      ["query", queries],
      ["mutation", mutations],
    ] as const) {
      for (const field of fields.filter(({ name }) => !PUBLIC_FIELDS.has(name))) {
        expect(codesOf(await server.anonymous.send(`${operation} { ${call(field, anyId)} }`)), field.name).toEqual([
          "UNAUTHENTICATED",
        ]);
      }
    }
  });

  it("changes nothing for a read-only token, a student or an observer", async () => {
    const clients = await Promise.all(
      [{ readOnly: true }, { role: "STUDENT" }, { role: "OBSERVER" }].map((token) => server.member(other.id, token)),
    );
    const before = await rowsOf(other);
    for (const field of mutations.filter(({ args }) => idPaths(args).length > 0)) {
      const request = call(field, (path) => candidates(other, field, path)[0]);
      for (const client of clients) await client.send(`mutation { ${request} }`);
    }
    expect(await rowsOf(other)).toEqual(before);
  });
});
