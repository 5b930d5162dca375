import { Student } from "../../entities/index.js";
import type { Context } from "../context.js";

/** Gives `kept` every row that points to `gone`, in whatever table, unless `kept` has its like already. */
export async function mergeStudents({ db }: Context, kept: number, gone: number): Promise<void> {
  for (const { tableName, foreignKeys, primaryColumns, uniques, indices } of db.source.entityMetadatas) {
    for (const {
      columnNames: [column],
    } of foreignKeys.filter((key) => key.referencedEntityMetadata.target === Student)) {
      const keys = [
        primaryColumns,
        ...[...uniques, ...indices.filter((index) => index.isUnique)].map((key) => key.columns),
      ]
        .map((columns) => columns.map(({ databaseName }) => databaseName))
        .filter((names) => names.includes(column));
      const free = keys.map((names) => {
        const same = names.map((name) =>
          name === column ? `other."${name}" = $1` : `other."${name}" = moved."${name}"`,
        );
        return `AND NOT EXISTS (SELECT FROM "${tableName}" AS other WHERE ${same.join(" AND ")})`;
      });
      await db.query(`UPDATE "${tableName}" AS moved SET "${column}" = $1 WHERE "${column}" = $2 ${free.join(" ")}`, [
        kept,
        gone,
      ]);
    }
  }
  await db.query(
    `WITH gone AS (DELETE FROM student WHERE id = $2 RETURNING *)
     UPDATE student SET name = COALESCE(student.name, gone.name), uncounted = student.uncounted OR gone.uncounted
     FROM gone WHERE student.id = $1`,
    [kept, gone],
  );
}
