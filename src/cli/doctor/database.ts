import { accessSync, constants, existsSync, statfsSync } from "node:fs";
import { dirname } from "node:path";
import type { Database } from "../../db/database.js";
import { UserError } from "../../domain/errors.js";
import { counted } from "../../domain/phrases.js";
import type { Config } from "../../server/config.js";
import { readSecret, wrongSecret } from "../../server/secret.js";
import { Keys } from "../../services/keys.js";
import { causeOf, fail, ok, type Verdict, warn } from "./finding.js";
import type { KnownPlatform } from "./platforms.js";

interface Inspection {
  database: Verdict;
  platforms: KnownPlatform[] | null;
}

const OLDEST_POSTGRES = 15;
/** An upload of 256 MB, with the database's own log of it. */
const NEEDED_BYTES = 1e9;
const REMEDIES: Record<string, string> = {
  DATABASE_UNREACHABLE: "Start PostgreSQL, and check the host, port, user, password and database in DATABASE_URL.",
  DATA_DIR_IN_USE: "If that is the server, run this with its HOST and PORT.",
};

export async function inspectDatabase(config: Config): Promise<Inspection> {
  const [{ Database }, { embeddedFolder }] = await Promise.all([
    import("../../db/database.js"),
    import("../../db/embedded.js"),
  ]);
  if (!config.databaseUrl && !existsSync(embeddedFolder(config.dataDir))) {
    return { database: checkNewFolder(config.dataDir), platforms: [] };
  }
  let db: Database | undefined;
  try {
    return await inspect((db = await Database.open(config)), config);
  } catch (error) {
    const remedy =
      (error instanceof UserError && REMEDIES[error.code]) ||
      "Check that this user may read and write the database. If it is damaged, restore a backup into an empty one.";
    return { database: fail((error as Error).message, remedy), platforms: null };
  } finally {
    await db?.close();
  }
}

async function inspect(db: Database, config: Config): Promise<Inspection> {
  const stop = (message: string, remedy: string): Inspection => ({ database: fail(message, remedy), platforms: null });
  const [{ version, installed, writable }] = await db.query<{ version: number; installed: boolean; writable: boolean }>(
    `SELECT current_setting('server_version_num')::int / 10000 AS version, to_regclass('installation') IS NOT NULL AS installed,
       has_schema_privilege(current_schema(), 'CREATE') AND has_database_privilege(current_database(), 'CREATE')
         AND NOT pg_is_in_recovery() AS writable`,
  );
  const name = db.embedded ? `The embedded database in ${config.dataDir}` : `PostgreSQL ${version}`;
  if (version < OLDEST_POSTGRES) return stop(`${name} is too old.`, `Upgrade it to ${OLDEST_POSTGRES} or later.`);
  if (!writable) {
    return stop(
      "This user cannot create tables in the database.",
      "Name the primary server, and a user who owns the database.",
    );
  }
  if (!installed) return { database: ok(`${name} is empty. The first start fills it.`), platforms: [] };

  const { migrations } = await import("../../db/migrations/index.js");
  const applied = await db.query<{ name: string }>("SELECT name FROM migrations");
  if (applied.some((each) => !migrations.some((known) => known.name === each.name))) {
    return stop("A newer Itemwise has upgraded this database.", "Upgrade this one too.");
  }
  const [installation] = await db.query<{ secretCheck: string }>(`SELECT "secretCheck" FROM installation`);
  if (installation && installation.secretCheck !== new Keys(readSecret(config) ?? "").check()) {
    return stop("The secret is wrong or missing.", wrongSecret(config).message);
  }
  const pending = migrations.length - applied.length;
  return {
    database:
      pending > 0
        ? warn(`${name} awaits ${counted(pending, "migration")}.`, "Run `itemwise backup`, then start the server.")
        : ok(`${name} is up to date, and the secret is right.`),
    platforms: await db.query<KnownPlatform>("SELECT * FROM platform ORDER BY id"),
  };
}

function nearestFolder(path: string): string {
  return existsSync(path) ? path : nearestFolder(dirname(path));
}

function checkNewFolder(dataDir: string): Verdict {
  try {
    accessSync(`${nearestFolder(dataDir)}/.`, constants.W_OK);
    return ok(`There is none yet. The first start makes one in ${dataDir}.`);
  } catch (error) {
    return fail(
      `${dataDir} cannot be written (${causeOf(error)}).`,
      "Set ITEMWISE_DATA_DIR to a folder of this user's.",
    );
  }
}

export function checkDiskSpace({ databaseUrl, dataDir }: Config): Verdict[] {
  if (databaseUrl) return [];
  const { bavail, bsize } = statfsSync(nearestFolder(dataDir));
  const message = `The disk of ${dataDir} has ${Math.floor((bavail * bsize) / 1e6)} MB free.`;
  return bavail * bsize < NEEDED_BYTES ? [warn(message, "Free some space, or move the folder.")] : [];
}
