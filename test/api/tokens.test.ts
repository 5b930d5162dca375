import { createClient } from "graphql-ws";
import request from "supertest";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { WebSocket } from "ws";
import { keepHouse } from "../../src/jobs/housekeeping.js";
import { globalId, localId } from "../../src/resolvers/support/ids.js";
import { Platform, Site } from "../../src/entities/index.js";
import { Client, startTestServer, type TestServer } from "../support/server.js";

let server: TestServer;
let courseId: string;

beforeAll(async () => {
  server = await startTestServer({
    ITEMWISE_URL: "https://school.example/tools/itemwise/",
    ITEMWISE_LOG_LEVEL: "silent",
  });
  courseId = await server.course();
});
afterAll(() => server.stop());

const as = (secret: string) => new Client(server.localUrl, secret);
const codeOf = async (client: Client, query = "{ viewer { kind } }") =>
  (await client.send(query)).errors?.[0].extensions.code;
const issue = (input: object, client = server.admin) =>
  client.mutate("tokenCreate", { name: "Test", ...input }, "secret token { id }");

describe("a sign-in link", () => {
  it("is at the public address, buys one session, and is no token itself", async () => {
    const { url } = (await server.admin.query("mutation { link: signInLinkCreate { url } }")).link;
    const [address, code] = url.split("#sign-in=");
    expect(address).toBe("https://school.example/tools/itemwise/");
    expect(await codeOf(as(code))).toBe("UNAUTHENTICATED");

    const attempts = await Promise.all([1, 2].map(() => server.anonymous.attempt("sessionCreate", { code }, "secret")));
    expect(attempts.flatMap(({ userErrors }) => userErrors)).toMatchObject([{ code: "SIGN_IN_EXPIRED" }]);
    const { viewer } = await as(attempts.find(({ secret }) => secret).secret).query("{ viewer { kind expiresAt } }");
    expect(viewer.kind).toBe("ADMIN");
    expect((Date.parse(viewer.expiresAt) - Date.now()) / 3600_000).toBeCloseTo(8, 1);
  });
});

describe("an API token", () => {
  it("is stored only as a hash", async () => {
    const { secret } = await issue({ courseId });
    expect(JSON.stringify(await server.app.db.query("SELECT * FROM token"))).not.toContain(secret.slice(3));
  });

  it("stops working when it is renewed, revoked or expired", async () => {
    const first = await issue({ courseId, readOnly: true, expiresInDays: 1 });
    const { secret } = await as(first.secret).mutate("tokenRenew", {}, "secret");
    expect([await codeOf(as(first.secret)), await codeOf(as(secret))]).toEqual(["UNAUTHENTICATED", undefined]);
    await server.admin.mutate("tokenRevoke", first.token);
    expect(await codeOf(as(secret))).toBe("UNAUTHENTICATED");

    const second = await issue({ courseId, expiresInDays: 1 });
    await server.app.db.query(`UPDATE token SET "expiresAt" = now() WHERE id = $1`, [
      localId("Token", second.token.id),
    ]);
    expect(await codeOf(as(second.secret))).toBe("UNAUTHENTICATED");
  });

  it("cannot issue, renew or revoke one that may do more than itself", async () => {
    const { token } = await issue({ admin: true });
    const instructor = await server.member(courseId);
    const create = (input: string) => `mutation { tokenCreate(input: { name: "x", ${input} }) { secret } }`;
    expect(await codeOf(instructor, create("admin: true"))).toBe("FORBIDDEN");
    expect(await codeOf(instructor, "mutation { signInLinkCreate { url } }")).toBe("FORBIDDEN");
    for (const mutation of ["tokenRenew", "tokenRevoke"]) {
      expect((await instructor.attempt(mutation, token)).userErrors).toMatchObject([{ code: "NOT_FOUND" }]);
    }
    for (const limit of [{ readOnly: true }, { aggregatesOnly: true }, { sectionIds: [] }, { role: "DESIGNER" }]) {
      const limited = await server.member(courseId, limit);
      expect(await codeOf(limited, create(`courseId: "${courseId}"`))).toBe("FORBIDDEN");
    }
  });

  it("reaches, for a site's connector, only that site's connected courses", async () => {
    const { db } = server.app;
    const [{ id: platformId }] = await db.insert(Platform, [
      { name: "LMS", issuer: "https://lms.example", clientId: "1" },
    ]);
    const sites = await db.insert(
      Site,
      ["1", "2"].map((guid) => ({ platformId, guid, name: guid })),
    );
    for (const [name, site, connected] of [
      ["Connected", 0, true],
      ["Not connected", 0, false],
      ["Elsewhere", 1, true],
    ] as const) {
      const id = localId("Course", await server.course(name));
      await db.query(`UPDATE course SET "siteId" = $2, connected = $3 WHERE id = $1`, [id, sites[site].id, connected]);
    }
    const connector = as((await issue({ siteId: globalId("Site", sites[0].id) })).secret);
    expect(await connector.query("{ courses { nodes { name } } }")).toEqual({
      courses: { nodes: [{ name: "Connected" }] },
    });
    expect(await codeOf(connector, "{ courses { nodes { students { totalCount } } } }")).toBe("FORBIDDEN");
  });
});

