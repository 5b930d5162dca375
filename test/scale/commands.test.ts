import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { currentFacts, factsOf, unpackFolder, VERSIONS } from "../db/fixture.js";
import { itemwise, startItemwise } from "../support/cli.js";
import { Client } from "../support/client.js";
import { freshDatabase, temporaryFolder } from "../support/database.js";
import { type Postgres, startPostgres } from "../support/postgres.js";
import { scoreSheet, succeeded, uploadedCourse } from "../support/work.js";

const version = VERSIONS[0];
const facts = factsOf(version);
const [folder, dataDir] = [temporaryFolder(), unpackFolder(version)];
let postgres: Postgres;

beforeAll(async () => void (postgres = await startPostgres()));
afterAll(async () => {
  await postgres.remove();
  for (const each of [folder, dataDir]) rmSync(each, { recursive: true });
});

async function serve(env: Record<string, string>, ...options: string[]) {
  const server = await startItemwise(
    ["serve", ...options],
    { ...env, PORT: "0", ITEMWISE_SECRET: facts.secret },
    /at \S+\n/,
  );
  onTestFinished(async () => void (await server.stop()));
  return new Client(/at (\S+)/.exec(server.output.stdout)![1], facts.token);
}

const refusal = (words: string) => ({ status: 1, stderr: expect.stringContaining(words) });

it("moves an embedded installation to a server, and a running server's back with its queued job", async () => {
  const [first, second] = [join(folder, "first"), join(folder, "second")];
  expect(await itemwise(["backup", first], { ITEMWISE_DATA_DIR: dataDir })).toMatchObject({ status: 0 });
  expect(statSync(first).mode & 0o777).toBe(0o600);
  const { env } = await freshDatabase(postgres.url);
  expect(await itemwise(["restore", first], env)).toMatchObject({ status: 0 });
  expect(await itemwise(["restore", first], env)).toMatchObject(refusal("never overwrites"));
  expect(await itemwise(["worker"], env)).toMatchObject(refusal("another secret"));
  const onServer = await serve(env, "--no-work");
  expect(await currentFacts(onServer, facts)).toEqual(facts);

  const { courseId, start } = await uploadedCourse(onServer, { "scores.csv": scoreSheet(20, 5).csv });
  const jobId = await start();
  const deleted = (await onServer.mutate("courseCreate", { name: "Gone" }, "course { id }")).course.id;
  await onServer.mutate("courseDelete", { id: deleted });
  expect(await itemwise(["backup", second], env)).toMatchObject({ status: 0 });

  const embedded = { ITEMWISE_DATA_DIR: join(folder, "embedded") };
  expect(await itemwise(["restore", second], embedded)).toMatchObject({ status: 0 });
  const back = await serve(embedded);
  await succeeded(back, jobId);
  expect(
    (await back.query(`{ course(id: "${courseId}") { students { totalCount } } }`)).course.students.totalCount,
  ).toBe(20);
  expect((await back.mutate("courseCreate", { name: "New" }, "course { id }")).course.id).not.toBe(deleted);
});

it("says what is wrong, and leaves nothing behind", async () => {
  const nowhere = { ITEMWISE_DATA_DIR: join(folder, "nowhere") };
  const [absent, text] = [join(folder, "absent"), join(folder, "text")];
  writeFileSync(text, "Not a backup");
  expect(await itemwise(["worker"], nowhere)).toMatchObject(refusal("needs DATABASE_URL"));
  expect(await itemwise(["backup", absent], nowhere)).toMatchObject(refusal("no database to back up"));
  expect(await itemwise(["backup", text], nowhere)).toMatchObject(refusal("exists already"));
  expect(await itemwise(["restore", absent], nowhere)).toMatchObject(refusal("no such file"));
  expect(await itemwise(["restore", text], (await freshDatabase(postgres.url)).env)).toMatchObject(
    refusal("not a whole"),
  );
  expect([absent, nowhere.ITEMWISE_DATA_DIR].filter(existsSync)).toEqual([]);
});
