import { createClient } from "graphql-ws";
import request from "supertest";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import WebSocket from "ws";
import { keepHouse } from "../../src/jobs/housekeeping.js";
import { globalId, localId } from "../../src/resolvers/support/ids.js";
import { readConfig } from "../../src/server/config.js";
import { createMetrics } from "../../src/server/metrics.js";
import { HEAVY_FIELDS } from "../../src/server/query-cost.js";
import { RateLimiter } from "../../src/server/rate-limit.js";
import { ANONYMOUS } from "../../src/services/access.js";
import { enqueue } from "../../src/services/jobs.js";
import { schema } from "../support/schema-walk.js";
import { type Client, startTestServer, type TestServer } from "../support/server.js";

const METRICS_TOKEN = "a-token-for-the-metrics";
const VIEWER = "{ viewer { kind } }";

let server: TestServer;
let courseId: string;
let now = Math.ceil(Date.now() / 60_000) * 60_000 + 15_000;

beforeAll(async () => {
  server = await startTestServer({
    ITEMWISE_URL: "https://itemwise.example.invalid",
    ITEMWISE_RATE_LIMIT: "400",
    ITEMWISE_RATE_LIMIT_STUDENT: "20",
    ITEMWISE_RATE_LIMIT_ADDRESS: "20",
    ITEMWISE_METRICS_TOKEN: METRICS_TOKEN,
  });
  courseId = await server.course();
}, 120_000);
afterAll(() => server.stop());

// Each test has a minute of its own, which does not end under it.
const nextMinute = () => vi.setSystemTime((now += 60_000));
beforeEach(() => void nextMinute());
afterEach(() => void vi.useRealTimers());

const post = (client: Client, query: string, variables = {}) => client.post("/graphql").send({ query, variables });
const outcome = ({ status, body }: request.Response) => [status, body.errors?.[0].extensions.code];
const times = (count: number, field: string) => Array.from({ length: count }, (_, at) => `a${at}: ${field}`).join(" ");

async function accepted(count: number, send: () => PromiseLike<{ status: number }>) {
  let passed = 0;
  for (let sent = 0; sent < count; sent++) if ((await send()).status !== 429) passed++;
  return passed;
}

