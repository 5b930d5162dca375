import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { restoreBackup } from "../../src/db/backup.js";
import { Database } from "../../src/db/database.js";
import { readConfig } from "../../src/server/config.js";
import { startServer } from "../../src/server/start.js";
import { Client } from "../support/client.js";
import { freshDatabase } from "../support/database.js";
import { succeeded } from "../support/work.js";
import { currentFacts, factsOf, FILES, FIXTURES, unpackFolder, VERSIONS } from "./fixture.js";

/** Every row of the fixture must still be there, in every column that it had. A migration that moves data says so here. */
async function expectEveryRow(db: Database, backup: string) {
  const [, ...lines] = gunzipSync(readFileSync(backup)).toString().trimEnd().split("\n");
  expect(lines.length).toBeGreaterThan(30);
  for (const [table, rows] of lines.map((line) => line.split("\t"))) {
    const columns = Object.keys(JSON.parse(rows)[0]).map((name) => `"${name}"::text`);
    const missing = await db.query(
      `SELECT ${columns} FROM json_populate_recordset(NULL::"${table}", $1) EXCEPT ALL SELECT ${columns} FROM "${table}"`,
      [rows],
    );
    expect(missing, table).toEqual([]);
  }
}

it("has a fixture written by this version", () => expect(VERSIONS).toContain(manifest.version));

describe.each(VERSIONS)("a database written by version %s", (version) => {
  const facts = factsOf(version);
  const backup = join(FIXTURES, version, FILES.backup);

  async function expectWhole(env: Record<string, string>, fill?: (db: Database) => Promise<void>) {
    const config = readConfig({
      ...env,
      ITEMWISE_SECRET: facts.secret,
      PORT: "0",
      ITEMWISE_ENCODER: "none",
      ITEMWISE_LOG_LEVEL: "error",
    });
    const db = await Database.open(config);
    try {
      await fill?.(db);
      await db.migrate();
      await expectEveryRow(db, backup);
      expect((await db.source.driver.createSchemaBuilder().log()).upQueries).toEqual([]);
    } finally {
      await db.close();
    }

    const server = await startServer(config);
    try {
      const admin = new Client(server.localUrl, facts.token);
      expect(await currentFacts(admin, facts)).toEqual(facts);
      const { courses } = await admin.query(`{ courses(search: "Fixture") { nodes { id } } }`);
      await succeeded(
        admin,
        (await admin.mutate("calibrationStart", { courseId: courses.nodes[0].id }, "job { id }")).job.id,
      );
    } finally {
      await server.stop();
    }
  }

  it("opens whole from its data folder", async () => {
    const dataDir = unpackFolder(version);
    onTestFinished(() => rmSync(dataDir, { recursive: true }));
    await expectWhole({ ITEMWISE_DATA_DIR: dataDir });
  });

  it("opens whole from its backup", async () => {
    const { env, drop } = await freshDatabase();
    onTestFinished(drop);
    await expectWhole(env, (db) => restoreBackup(db, backup));
  });
});
