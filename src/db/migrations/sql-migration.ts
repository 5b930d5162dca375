import type { MigrationInterface, QueryRunner } from "typeorm";

export abstract class SqlMigration implements MigrationInterface {
  protected abstract readonly sql: string;

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(this.sql);
  }

  down(): Promise<void> {
    return Promise.reject(new Error("Migrations go one way. To go back, restore a backup."));
  }
}
