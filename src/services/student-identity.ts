import { groupBy } from "../domain/collections.js";
import type { DatasetStudent, StudentAlias } from "../domain/dataset.js";
import { joinStudents } from "../formats/join/students.js";
import { Student } from "../entities/index.js";
import type { Context } from "./context.js";
import { evidenceChanged } from "./courses.js";
import { mergeStudents } from "./import/merge-students.js";

export interface Identity {
  name: string | null;
  /** An email is given plain. */
  aliases: StudentAlias[];
}

/**
 * Each person's student id, found by alias or else new. Stored students whom a person's aliases prove to be one are
 * merged. Call it inside `changeCourse`.
 */
export async function identifyStudents(ctx: Context, courseId: number, people: Identity[]): Promise<number[]> {
  const incoming = people.map(({ name, aliases }): DatasetStudent => ({
    id: "",
    name,
    aliases: asStored(ctx, courseId, aliases),
    sections: [],
  }));
  const held = await holdersOf(
    ctx,
    courseId,
    incoming.flatMap(({ aliases }) => aliases),
  );
  const joined = joinStudents(held, incoming);

  const ids = new Map<number, number>();
  for (const [index, place] of joined.base.entries()) {
    const [kept, id] = [ids.get(place), Number(held[index].id)];
    if (kept === undefined) ids.set(place, id);
    else await merge(ctx, courseId, kept, id);
  }
  const unknown = [...joined.students.keys()].filter((place) => !ids.has(place));
  const added = await ctx.db.insertMany(
    Student,
    unknown.map((place) => ({ courseId, name: joined.students[place].name })),
    "id",
  );
  unknown.forEach((place, index) => ids.set(place, added[index].id));

  const studentIds = joined.incoming.map((place) => ids.get(place)!);
  if (held.length > 0)
    await ctx.db.query(
      `UPDATE student SET name = given.name FROM unnest($1::int[], $2::text[]) AS given(id, name)
     WHERE student.id = given.id AND given.name IS NOT NULL AND student.name IS DISTINCT FROM given.name`,
      [studentIds, people.map(({ name }) => name)],
    );
  const aliases = joined.students.flatMap((student, place) =>
    student.aliases.map((alias) => ({ ...alias, courseId, studentId: ids.get(place) })),
  );
  await ctx.db.query(
    `INSERT INTO student_alias SELECT * FROM json_populate_recordset(NULL::student_alias, $1) ON CONFLICT DO NOTHING`,
    [JSON.stringify(aliases)],
  );
  return studentIds;
}

export function asStored(ctx: Context, courseId: number, aliases: StudentAlias[]): StudentAlias[] {
  return aliases.map(({ kind, value }) => ({
    kind,
    value: kind === "EMAIL" ? ctx.keys.emailHash(courseId, value) : value,
  }));
}

async function holdersOf(ctx: Context, courseId: number, aliases: StudentAlias[]): Promise<DatasetStudent[]> {
  const rows = await ctx.db.query<StudentAlias & { studentId: number }>(
    // Written as look-ups. As a join it is planned badly in the minute when a new course fills, which is when it runs.
    `SELECT "studentId", kind, value FROM student_alias WHERE "studentId" = ANY(ARRAY(
       SELECT (SELECT "studentId" FROM student_alias WHERE "courseId" = $1 AND kind = given.kind AND value = given.value)
       FROM unnest($2::text[], $3::text[]) AS given(kind, value)))
     ORDER BY "studentId"`,
    [courseId, aliases.map(({ kind }) => kind), aliases.map(({ value }) => value)],
  );
  return Array.from(
    groupBy(rows, (row) => row.studentId),
    ([id, own]) => ({
      id: String(id),
      name: null,
      aliases: own.map(({ kind, value }) => ({ kind, value })),
      sections: [],
    }),
  );
}

async function merge(ctx: Context, courseId: number, kept: number, gone: number): Promise<void> {
  await mergeStudents(ctx, kept, gone);
  // Where both attempted one quiz, two attempts now share a number.
  await ctx.db.query(
    `UPDATE attempt SET number = ordered.number FROM (
       SELECT id, row_number() OVER (PARTITION BY "quizId" ORDER BY "startedAt", number, id) AS number FROM attempt
       WHERE "studentId" = $1 AND "quizId" IN (
         SELECT "quizId" FROM attempt WHERE "studentId" = $1 GROUP BY "quizId", number HAVING count(*) > 1)
     ) AS ordered WHERE attempt.id = ordered.id`,
    [kept],
  );
  await evidenceChanged(ctx, courseId);
}
