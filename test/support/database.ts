import { randomBytes } from "node:crypto";
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import manifest from "../../package.json" with { type: "json" };
import { EmbeddedPostgres } from "../../src/db/embedded.js";

export function temporaryFolder() {
  return mkdtempSync(join(tmpdir(), "itemwise-test-"));
}

/** A data folder with an empty embedded database: a copy of one made earlier, since making one takes seconds. */
export async function emptyDataDir() {
  const template = join(tmpdir(), `itemwise-template-${manifest.dependencies["@electric-sql/pglite"]}`);
  if (!existsSync(join(template, "database"))) {
    const draft = temporaryFolder();
    await (await EmbeddedPostgres.start(draft)).close();
    try {
      renameSync(draft, template);
    } catch {
      // Another test file got there first.
      rmSync(draft, { recursive: true });
    }
  }
  const dataDir = temporaryFolder();
  cpSync(template, dataDir, { recursive: true });
  return dataDir;
}

/** The settings of a fresh database: on the server in TEST_DATABASE_URL if that is set, or else embedded. */
export async function freshDatabase(
  server = process.env.TEST_DATABASE_URL,
): Promise<{ env: Record<string, string>; drop(): Promise<void> }> {
  if (!server) {
    const dataDir = await emptyDataDir();
    return { env: { ITEMWISE_DATA_DIR: dataDir }, drop: async () => rmSync(dataDir, { recursive: true }) };
  }
  const run = async (sql: string) => {
    const client = new pg.Client(server);
    await client.connect();
    await client.query(sql).finally(() => client.end());
  };
  const name = `itemwise_test_${randomBytes(6).toString("hex")}`;
  await run(`CREATE DATABASE ${name}`);
  return {
    env: {
      DATABASE_URL: Object.assign(new URL(server), { pathname: `/${name}` }).href,
      ITEMWISE_SECRET: randomBytes(32).toString("hex"),
    },
    drop: () => run(`DROP DATABASE ${name} WITH (FORCE)`),
  };
}
