import { SqlMigration } from "./sql-migration.js";

export class UploadSender1798890780000 extends SqlMigration {
  protected readonly sql = `ALTER TABLE "upload" ADD "tokenId" integer;`;
}
