import { SqlMigration } from "./sql-migration.js";

export class SuggestionExactness1798896300000 extends SqlMigration {
  protected readonly sql = `ALTER TABLE "grade_suggestion" ADD "exactness" double precision NOT NULL;`;
}
