// Prints each number once its insert has been acknowledged, until it is killed.
import { Database } from "../../src/db/database.js";

const db = await Database.open({ dataDir: process.argv[2], databaseUrl: null });
await db.query("CREATE TABLE numbers (n int)");
for (let n = 1; n < 100_000; n++) {
  await db.query("INSERT INTO numbers VALUES ($1)", [n]);
  console.log(n);
}
