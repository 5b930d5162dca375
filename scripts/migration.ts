// Writes a migration from the difference between the entities and the existing migrations.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Database } from "../src/db/database.js";

const name = process.argv[2];
if (!/^[A-Z][A-Za-z]+$/.test(name ?? "")) throw new Error("Name the migration: npm run migration -- AddSomething");

const dataDir = await mkdtemp(join(tmpdir(), "itemwise-"));
const database = await Database.open({ dataDir, databaseUrl: null });
await database.migrate();
const { upQueries } = await database.source.driver.createSchemaBuilder().log();
await database.close();
await rm(dataDir, { recursive: true });

const time = Date.now();
const file = `src/db/migrations/${time}${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}.ts`;
const statements = upQueries.map(({ query }) =>
  query.startsWith("CREATE TABLE")
    ? query.replace(" (", " (\n      ").replace(/, (?="\w+" [a-z]|CONSTRAINT)/gi, ",\n      ")
    : query.replace(" FOREIGN KEY", "\n      FOREIGN KEY"),
);
await writeFile(
  file,
  `import { SqlMigration } from "./sql-migration.js";

export class ${name}${time} extends SqlMigration {
  protected readonly sql = \`
${statements.map((statement) => `    ${statement};`).join("\n")}
  \`;
}
`,
);
console.log(`Wrote ${file}. Read it, then add it to src/db/migrations/index.ts.`);
