import { SqlMigration } from "./sql-migration.js";

export class ErasureCount1798896900000 extends SqlMigration {
  protected readonly sql = `ALTER TABLE "installation" ADD "erasures" integer NOT NULL DEFAULT 0;`;
}
