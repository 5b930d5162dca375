import { SqlMigration } from "./sql-migration.js";

export class AwaitingIndex1798900100000 extends SqlMigration {
  protected readonly sql = `CREATE INDEX "response_awaiting_mark" ON "response" ("attemptId") WHERE status = 2;`;
}
