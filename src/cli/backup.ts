import { existsSync } from "node:fs";
import { Command } from "commander";
import type { Database } from "../db/database.js";
import { FileError, UserError } from "../domain/errors.js";
import type { Config } from "../server/config.js";

export const backupCommand = new Command("backup")
  .description("write the whole database to a file; with the embedded database, stop the server first")
  .argument("<file>")
  .action(async (file: string) => {
    if (existsSync(file)) throw new FileError(file, null, "this file exists already. Name a new one.");
    const { writeBackup } = await import("../db/backup.js");
    const { embeddedFolder } = await import("../db/embedded.js");
    const config = await settings();
    const empty = new UserError(
      "NOT_INSTALLED",
      "There is no database to back up. Run this with the server's settings.",
    );
    if (!config.databaseUrl && !existsSync(embeddedFolder(config.dataDir))) throw empty;
    await withDatabase(config, async (db) => {
      const [{ installed }] = await db.query<{ installed: boolean }>(
        "SELECT to_regclass('course') IS NOT NULL AS installed",
      );
      if (!installed) throw empty;
      await writeBackup(db, file);
    });
    const { secretFile } = await import("../server/secret.js");
    const secret = config.secret || config.databaseUrl ? "ITEMWISE_SECRET" : secretFile(config);
    console.error(`Done. Keep the secret (${secret}) too, apart from the backup: a restored database needs it.`);
  });

export const restoreCommand = new Command("restore")
  .description("fill an empty database, embedded or on a server, from a backup")
  .argument("<file>")
  .action(async (file: string) => {
    if (!existsSync(file)) throw new FileError(file, null, "there is no such file.");
    const { restoreBackup } = await import("../db/backup.js");
    await withDatabase(await settings(), (db) => restoreBackup(db, file));
    console.error("Done. Start the server with the secret that it had when the backup was made.");
  });

async function settings(): Promise<Config> {
  return (await import("../server/config.js")).readConfig(process.env);
}

async function withDatabase(config: Config, work: (db: Database) => Promise<void>): Promise<void> {
  const { Database } = await import("../db/database.js");
  const db = await Database.open(config);
  try {
    await work(db);
  } finally {
    await db.close();
  }
}
