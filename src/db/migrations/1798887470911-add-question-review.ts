import { SqlMigration } from "./sql-migration.js";

export class AddQuestionReview1798887470911 extends SqlMigration {
  protected readonly sql = `
    ALTER TABLE "question" ADD "prior" jsonb;
    ALTER TABLE "question" ADD "dismissals" jsonb NOT NULL DEFAULT '[]';
  `;
}
