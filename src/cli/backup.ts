import { existsSync } from "node:fs";
import { Command } from "commander";
import type { Database } from "../db/database.js";
import { FileError, UserError } from "../domain/errors.js";

export const backupCommand = new Command("backup")
  .description("write the whole database to a file; with the embedded database, stop the server first")
  .argument("<file>")
  .action(async (file: string) => {
    if (existsSync(file)) throw new FileError(file, null, "this file exists already. Name a new one.");
    const { writeBackup } = await import("../db/backup.js");
    await withDatabase(async (db) => {
      const [{ installed }] = await db.query<{ installed: boolean }>(
        "SELECT to_regclass('course') IS NOT NULL AS installed",
      );
      if (!installed)
        throw new UserError("NOT_INSTALLED", "This database is empty. Run this with the server's settings.");
      await writeBackup(db, file);
    });
    console.error("Done. Keep the secret too, apart from the backup: a restored database needs it.");
  });

export const restoreCommand = new Command("restore")
  .description("fill an empty database, embedded or on a server, from a backup")
  .argument("<file>")
  .action(async (file: string) => {
    const { restoreBackup } = await import("../db/backup.js");
    await withDatabase((db) => restoreBackup(db, file));
    console.error("Done. Start the server with the secret that it had when the backup was made.");
  });

async function withDatabase(work: (db: Database) => Promise<void>): Promise<void> {
  const { readConfig } = await import("../server/config.js");
  const { Database } = await import("../db/database.js");
  const db = await Database.open(readConfig(process.env));
  try {
    await work(db);
  } finally {
    await db.close();
  }
}
