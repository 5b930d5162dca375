/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "graphql-ws";
import pg from "pg";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import WebSocket from "ws";
import { migrations } from "../../src/db/migrations/index.js";
import { openSchool, type School } from "../faults/support/school.js";
import { teacher } from "../lti/support/claims.js";
import { codeOf, login, postForm } from "../lti/support/launch.js";
import { itemwise, type Started, startItemwise } from "../support/cli.js";
import { Client, signIn } from "../support/client.js";
import { freshDatabase } from "../support/database.js";
import { type Postgres, startPostgres } from "../support/postgres.js";
import { EVENTUALLY, jobOf, logged, succeeded } from "../support/work.js";

const STUDENT_LIMIT = 100;

let postgres: Postgres;
let env: Record<string, string>;
let sql: pg.Client;
let servers: Started[];
let workers: Started[];
/** The admin, at each server's own address. */
let a: Client;
let b: Client;
/** It knows only the public address, where each request goes to the other server than the last. */
let school: School;

const urls: string[] = [];
let turn = 0;
const balancer = createServer((incoming, reply) => {
  const { url, method, headers } = incoming;
  const passed = request(urls[turn++ % urls.length] + url, { method, headers }, (answer) =>
    answer.pipe(reply.writeHead(answer.statusCode!, answer.headers)),
  );
  incoming.pipe(passed.on("error", () => reply.destroy()));
});

async function listening(server = createServer()) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, port: (server.address() as AddressInfo).port };
}

async function startServe() {
  const { server, port } = await listening();
  await once(server.close(), "close");
  const started = await startItemwise(
    ["serve", "--no-work"],
    { ...env, PORT: String(port) },
    /works once:\s+\S+\n|itemwise login/,
  );
  return { ...started, url: `http://127.0.0.1:${port}` };
}
const startWorker = () => startItemwise(["worker"], env, /working/);

beforeAll(async () => {
  postgres = await startPostgres();
  env = {
    ...(await freshDatabase(postgres.url)).env,
    ITEMWISE_URL: `http://127.0.0.1:${(await listening(balancer)).port}`,
    ITEMWISE_RATE_LIMIT_STUDENT: String(STUDENT_LIMIT),
  };
  sql = new pg.Client(env.DATABASE_URL);
  await sql.connect();

  // All four are held at the migration's first statement, so that they race however long each takes to start.
  await sql.query("BEGIN; CREATE TABLE migrations ()");
  const starting = Promise.all([
    Promise.all([startServe(), startServe()]),
    Promise.all([startWorker(), startWorker()]),
  ]);
  await vi.waitUntil(
    async () => (await sql.query("SELECT FROM pg_locks WHERE NOT granted")).rowCount === 4,
    EVENTUALLY,
  );
  await sql.query("ROLLBACK");
  const [started] = ([servers, workers] = await starting);

  urls.push(...started.map(({ url }) => url));
  const admin = await signIn(servers[0].output.stdout);
  [a, b] = urls.map((url) => new Client(url, admin.token));
  school = await openSchool(admin);
});

afterAll(async () => {
  await Promise.all([...(servers ?? []), ...(workers ?? [])].map((each) => each.stop("SIGKILL")));
  await Promise.all([sql.end(), school?.close()]);
  balancer.close();
  await postgres.remove();
});

it("migrates once when four start together", async () => {
  const { rows } = await sql.query("SELECT name FROM migrations ORDER BY id");
  expect(rows.map(({ name }) => name)).toEqual(migrations.map(({ name }) => name));
  for (const { output } of [...servers, ...workers]) expect(output.stderr).not.toMatch(/"level":(50|"error")/);
});

it("ends on one server a launch that began on the other, and accepts it only once", async () => {
  const { lms } = school.activities[0];
  const publicLogin = lms.tool.initiate_login_uri;
  onTestFinished(() => void (lms.tool.initiate_login_uri = publicLogin));
  lms.tool.initiate_login_uri = `${a.url}/lti/login`;
  const { claims, state, cookie } = await login(lms, { user: teacher, course: "activity" });
  const fields = { id_token: await lms.sign(claims), state };

  const landing = await postForm(`${b.url}/lti/launch`, fields, { cookie });
  const code = new URLSearchParams(landing.headers.get("location")!.split("#")[1]).get("sign-in");
  const session = await signIn(`${a.url}/#sign-in=${code}\n`);
  expect(await new Client(b.url, session.token).query("{ viewer { role } }")).toEqual({
    viewer: { role: "INSTRUCTOR" },
  });
  expect(await codeOf(await postForm(`${a.url}/lti/launch`, fields, { cookie }))).toBe("LAUNCH_REPLAYED");
});

it("takes an attempt request by request on alternate servers, and a worker sends its grade", async () => {
  const { submit, sent } = await school.answer(school.activities[1]);
  await submit();
  await sent();
});

