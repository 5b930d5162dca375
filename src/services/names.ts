/** Keeping no names. The columns that hold one have a trigger; this is for the names that hide elsewhere. */
import type { Dataset, StudentAlias as Alias } from "../domain/dataset.js";
import type { BloomRating, ImportStudentUndo, StudentAlias, StudentUndoLog } from "../entities/index.js";
import { idKey } from "../formats/reports.js";
import type { App } from "./context.js";
import { privacySettings } from "./privacy-settings.js";

const CONCEALED = "hashed:";

/** A file may identify its students by name. An id with two letters or more may be one, and becomes a keyed hash. */
export function concealed<Held extends Alias>({ keys }: App, courseId: number, alias: Held): Held {
  const { kind, value } = alias;
  if (kind !== "FILE_ID" || /^(anonymous|row|hashed):/.test(value) || !/\p{L}.*\p{L}/su.test(value)) return alias;
  return { ...alias, value: CONCEALED + keys.hash("file id", `${courseId}:${idKey(value)}`) };
}

/** Whether a stored alias can be recognised but not read. */
export function isHashed({ kind, value }: Alias): boolean {
  return kind === "EMAIL" || (kind === "FILE_ID" && value.startsWith(CONCEALED));
}

/** The dataset as the setting lets it be stored. Ids that were concealed earlier still find their students. */
export async function withPermittedNames(app: App, courseId: number, dataset: Dataset): Promise<Dataset> {
  if (dataset.students.length === 0) return dataset;
  const hide = (aliases: Alias[]): Alias[] => aliases.map((alias) => concealed(app, courseId, alias));
  if (!(await privacySettings(app)).keepNames) {
    const students = dataset.students.map((student) => ({ ...student, name: null, aliases: hide(student.aliases) }));
    return { ...dataset, students };
  }
  const rows = await app.db.query<Alias>(
    `SELECT value FROM student_alias WHERE "courseId" = $1 AND kind = 'FILE_ID' AND starts_with(value, $2)`,
    [courseId, CONCEALED],
  );
  if (rows.length === 0) return dataset;
  const held = new Set(rows.map(({ value }) => value));
  const students = dataset.students.map((student) => ({
    ...student,
    aliases: [...student.aliases, ...hide(student.aliases).filter(({ value }) => held.has(value))],
  }));
  return { ...dataset, students };
}

/** A Bloom rater whose name was typed in. The key is the same whether or not the name is kept. */
export function namedRater({ keys }: App, name: string, keepName: boolean): Pick<BloomRating, "raterKey" | "rater"> {
  const raterKey = `named:${keys.hash("rater", name.toLowerCase())}`;
  return { raterKey, rater: keepName ? name : `Rater ${raterKey.slice(-4)}` };
}

/** Call it in the transaction that switches names off. */
export async function removeNames(app: App): Promise<void> {
  const { db } = app;
  await db.query("UPDATE student SET name = NULL WHERE name IS NOT NULL");
  await db.query("UPDATE member SET name = NULL WHERE name IS NOT NULL");
  await db.query(`UPDATE canvas_grant SET "userName" = "userName"`);
  await db.query(
    `UPDATE approval SET "approvedBy" = 'Member ' || member.id FROM member
     WHERE member.id = "memberId" AND subject IS NOT NULL`,
  );
  await db.query(
    `UPDATE approval SET "undoneBy" = 'An instructor'
     WHERE "undoneBy" NOT IN (SELECT name FROM token UNION SELECT 'The administrator')`,
  );
  await db.query(`UPDATE bloom_rating SET rater = 'Rater ' || right("raterKey", 4) WHERE "raterKey" LIKE 'named:%'`);
  await db.query(
    `UPDATE bloom_rating SET rater = 'Member ' || member.id FROM member
     WHERE "raterKey" = 'member:' || member.id AND subject IS NOT NULL`,
  );
  await concealAliases(app);
  await concealUndoLogs(app);
  await db.query("DELETE FROM upload");
  await forgetQuotedCells(app, null);
}

/** A refused file's message may quote any of its cells. Null is every course. */
export async function forgetQuotedCells({ db }: App, courseId: number | null): Promise<void> {
  await db.query(
    `UPDATE job SET error = jsonb_set(error, '{message}', '"The cause has been erased, since it may have named a student."')
     WHERE kind = 'IMPORT' AND error IS NOT NULL AND ($1::int IS NULL OR "courseId" = $1)`,
    [courseId],
  );
}

async function concealAliases(app: App): Promise<void> {
  const aliases = await app.db.query<StudentAlias>(`SELECT * FROM student_alias WHERE kind = 'FILE_ID'`);
  const changes = aliases
    .map((alias) => ({ ...concealed(app, alias.courseId, alias), plain: alias.value }))
    .filter(({ value, plain }) => value !== plain);
  await app.db.query(
    `WITH gone AS (
       DELETE FROM student_alias AS old USING json_to_recordset($1) AS fresh("courseId" int, plain text, value text)
       WHERE (old."courseId", kind, old.value) = (fresh."courseId", 'FILE_ID', plain)
       RETURNING old."courseId", kind, fresh.value, "studentId")
     INSERT INTO student_alias ("courseId", kind, value, "studentId") SELECT * FROM gone ON CONFLICT DO NOTHING`,
    [JSON.stringify(changes)],
  );
}

/** What would undo an import holds the aliases that it gave, and the students that it merged away. */
async function concealUndoLogs(app: App): Promise<void> {
  const rows = await app.db.query<Pick<ImportStudentUndo, "id" | "log"> & { courseId: number }>(
    `SELECT undo.id, "courseId", log - 'responses' AS log FROM import_student_undo AS undo
     JOIN student ON student.id = "studentId" WHERE log->'merges' IS NOT NULL OR log->'aliases' <> '[]'`,
  );
  const changes = rows.map(({ id, courseId, log: { aliases, merges } }) => {
    const hide = (alias: object): Alias => concealed(app, courseId, alias as Alias);
    const log: StudentUndoLog = {
      aliases: aliases?.map(hide),
      merges: merges?.map((merge) => ({
        ...merge,
        gone: { ...merge.gone, name: null },
        moved: merge.moved.map((moved) => ({ ...moved, keys: moved.keys.map(hide) })),
      })),
    };
    return { id, log };
  });
  await app.db.query(
    `UPDATE import_student_undo AS undo SET log = undo.log || fresh.log
     FROM json_to_recordset($1) AS fresh(id int, log jsonb) WHERE undo.id = fresh.id`,
    [JSON.stringify(changes)],
  );
}
