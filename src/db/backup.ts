import { createReadStream, createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import { FileError, UserError } from "../domain/errors.js";
import type { Database } from "./database.js";

/**
 * A backup is gzipped text: this header as JSON, then lines of a table's name, a tab and a JSON array of its rows. Every
 * table comes after those that it refers to.
 */
const headerSchema = z.object({
  format: z.literal("itemwise-backup"),
  migrations: z.array(z.string()).min(1),
  /** The last id given out by each sequence. An LMS may still hold the id of a deleted row, so none is used twice. */
  sequences: z.record(z.string(), z.string()),
});

/** zlib's errors, and PostgreSQL's for bad data, broken constraints, and missing or doubled tables. */
const BAD_CONTENT = /^(Z_|22|23|42P0[17]|4270[13]|42710)/;
const ROWS_A_LINE = 2000;
const BYTES_A_LINE = 4 << 20;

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
  const sequences = await db.query<{ name: string; last: string }>(
    `SELECT sequencename AS name, last_value AS last FROM pg_sequences
     WHERE schemaname = current_schema() AND last_value IS NOT NULL AND sequencename <> 'migrations_id_seq'`,
  );
  const header: z.infer<typeof headerSchema> = {
    format: "itemwise-backup",
    migrations: applied.map(({ name }) => name),
    sequences: Object.fromEntries(sequences.map(({ name, last }) => [name, last])),
  };
  yield `${JSON.stringify(header)}\n`;
  for (const { name } of await tablesInOrder(db)) {
    const [{ widest }] = await db.query<{ widest: number | null }>(
      `SELECT max(pg_column_size(it.*)) AS widest FROM "${name}" it`,
    );
    const count = Math.min(ROWS_A_LINE, Math.ceil(BYTES_A_LINE / (widest ?? 1)));
    await db.query(`DECLARE backup CURSOR FOR SELECT row_to_json(it.*)::text AS json FROM "${name}" it`);
    for (;;) {
      const rows = await db.query<{ json: string }>(`FETCH ${count} FROM backup`);
      if (rows.length === 0) break;
      // JSON allows these two in a string, but later versions of Node end a line at them.
      const json = rows.map(({ json }) => json.replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029"));
      yield `${name}\t[${json.join()}]\n`;
    }
    await db.query("CLOSE backup");
  }
}

/**
 * Fills an empty database, all or nothing. The next start migrates it, if the backup is of an earlier version, and
 * queues its unfinished jobs.
 */
export async function restoreBackup(db: Database, file: string): Promise<void> {
  await db.transaction(async () => {
    if ((await tablesInOrder(db)).length > 0) {
      const message = "This database is in use, and a restore never overwrites one. Name an empty folder or database.";
      throw new UserError("DATABASE_NOT_EMPTY", message);
    }
    let tables: Set<string> | undefined;
    try {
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
    } catch (error) {
      // Damage can show in the rows before the checksum at the file's end is reached.
      throw error instanceof SyntaxError || BAD_CONTENT.test((error as { code?: string }).code ?? "")
        ? notABackup(file)
        : error;
    }
    if (!tables) throw notABackup(file);
  });
  await db.query("ANALYZE");
}

function linesOf(file: string): AsyncIterable<string> {
  const input = createGunzip();
  // A fault in either stream destroys `input`, and so reaches the reader of its lines.
  pipeline(createReadStream(file), input).catch(() => undefined);
  return createInterface({ input });
}

async function createTables(db: Database, headerLine: string, file: string): Promise<void> {
  const { data: header } = headerSchema.safeParse(JSON.parse(headerLine));
  if (!header) throw notABackup(file);
  const executor = db.migrationExecutor();
  const pending = new Map((await executor.getPendingMigrations()).map((migration) => [migration.name, migration]));
  if (header.migrations.some((name) => !pending.has(name))) {
    throw new FileError(file, null, "a newer Itemwise made this backup. Upgrade this one first.");
  }
  for (const name of header.migrations) await executor.executeMigration(pending.get(name)!);
  await db.query("SELECT setval(quote_ident(key), value::bigint) FROM json_each_text($1)", [header.sequences]);
}

interface Table {
  name: string;
  refersTo: string[];
}

async function tablesInOrder(db: Database): Promise<Table[]> {
  const tables = await db.query<Table>(
    `SELECT relname::text AS name,
       ARRAY(SELECT other.relname::text FROM pg_constraint JOIN pg_class other ON other.oid = confrelid
             WHERE conrelid = own.oid) AS "refersTo"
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