describe("the rate limit", () => {
  it("stops one student until the minute ends, says when that is, and lets their neighbour on", async () => {
    const [student, neighbour] = await Promise.all([1, 2].map(() => server.member(courseId, { role: "STUDENT" })));
    expect(await accepted(23, () => post(student, VIEWER))).toBe(20);
    const refused = await post(student, VIEWER);
    expect(outcome(refused)).toEqual([429, "RATE_LIMITED"]);
    expect(refused.headers["retry-after"]).toBe("45");
    expect(refused.body.errors[0].message).toBe("Too many requests: the limit is 20 a minute. Try again in 45 s.");
    expect((await post(neighbour, VIEWER)).status).toBe(200);
    nextMinute();
    expect((await post(student, VIEWER)).status).toBe(200);
  });

  it("counts requests with no token by the address that the proxy reports, and spares those with one", async () => {
    const from = (address: string, path = "/lti/jwks") =>
      request(server.localUrl).get(path).set("X-Forwarded-For", address);
    let host = 0;
    expect(await accepted(22, () => from(`2001:db8::${++host}`))).toBe(20);
    const page = await from("192.0.2.9, 2001:db8::ff", "/lti/login");
    expect([page.status, page.type, page.headers["retry-after"]]).toEqual([429, "text/html", "45"]);
    expect(page.text).toContain("Too many requests");
    expect((await from("2001:db8::1", "/readyz")).status).toBe(200);
    expect((await from("2001:db8:1::1")).status).toBe(200);
    expect((await post(server.admin, VIEWER).set("X-Forwarded-For", "2001:db8::1")).status).toBe(200);
  });

  it("counts a dear query as many", async () => {
    const client = await server.member(courseId);
    const dear = `{ courses(first: 500) { nodes { questions(first: 500) { nodes { id __typename } } } } }`;
    // It costs some 750,000, and so counts as 76 of the 400.
    expect(await accepted(10, () => post(client, dear))).toBe(6);
  });

  it("holds across processes, at a write for each twentieth of the limit", async () => {
    const limits = { token: 0, student: 0, address: 1000 };
    const processes = [1, 2, 3].map(() => new RateLimiter(server.app, limits));
    const query = vi.spyOn(server.app.db, "query");
    onTestFinished(() => query.mockRestore());
    let passed = 0;
    for (let sent = 0; sent < 3000; sent++) {
      await processes[sent % 3].spend(ANONYMOUS, "192.0.2.1").then(
        () => passed++,
        () => undefined,
      );
    }
    expect(passed).toBeGreaterThanOrEqual(1000);
    expect(passed).toBeLessThanOrEqual(1000 + 2 * 50);
    expect(query.mock.calls.filter(([sql]) => sql.includes("rate_count")).length).toBeLessThanOrEqual(22);
  });

  it("by default lets 1,000 students launch from one address in a minute, and a token make 300 requests a second", async () => {
    const limiter = new RateLimiter(server.app, readConfig({}).rateLimits);
    const query = vi.spyOn(server.app.db, "query");
    onTestFinished(() => query.mockRestore());
    // The login, the launch twice where cookies are blocked, the page and the session.
    for (let sent = 0; sent < 1000 * 5; sent++) await limiter.spend(ANONYMOUS, "192.0.2.2");
    for (let sent = 0; sent < 300 * 60; sent++) await limiter.spend(server.ctx.caller, "192.0.2.2");
    expect(query.mock.calls.filter(([sql]) => sql.includes("rate_count")).length).toBeLessThan(10);
  });

  it("keeps no address, and forgets past minutes", async () => {
    await accepted(2, () => request(server.localUrl).get("/lti/jwks").set("X-Forwarded-For", "192.0.2.3"));
    const stored = () => server.app.db.query("SELECT * FROM rate_count");
    expect(JSON.stringify(await stored())).toMatch(/"used":2/);
    expect(JSON.stringify(await stored())).not.toContain("192.0.2");
    nextMinute();
    nextMinute();
    await keepHouse(server.app);
    expect(await stored()).toEqual([]);
  });
});

