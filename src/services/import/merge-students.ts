import { Student, type StudentMerge } from "../../entities/index.js";
import type { Context } from "../context.js";

/** Gives `kept` every row that points to `gone`, in whatever table, unless `kept` has its like already. */
export async function mergeStudents({ db }: Context, kept: number, gone: number): Promise<StudentMerge> {
  const [before] = await db.query<Omit<StudentMerge, "moved">>(
    `SELECT to_jsonb(gone) AS gone, ARRAY(SELECT "sectionId" FROM section_student WHERE "studentId" = $2) AS "sectionIds",
       jsonb_build_object('name', kept.name IS NULL, 'uncounted', gone.uncounted AND NOT kept.uncounted) AS took
     FROM student AS kept, student AS gone WHERE kept.id = $1 AND gone.id = $2`,
    [kept, gone],
  );
  const moved: StudentMerge["moved"] = [];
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
      const key = primaryColumns
        .filter(({ databaseName }) => databaseName !== column)
        .map(({ databaseName }) => `"${databaseName}"`);
      const rows = await db.query<object>(
        `WITH changed AS (UPDATE "${tableName}" AS moved SET "${column}" = $1 WHERE "${column}" = $2 ${free.join(" ")} RETURNING *)
         SELECT ${key} FROM changed`,
        [kept, gone],
      );
      if (rows.length > 0) moved.push({ table: tableName, column, keys: rows });
    }
  }
  await db.query(
    `WITH gone AS (DELETE FROM student WHERE id = $2 RETURNING *)
     UPDATE student SET name = COALESCE(student.name, gone.name), uncounted = student.uncounted OR gone.uncounted
     FROM gone WHERE student.id = $1`,
    [kept, gone],
  );
  return { ...before, moved };
}

/** Takes a merge back. What has come to the student since stays with `kept`. */
export async function partStudents(
  { db }: Context,
  kept: number,
  { gone, took, sectionIds, moved }: StudentMerge,
): Promise<void> {
  await db.query("INSERT INTO student SELECT * FROM jsonb_populate_record(NULL::student, $1)", [JSON.stringify(gone)]);
  await db.query(
    "UPDATE student SET name = CASE WHEN $2 THEN NULLIF(name, $3) ELSE name END, uncounted = uncounted AND NOT $4 WHERE id = $1",
    [kept, took.name, gone.name, took.uncounted],
  );
  for (const { table, column, keys } of moved) {
    await db.query(
      `UPDATE "${table}" AS moved SET "${column}" = $2
       WHERE "${column}" = $1 AND to_jsonb(moved) @> ANY(ARRAY(SELECT jsonb_array_elements($3)))`,
      [kept, gone.id, JSON.stringify(keys)],
    );
  }
  await db.query(
    `INSERT INTO section_student ("sectionId", "studentId") SELECT id, $1 FROM section WHERE id = ANY($2) ON CONFLICT DO NOTHING`,
    [gone.id, sectionIds],
  );
}