describe("a job's progress", () => {
  async function watch(id: string, token: string | null) {
    const client = createClient({
      url: `${server.localUrl.replace("http", "ws")}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: { authorization: `Bearer ${token}` },
    });
    const results = [];
    try {
      for await (const result of client.iterate({
        query: `subscription { jobProgress(id: "${id}") { status progress } }`,
      }))
        results.push(result);
    } catch (errors) {
      results.push({ errors });
    }
    await client.dispose();
    return results;
  }

  it("reaches the course's members until the job ends, and nobody else", async () => {
    const instructor = await server.member(courseId);
    const outsider = await server.member(await server.course("Other"));
    const { job } = await instructor.mutate("calibrationStart", { courseId }, "job { id }");
    const seen = await watch(job.id, instructor.token);
    expect(seen.at(-1)).toEqual({ data: { jobProgress: { status: "SUCCEEDED", progress: 1 } } });
    expect(await watch(job.id, outsider.token)).toMatchObject([{ errors: [{ extensions: { code: "NOT_FOUND" } }] }]);
    expect(await watch(job.id, null)).toMatchObject([{ errors: [{ extensions: { code: "UNAUTHENTICATED" } }] }]);
  });
});

describe("HTTP", () => {
  it("is served with and without the public address's path", async () => {
    for (const path of ["/readyz", "/tools/itemwise/readyz"]) {
      expect((await request(server.localUrl).get(path)).body).toEqual({ database: true, encoder: "OFF" });
    }
  });

  it("gives a malformed request a code and no stack", async () => {
    const { status, body } = await server.admin.post("/graphql").type("json").send("{");
    expect({ status, extensions: body.errors[0].extensions }).toEqual({
      status: 400,
      extensions: { code: "BAD_REQUEST" },
    });
    expect((await server.admin.send("{ nothing }")).errors![0].extensions).toEqual({
      code: "GRAPHQL_VALIDATION_FAILED",
    });
  });

  it("refuses a query whose pages multiply beyond reason, however it is spelt", async () => {
    const pages = "fragment all on Course { questions(first: $n) { nodes { responses(first: $n) { nodes { id } } } } }";
    const query = `query ($n: Int! = 500) { courses { nodes { ...all } } } ${pages}`;
    expect(await codeOf(server.admin, query)).toBe("QUERY_TOO_LARGE");
    expect((await server.admin.send(query, { n: 20 })).errors).toBeUndefined();
    const deep = `{ node(id: "x") { ... on Course { ${"questions(first: 1) { nodes { course { ".repeat(7)} id ${"} } } ".repeat(7)} } } }`;
    expect((await server.admin.send(deep)).errors![0].message).toContain("nests 23 fields deep");
  });

  it("keeps a fault's cause from the client", async () => {
    await server.app.db.query("ALTER TABLE quiz RENAME TO hidden");
    const { errors } = await server.admin.send("{ courses { nodes { quizzes { totalCount } } } }");
    await server.app.db.query("ALTER TABLE hidden RENAME TO quiz");
    expect(errors![0]).toMatchObject({
      message: expect.stringMatching(/^Something went wrong/),
      extensions: { code: "INTERNAL_SERVER_ERROR" },
    });
  });

  it("takes uploads only from those who may import, and forgets an abandoned one", async () => {
    await expect(server.anonymous.upload(courseId, "a.csv", "x")).rejects.toThrow("UNAUTHENTICATED");
    await expect((await server.member(courseId, { readOnly: true })).upload(courseId, "a.csv", "x")).rejects.toThrow(
      "FORBIDDEN",
    );
    await server.admin.upload(courseId, "old.csv", "x");
    await server.app.db.query(`UPDATE upload SET "createdAt" = now() - interval '7 hours'`);
    await server.admin.upload(courseId, "new.csv", "x");
    await keepHouse(server.app);
    expect(await server.app.db.query("SELECT name FROM upload")).toEqual([{ name: "new.csv" }]);
  });
});
