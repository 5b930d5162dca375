import { once } from "node:events";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { Database } from "../../src/db/database.js";
import { readConfig } from "../../src/server/config.js";
import { student, teacher } from "../lti/support/claims.js";
import {
  addActivity,
  enter,
  launch,
  participantsOf,
  registeredLms,
  registrationLink,
  sendLaunch,
} from "../lti/support/launch.js";
import type { TestLms } from "../lti/support/lms.js";
import { itemwise, startItemwise } from "../support/cli.js";
import { freshDatabase, temporaryFolder } from "../support/database.js";
import { Client, type TestServer } from "../support/server.js";

const SOON = { timeout: 60_000, interval: 200 };
const ESSAY = { type: "ESSAY", text: "Why do experiments randomise?", referenceAnswers: ["To balance."], maxScore: 4 };

const folder = temporaryFolder();
const hub = createServer((_request, response) => response.writeHead(404).end());
let database: Awaited<ReturnType<typeof freshDatabase>>;
let env: Record<string, string>;
let lms: TestLms;
let log: string;
let faultId: string;
let doctored: Awaited<ReturnType<typeof doctor>>[];
const secrets: string[] = [];

async function doctor(settings: Record<string, string> = {}) {
  const { status, stdout } = await itemwise(["doctor", "--json"], { ...env, ...settings });
  const findings: { check: string; status: string; message: string; remedy: string }[] = JSON.parse(stdout).findings;
  const of = (check: string) =>
    findings
      .filter((each) => each.check === check)
      .map((each) => `${each.status} ${each.message} ${each.remedy}`)
      .join("\n");
  return { status, of };
}

/** Faults whose messages, details and parameters hold what was being stored. */
async function plantFaults() {
  const db = await Database.open(readConfig(env));
  await db.migrate();
  await db.query(`ALTER TABLE student ADD CHECK (CASE WHEN name LIKE '%poison%' THEN name::int > 0 END)`);
  await db.query(`ALTER TABLE student_alias ADD CHECK (CASE WHEN value LIKE '%poison%' THEN value::int > 0 END)`);
  await db.query(`ALTER TABLE answer_sheet ADD CHECK (answers::text NOT LIKE '%poison%')`);
  await db.close();
}

/** Uses the product, well and badly. Every name, answer and made-up token holds "zebra". */
async function drive(url: string, admin: Client, output: { stderr: string }) {
  const server = { admin } as TestServer;
  lms = await registeredLms(server, "MOODLE");
  const activity = await addActivity(lms, "markers", {}, [ESSAY]);
  const { instructor, courseId } = activity;
  const user = student(1, { name: "Zebra Ann", email: "zebra@example.invalid", sisId: "zebra-1" });
  const ann = await enter(activity, user);
  await ann.start();
  const attemptId = (await ann.latest()).id;
  const fault = await ann.client.post("/graphql").send({
    query: `mutation zebra { zebra: answersSave(input: { attemptId: "${attemptId}", answers: { position: 0, text: "zebra poison" } }) { secondsLeft } }`,
  });
  expect(fault.body.errors[0].extensions.code).toBe("INTERNAL_SERVER_ERROR");
  faultId = fault.headers["x-request-id"];
  await ann.save(["zebra stripes"]);
  await ann.submit();

  const [{ student: enrolled, submissions }] = await participantsOf(activity);
  await instructor.mutate("responseMark", {
    id: submissions[0].attempt.responses.nodes[0].id,
    score: 3,
    feedback: "zebra",
  });
  await vi.waitUntil(() => lms.services.grade(activity.link, user).score === 3, SOON);
  const { studentData } = await instructor.query(`{ studentData(studentId: "${enrolled.id}") { url } }`);
  expect(await (await fetch(studentData.url)).text()).toContain("zebra stripes");

  expect((await sendLaunch(lms, { user: student(2, { name: "Zebra poison" }), course: "markers" })).status).toBe(500);
  await sendLaunch(lms, { user, course: "markers" }, async () => "zebra.zebra.zebra");
  const link = await registrationLink(server);
  lms.refusal = { status: 422, body: { errors: ["zebra is no token"] } };
  await fetch(lms.registrationUrl(link));
  lms.refusal = null;

  for (const row of ["Zebra,q1,zebra", "Zebra poison,q1,1"]) {
    const uploadIds = [await instructor.upload(courseId, "zebra.csv", `studentId,questionId,score\n${row}\n`)];
    await instructor.mutate("importCreate", { courseId, uploadIds, commit: true });
  }
  await vi.waitUntil(() => output.stderr.includes("A job failed"), SOON);
  await instructor.post("/graphql").type("json").send('{"zebra');
  await instructor.send('{ zebra(text: "zebra") }');
  await instructor.send("query ($n: Int!) { courses(first: $n) { totalCount } }", { n: "zebra" });
  await new Client(url, "iw_zebra").send("{ viewer { kind } }");
  for (const path of [
    "zebra?zebra",
    "files/data/zebra/zebra",
    "lti/register/zebra",
    "canvas/callback?state=zebra&code=zebra",
  ]) {
    await fetch(`${url}/${path}`, { headers: { "x-request-id": "zebra", "user-agent": "zebra" } });
  }
  await instructor.mutate("studentErase", { id: enrolled.id });
  const { landing } = await launch(lms, { user: teacher, course: "markers" });
  secrets.push(admin.token!, instructor.token!, ann.client.token!, landing.get("sign-in")!, link.split("/").at(-1)!);
  secrets.push(studentData.url.split("/").at(-2), ...lms.accessTokens.keys());
}

