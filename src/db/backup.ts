import { createReadStream, createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { FileError, UserError } from "../domain/errors.js";
import type { Database } from "./database.js";
import { migrations } from "./migrations/index.js";

/**
 * A backup is gzipped text: this header as JSON, then lines of a table's name, a tab and a JSON array of its rows. Every
 * table comes after those that it refers to.
 */
interface Header {
  format: typeof FORMAT;
  migrations: string[];
}

const FORMAT = "itemwise-backup";
const ROWS_A_LINE = 2000;

export async function writeBackup(db: Database, file: string): Promise<void> {
  const draft = `${file}.part`;
  try {
    await db.transaction(
      () => pipeline(backupLines(db), createGzip(), createWriteStream(draft, { mode: 0o600, flush: true })),
      "REPEATABLE READ",
    );
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

async function* backupLines(db: Database): AsyncGenerator<string> {
  const applied = await db.query<{ name: string }>("SELECT name FROM migrations ORDER BY id");
  yield `${JSON.stringify({ format: FORMAT, migrations: applied.map(({ name }) => name) } satisfies Header)}\n`;
  for (const { name, bulky } of await tablesInOrder(db)) {
    await db.query(`DECLARE backup CURSOR FOR SELECT row_to_json(it)::text AS json FROM "${name}" it`);
    for (;;) {
      const rows = await db.query<{ json: string }>(`FETCH ${bulky ? 1 : ROWS_A_LINE} FROM backup`);
      if (rows.length === 0) break;
      yield `${name}\t[${rows.map(({ json }) => json).join()}]\n`;
    }
    await db.query("CLOSE backup");
  }
}

/** Fills an empty database, all or nothing. The next start migrates it, if the backup is of an earlier version. */
export async function restoreBackup(db: Database, file: string): Promise<void> {
  await db.transaction(async () => {
    if ((await tablesInOrder(db)).length > 0) {
      const message = "This database is in use, and a restore never overwrites one. Name an empty folder or database.";
      throw new UserError("DATABASE_NOT_EMPTY", message);
    }
    let tables: Set<string> | undefined;
    for await (const line of linesOf(file)) {
      if (!tables) {
        await createTables(db, line, file);
        tables = new Set((await tablesInOrder(db)).map(({ name }) => name));
        continue;
      }
      const table = line.slice(0, line.indexOf("\t"));
      if (!tables.has(table)) throw notABackup(file);
      await db.query(`INSERT INTO "${table}" SELECT * FROM json_populate_recordset(NULL::"${table}", $1)`, [
        line.slice(table.length + 1),
      ]);
    }
    if (!tables) throw notABackup(file);
    await resume(db);
  });
}

async function* linesOf(file: string): AsyncGenerator<string> {
  const input = createGunzip();
  // A fault in either stream destroys `input`, and so reaches the reader of its lines.
  pipeline(createReadStream(file), input).catch(() => undefined);
  try {
    yield* createInterface({ input });
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code?.startsWith("Z_") ? notABackup(file) : error;
  }
}

async function createTables(db: Database, headerLine: string, file: string): Promise<void> {
  if (!headerLine.startsWith(`{"format":"${FORMAT}"`)) throw notABackup(file);
  const wanted = (JSON.parse(headerLine) as Header).migrations;
  if (wanted.some((name) => !migrations.some((migration) => migration.name === name))) {
    throw new FileError(file, null, "a newer Itemwise made this backup. Upgrade this one first.");
  }
  const executor = db.migrationExecutor();
  const known = await executor.getPendingMigrations();
  for (const name of wanted) await executor.executeMigration(known.find((migration) => migration.name === name)!);
}

/** New ids must follow the restored ones, and the queue, which is not backed up, holds none of the unfinished jobs. */
async function resume(db: Database): Promise<void> {
  const counted = await db.query<{ name: string }>(
    `SELECT table_name AS name FROM information_schema.columns WHERE table_schema = current_schema() AND is_identity = 'YES'`,
  );
  for (const { name } of counted) {
    await db.query(`SELECT setval(pg_get_serial_sequence('"${name}"', 'id'), max(id)) FROM "${name}"`);
  }
  await db.query(`UPDATE job SET status = 'FAILED', error = $1, "finishedAt" = now() WHERE "finishedAt" IS NULL`, [
    { code: "INTERRUPTED", message: "This job had not finished when the backup was made. Start it again." },
  ]);
}

interface Table {
  name: string;
  refersTo: string[];
  /** Whether one row can hold a whole file. */
  bulky: boolean;
}

async function tablesInOrder(db: Database): Promise<Table[]> {
  const tables = await db.query<Table>(
    `SELECT relname::text AS name,
       ARRAY(SELECT other.relname::text FROM pg_constraint JOIN pg_class other ON other.oid = confrelid
             WHERE conrelid = own.oid) AS "refersTo",
       EXISTS (SELECT FROM pg_attribute WHERE attrelid = own.oid AND atttypid = 'bytea'::regtype) AS bulky
     FROM pg_class own
     WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND relname <> 'migrations' ORDER BY 1`,
  );
  const seen = new Set<string>();
  const withParents = (table: Table): Table[] => {
    if (seen.has(table.name)) return [];
    seen.add(table.name);
    return [...tables.filter(({ name }) => table.refersTo.includes(name)).flatMap(withParents), table];
  };
  return tables.flatMap(withParents);
}

function notABackup(file: string): FileError {
  return new FileError(file, null, "this is not a whole Itemwise backup. `itemwise backup` makes one.");
}
