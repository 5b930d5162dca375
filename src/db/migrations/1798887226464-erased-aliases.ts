import { SqlMigration } from "./sql-migration.js";

export class ErasedAliases1798887226464 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE "erased_alias" (
      "courseId" integer NOT NULL,
      "hash" text NOT NULL,
      CONSTRAINT "PK_aa4d634e2df1a8af6a4e73b5858" PRIMARY KEY ("courseId", "hash"));
    ALTER TABLE "erased_alias" ADD CONSTRAINT "FK_41e1aadbbb827712d4fa72b1712"
      FOREIGN KEY ("courseId") REFERENCES "course"("id") ON DELETE CASCADE ON UPDATE NO ACTION;
  `;
}