beforeAll(async () => {
  await once(hub.listen(0, "127.0.0.1"), "listening");
  database = await freshDatabase();
  env = {
    ...database.env,
    PORT: "0",
    ITEMWISE_LOG_LEVEL: "debug",
    ITEMWISE_DEVICE: "cpu",
    ITEMWISE_ENCODER: "tests/missing",
    ITEMWISE_CACHE_DIR: join(folder, "cache"),
    HF_ENDPOINT: `http://127.0.0.1:${(hub.address() as AddressInfo).port}`,
    HF_HUB_OFFLINE: "",
    no_proxy: "*",
  };
  await plantFaults();
  const recording = {
    NODE_OPTIONS: `--import ${new URL("../support/record-connections.mjs", import.meta.url).href}`,
    RECORD_CONNECTIONS: join(folder, "connections"),
  };
  const { output, stop } = await startItemwise(["serve"], { ...env, ...recording }, /sign-in=\S+\n/);
  try {
    const [, url, code] = /(http\S+)\/#sign-in=(\S+)/.exec(output.stdout)!;
    const { sessionCreate } = await new Client(url, null).query(
      `mutation { sessionCreate(input: { code: "${code}" }) { secret } }`,
    );
    secrets.push(code);
    await drive(url, new Client(url, sessionCreate.secret), output);
    env.PORT = new URL(url).port;
    doctored = [await doctor({ ITEMWISE_URL: url })];
  } finally {
    await stop();
  }
  log = output.stderr;
}, 300_000);

afterAll(async () => {
  hub.close();
  await lms?.stop();
  await database.drop();
  rmSync(folder, { recursive: true });
});

describe("the log, at its most talkative", () => {
  const lines = () => log.split("\n").flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));

  it("holds no name, answer or token", () => {
    expect(log).not.toMatch(/zebra|Test Teacher|iw_|eyJ|registration-token|not-for-logs/i);
    expect(secrets.length).toBeGreaterThan(7);
    for (const secret of secrets) expect(log).not.toContain(secret);
  });

  it("still says what failed and where, under the request's id", () => {
    expect(lines().filter(({ requestId }) => requestId === faultId)).toMatchObject([
      {
        level: "error",
        err: {
          type: "QueryFailedError",
          code: "23514",
          table: "answer_sheet",
          stack: expect.arrayContaining([expect.stringContaining("saveAnswers")]),
        },
      },
      { msg: "Request", route: "/graphql", caller: "STUDENT", fields: ["answersSave"], code: "INTERNAL_SERVER_ERROR" },
    ]);
    const faults = lines().filter(({ err }) => err?.code === "22P02");
    expect([...new Set(faults.map(({ msg }) => msg))].sort()).toEqual(["A job failed", "An LTI request failed"]);
  });
});

describe("outbound requests", () => {
  it("go to the registered LMS and the model hub, and nowhere else", () => {
    const own = env.DATABASE_URL ? `:${new URL(env.DATABASE_URL).port || 5432}` : "none";
    const made = new Set(readFileSync(join(folder, "connections"), "utf8").trim().split("\n"));
    expect([...made].filter((place) => !place.endsWith(own)).sort()).toEqual(
      [lms.url, env.HF_ENDPOINT].map((url) => new URL(url).host).sort(),
    );
  });

  it("can be made only by the code for those two, and by the commands that call this server", () => {
    const src = new URL("../../src/", import.meta.url);
    const connects =
      /(?<![.\w]|async )fetch\((?!\))|createRemoteJWKSet\(|new WebSocket\(|["'](undici|got|axios|ltijs[^"']*|node:(https|http2|tls|dgram))["']/;
    const files = readdirSync(src, { recursive: true, encoding: "utf8" }).filter(
      (file) => file.endsWith(".ts") && connects.test(readFileSync(new URL(file, src), "utf8")),
    );
    expect(files).toContain("lms/http.ts");
    const allowed = /^(lms\/|ml\/runtime\/hub\.ts|cli\/doctor\/|cli\/support\/api\.ts)/;
    expect(files.filter((file) => !allowed.test(file))).toEqual([]);
  });
});

describe("itemwise doctor", () => {
  it("passes a running trial, and says what it lacks", () => {
    const [{ status, of }] = doctored;
    expect(status).toBe(0);
    expect(of("server")).toMatch(/^OK Itemwise is running/);
    expect(of("address")).toMatch(/^OK .* leads to this server/);
    expect(of("https")).toMatch(/^WARN .* set ITEMWISE_URL/);
    expect(of("database")).toMatch(/^OK/);
    expect(of("models")).toMatch(/^WARN .*answered 404.*itemwise models/);
    expect(of("device")).toMatch(/^OK Models run on cpu/);
    expect(of("platforms")).toMatch(/^OK .* publishes 1 key/);
  });

  it("reads the database itself once the server has stopped, and finds what is broken", async () => {
    await lms.stop();
    const { status, of } = await doctor({
      ITEMWISE_URL: env.HF_ENDPOINT.replace("http", "https"),
      ITEMWISE_ENCODER: folder,
    });
    expect(status).toBe(1);
    expect(of("server")).toMatch(/^WARN .* does not answer/);
    expect(of("database")).toMatch(/^OK .* is up to date/);
    expect(of("https")).toMatch(/^FAIL .* does not speak HTTPS/);
    expect(of("models")).toMatch(/^FAIL .* has no config.json.* Set ITEMWISE_ENCODER/);
    expect(of("platforms")).toMatch(/^FAIL .*ECONNREFUSED.* every launch fails/);
  }, 120_000);

  it("names a wrong secret and a wrong setting", async () => {
    expect((await doctor({ ITEMWISE_SECRET: "x".repeat(32) })).of("database")).toMatch(/^FAIL .* Set ITEMWISE_SECRET/);
    expect((await doctor({ PORT: "high" })).of("settings")).toMatch(/^FAIL .* Set PORT to a port number/);
  }, 120_000);
});
