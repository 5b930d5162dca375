import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Database } from "../../src/db/database.js";
import { emptyDataDir } from "../support/database.js";

describe.concurrent("the embedded database", () => {
  describe.sequential("while open", () => {
    let dataDir: string;
    let db: Database;
    const stored = async () => (await db.query<{ n: number }>("DELETE FROM numbers RETURNING n")).map(({ n }) => n);

    beforeAll(async () => {
      dataDir = await emptyDataDir();
      db = await Database.open({ dataDir, databaseUrl: null });
      await db.migrate();
      await db.query("CREATE TABLE numbers (n int)");
    });
    afterAll(async () => {
      await db.close();
      rmSync(dataDir, { recursive: true });
    });

    it("has the schema that the entities describe", async () => {
      const { upQueries } = await db.source.driver.createSchemaBuilder().log();
      expect(upQueries.map(({ query }) => query)).toEqual([]);
    });

    it("keeps every commit and no rollback of 40 overlapping transactions", async () => {
      const numbers = Array.from({ length: 40 }, (_, n) => n);
      await Promise.allSettled(
        numbers.map((n) =>
          db.transaction(async () => {
            await db.query("INSERT INTO numbers VALUES ($1)", [n]);
            await new Promise((resolve) => setTimeout(resolve, n % 3));
            if (n % 2) throw new Error("Roll back");
          }),
        ),
      );
      expect(await stored()).toEqual(numbers.filter((n) => n % 2 === 0));
    });

    it("lets code inside a transaction use the database without waiting for itself", async () => {
      const outer = db.transaction(async () => {
        await db.transaction(() => db.manager.query("INSERT INTO numbers VALUES (1)"));
        throw new Error("Roll back");
      });
      await expect(outer).rejects.toThrow("Roll back");
      expect(await stored()).toEqual([]);
    });

    it("calls fsync for each commit", async () => {
      const before = db.embedded!.fsyncCount;
      for (let n = 0; n < 20; n++) await db.query("INSERT INTO numbers VALUES ($1)", [n]);
      expect(db.embedded!.fsyncCount - before).toBeGreaterThanOrEqual(20);
    });

    it("gives back the space of deleted rows when it is maintained", async () => {
      await db.query("INSERT INTO numbers SELECT generate_series(1, 5000)");
      await stored();
      await db.maintain();
      expect(await db.query("SELECT pg_relation_size('numbers')::int AS bytes")).toEqual([{ bytes: 0 }]);
    });

    it("tells the planner of a table that has grown", async () => {
      await db.query("INSERT INTO numbers SELECT generate_series(1, 10000)");
      await db.analyzeGrownTables();
      expect(await db.query("SELECT reltuples FROM pg_class WHERE relname = 'numbers'")).toEqual([
        { reltuples: 10000 },
      ]);
      await stored();
    });

    it("is refused to a second opener", async () => {
      await expect(Database.open({ dataDir, databaseUrl: null })).rejects.toThrow(/Another Itemwise process/);
    });

    it("is refused once a newer version has migrated it", async () => {
      await db.query("INSERT INTO migrations (timestamp, name) VALUES (4102444800000, 'Future4102444800000')");
      await expect(db.migrate()).rejects.toThrow(/newer Itemwise/);
    });

    it("writes no more once another process has taken its folder, as it can from a suspended one", async () => {
      writeFileSync(join(dataDir, "owner"), "another");
      await sleep(1100);
      const before = db.embedded!.fsyncCount;
      for (const n of [1, 2]) await expect(db.query("INSERT INTO numbers VALUES ($1)", [n])).rejects.toThrow();
      expect(db.embedded!.fsyncCount).toBe(before);
    });
  });

  it("opens after kill -9 with every write that it acknowledged", async ({ expect }) => {
    const dataDir = await emptyDataDir();
    const script = fileURLToPath(new URL("endless-writer.ts", import.meta.url));
    const writer = spawn(process.execPath, [...process.execArgv, script, dataDir], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exited = once(writer, "exit");
    let acknowledged = 0;
    for await (const line of createInterface(writer.stdout)) {
      acknowledged = Number(line);
      if (acknowledged >= 100) writer.kill("SIGKILL");
    }
    await exited;

    const db = await Database.open({ dataDir, databaseUrl: null });
    const [{ count }] = await db.query<{ count: number }>("SELECT count(*)::int FROM numbers WHERE n <= $1", [
      acknowledged,
    ]);
    await db.close();
    rmSync(dataDir, { recursive: true });
    expect(acknowledged).toBeGreaterThanOrEqual(100);
    expect(count).toBe(acknowledged);
  });
});