it("shows on one server the progress of a job that the other queued and a worker runs", async () => {
  const id = await (await school.uploadSheet())();
  const sockets = createClient({
    url: `${b.url.replace("http", "ws")}/graphql`,
    webSocketImpl: WebSocket,
    connectionParams: { authorization: `Bearer ${a.token}` },
  });
  onTestFinished(async () => sockets.dispose());
  const seen = [];
  for await (const { data } of sockets.iterate<any>({
    query: `subscription { jobProgress(id: "${id}") { status progress } }`,
  })) {
    seen.push(data.jobProgress);
  }
  expect(seen).toContainEqual({ status: "RUNNING", progress: expect.toSatisfy((progress: number) => progress > 0) });
  expect(seen.at(-1)).toEqual({ status: "SUCCEEDED", progress: 1 });
});

it("refuses at once on one server a token that was revoked on the other", async () => {
  const { token, secret } = await a.mutate("tokenCreate", { name: "Brief", admin: true }, "token { id } secret");
  const holder = new Client(b.url, secret);
  await holder.query("{ viewer { kind } }");
  await a.mutate("tokenRevoke", { id: token.id });
  expect((await holder.send("{ viewer { kind } }")).errors).toMatchObject([
    { extensions: { code: "UNAUTHENTICATED" } },
  ]);
});

it("counts a caller's requests on both servers against one limit", async () => {
  const { secret } = await a.mutate(
    "tokenCreate",
    { name: "Eager", courseId: school.classic.courseId, role: "STUDENT" },
    "secret",
  );
  // The count starts afresh with each minute.
  await vi.waitUntil(() => new Date().getSeconds() < 35, EVENTUALLY);
  const codes = [];
  for (let sent = 0; sent < 1.5 * STUDENT_LIMIT; sent++) {
    codes.push((await new Client(urls[sent % 2], secret).send("{ viewer { kind } }")).errors?.[0].extensions.code);
  }
  expect(codes.slice(-2)).toEqual(["RATE_LIMITED", "RATE_LIMITED"]);
  expect(codes.findIndex(Boolean)).toBeGreaterThan(0.9 * STUDENT_LIMIT);
  expect(codes.filter((code) => !code).length).toBeLessThanOrEqual(1.1 * STUDENT_LIMIT);
});

/** Keeps Canvas from answering the next mark, and resolves once a worker is waiting for it. */
async function holdMark() {
  let release: (() => void) | undefined;
  school.canvas.fault = ({ method }, response) => {
    if (method !== "PUT" || release) return;
    const json = response.json.bind(response);
    response.json = (body) => ((release = () => json(body)), response);
  };
  const written = await school.markEssay();
  await expect.poll(() => release, EVENTUALLY).toBeDefined();
  return { release: release!, written };
}

it("lets no second worker write a course's marks while the first is at it", async () => {
  const { release } = await holdMark();
  const before = school.canvas.requests.length;
  const written = await school.markEssay();
  // An idle worker looks for a job every two seconds.
  await sleep(5000);
  expect(school.canvas.requests.slice(before)).toEqual([]);
  release();
  await written();
});

it("stops cleanly: a request and a job that are under way are finished first", async () => {
  const { release, written } = await holdMark();
  const body = JSON.stringify({ query: `mutation { courseCreate(input: { name: "Late" }) { course { name } } }` });
  const headers = { "content-type": "application/json", authorization: `Bearer ${b.token}`, expect: "100-continue" };
  const slow = request(`${b.url}/graphql`, { method: "POST", headers });
  await once(slow, "continue");
  const answered = once(slow, "response");
  urls.pop();

  const exits = [servers[1], ...workers].map((each) => each.stop());
  await expect
    .poll(() => fetch(`${b.url}/healthz`).then(Boolean, () => false), { ...EVENTUALLY, interval: 50 })
    .toBe(false);
  slow.end(body);
  const [reply] = await answered;
  expect((await reply.toArray()).join("")).toContain("Late");
  release();
  expect(await Promise.all(exits)).toEqual([0, 0, 0]);
  await written();
  expect(workers.flatMap((worker) => logged(worker, "Starting an interrupted job again"))).toEqual([]);
});

it("has another worker take over from one that was killed", async () => {
  await Promise.all(workers.map((worker) => worker.stop()));
  workers = [await startWorker()];
  const { written } = await holdMark();
  const [{ id }] = (await a.query("{ jobs(kind: CANVAS_SYNC, statuses: [RUNNING]) { nodes { id } } }")).jobs.nodes;
  await workers[0].stop("SIGKILL");
  expect((await jobOf(a, id)).status).toBe("RUNNING");
  workers = [await startWorker()];
  await succeeded(a, id);
  await written();
});

it("refuses a database that a newer version has migrated", async () => {
  await sql.query("INSERT INTO migrations (timestamp, name) VALUES (4102444800000, 'Future4102444800000')");
  onTestFinished(async () => void (await sql.query("DELETE FROM migrations WHERE name LIKE 'Future%'")));
  for (const command of ["serve", "worker"]) {
    expect(await itemwise([command], { ...env, PORT: "0" })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("A newer Itemwise"),
    });
  }
});
