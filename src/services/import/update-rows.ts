import type { EntityTarget, ObjectLiteral } from "typeorm";
import type { Database } from "../../db/database.js";

const BATCH = 2000;

/** Updates rows by id, a batch to a statement. They all have the same properties. */
export async function updateRows<Row extends ObjectLiteral>(
  db: Database,
  entity: EntityTarget<Row>,
  rows: (Partial<Row> & { id: number })[],
): Promise<void> {
  if (rows.length === 0) return;
  const table = `"${db.source.getMetadata(entity).tableName}"`;
  const columns = Object.keys(rows[0]).filter((name) => name !== "id");
  const sql = `UPDATE ${table} SET ${columns.map((name) => `"${name}" = fresh."${name}"`)}
    FROM json_populate_recordset(NULL::${table}, $1) AS fresh WHERE ${table}.id = fresh.id`;
  for (let start = 0; start < rows.length; start += BATCH) {
    await db.query(sql, [JSON.stringify(rows.slice(start, start + BATCH))]);
  }
}
