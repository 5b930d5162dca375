import { SqlMigration } from "./sql-migration.js";

const BANK_TABLES = ["question", "question_version", "question_estimate", "quiz_item"];
const EVENTS = { INSERT: "NEW", UPDATE: "NEW", DELETE: "OLD" };

/** Whatever writes to a course's bank also rewrites the course's row, whose `xmin` then tells `BankCache` of it. */
export class BankStamp1798897600000 extends SqlMigration {
  protected readonly sql = `
    CREATE FUNCTION stamp_course() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
      UPDATE "course" SET "revision" = "revision"
      WHERE "id" IN (SELECT "courseId" FROM changed) AND xmin <> pg_current_xact_id()::xid;
      RETURN NULL;
    END $$;
    ${BANK_TABLES.flatMap((table) =>
      Object.entries(EVENTS).map(
        ([event, rows]) => `
          CREATE TRIGGER stamp_course_on_${event} AFTER ${event} ON "${table}" REFERENCING ${rows} TABLE AS changed
            FOR EACH STATEMENT EXECUTE FUNCTION stamp_course();`,
      ),
    ).join("")}`;
}