describe("the size of a request", () => {
  it("is refused where it repeats dear work, however small the reply", async () => {
    const predict = `difficultyPredictions(courseId: "${courseId}", drafts: []) { __typename }`;
    const signIn = `sessionCreate(input: { code: "x" }) { __typename }`;
    expect(outcome(await post(server.anonymous, `mutation { ${times(600, signIn)} }`))).toEqual([
      400,
      "QUERY_TOO_LARGE",
    ]);
    expect(outcome(await post(server.anonymous, `{ ${times(60, "__schema { types { name } }")} }`))).toEqual([
      400,
      "QUERY_TOO_LARGE",
    ]);
    const reasons = times(11, "predictionReasons { __typename }");
    expect(
      outcome(
        await post(server.admin, `{ course(id: "${courseId}") { questions(first: 500) { nodes { ${reasons} } } } }`),
      ),
    ).toEqual([400, "QUERY_TOO_LARGE"]);
    const { body } = await post(server.admin, `{ ${times(60, predict)} }`);
    expect(body.errors[0].message).toMatch(/^This query costs 1,200,120, and the limit is 1,000,000/);
  });

  it("knows the dear fields by names that the schema has", () => {
    const roots = { ...schema.getQueryType()!.getFields(), ...schema.getMutationType()!.getFields() };
    expect([...HEAVY_FIELDS].filter((name) => !(name in roots))).toEqual([]);
  });

  it("is limited by who sends it", async () => {
    const padded = (client: Client, bytes: number) => post(client, VIEWER, { pad: "x".repeat(bytes) });
    const student = await server.member(courseId, { role: "STUDENT" });
    expect(outcome(await padded(student, 1e6))).toEqual([200, undefined]);
    expect(outcome(await padded(student, 2.2e6))).toEqual([413, "BODY_TOO_LARGE"]);
    expect(outcome(await padded(server.admin, 2.2e6))).toEqual([200, undefined]);
    expect((await padded(server.admin, 21e6)).body.errors[0].message).toContain("over the limit of 20 MB");
    expect(outcome(await padded(server.anonymous, 70_000))).toEqual([401, "UNAUTHENTICATED"]);
  });

  it("is limited to 50 subscriptions on a connection", async () => {
    const request = { courseId: localId("Course", courseId), kind: "CALIBRATION" as const, delaySeconds: 3600 };
    const query = `subscription { jobProgress(id: "${globalId("Job", (await enqueue(server.app, request)).id)}") { status } }`;
    const client = createClient({
      url: `${server.localUrl.replace("http", "ws")}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: { authorization: `Bearer ${server.admin.token}` },
    });
    const firsts = await Promise.allSettled(Array.from({ length: 51 }, () => client.iterate({ query }).next()));
    await client.dispose();
    await server.app.db.query(`UPDATE job SET status = 'SUCCEEDED', "finishedAt" = now()`);
    expect(firsts.filter(({ status }) => status === "rejected")).toMatchObject([
      { reason: [{ extensions: { code: "TOO_MANY_SUBSCRIPTIONS" } }] },
    ]);
  });
});

describe("every reply", () => {
  it("has a request id, the proxy's if it is one, and the security headers", async () => {
    const get = (id: string) => request(server.localUrl).get("/nothing").set("X-Request-Id", id);
    const proxys = "0123456789abcdef0123456789abcdef";
    expect((await get(proxys)).headers).toMatchObject({
      "x-request-id": proxys,
      "strict-transport-security": "max-age=31536000",
      "content-security-policy": "default-src 'none'; frame-ancestors 'none'",
      "x-content-type-options": "nosniff",
    });
    expect((await get("Ann Lee")).headers["x-request-id"]).toMatch(/^[\da-f-]{36}$/);
  });
});

describe("the metrics", () => {
  const scrape = (token: string) => request(server.localUrl).get("/metrics").auth(token, { type: "bearer" });

  it("are off by default, and open to their own token alone", async () => {
    const { route } = createMetrics(server.app, readConfig({}).metricsToken);
    expect(route).toThrow("Metrics are off");
    expect(outcome(await scrape(server.admin.token!))).toEqual([401, "UNAUTHENTICATED"]);
  });

  it("count requests, errors and jobs", async () => {
    await enqueue(server.app, { courseId: localId("Course", courseId), kind: "ROSTER", delaySeconds: 3600 });
    await post(server.admin, "{ nothing }");
    await request(server.localUrl).get("/files/data/not-a-link/student-1.json");
    const { text } = await scrape(METRICS_TOKEN);
    expect(text.split("\n")).toEqual(
      expect.arrayContaining([
        'itemwise_http_request_duration_seconds_count{route="/files/data",status="404"} 1',
        'itemwise_request_errors_total{code="GRAPHQL_VALIDATION_FAILED"} 1',
        'itemwise_jobs{kind="ROSTER",status="QUEUED"} 1',
        "itemwise_database_up 1",
        expect.stringMatching(/^process_resident_memory_bytes \d+/),
      ]),
    );
  });

  it("and readiness tell of a database that has gone", async () => {
    const query = vi.spyOn(server.app.db, "query").mockRejectedValue(new Error("gone"));
    onTestFinished(() => query.mockRestore());
    expect((await scrape(METRICS_TOKEN)).text).toContain("itemwise_database_up 0");
    expect((await request(server.localUrl).get("/readyz")).status).toBe(503);
  });
});
