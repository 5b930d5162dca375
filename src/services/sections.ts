import { z } from "zod";
import { UserError } from "../domain/errors.js";
import { Section } from "../entities/index.js";
import { requirePermission } from "./access.js";
import type { Context } from "./context.js";
import { changeCourse, evidenceChanged } from "./courses.js";
import { inCourse, requireRow, requireRows } from "./scope.js";
import { sections, students } from "./students.js";
import { nameSchema, validate } from "./validation.js";

export function createSection(ctx: Context, courseId: number, name: string, studentIds: number[]): Promise<Section> {
  return changeCourse(ctx, courseId, "STUDENTS_WRITE", async () => {
    const [section] = await ctx.db.insert(Section, [{ courseId, name: await freeName(ctx, courseId, name, null) }]);
    await addStudents(ctx, section, studentIds, "studentIds");
    if (studentIds.length > 0) await evidenceChanged(ctx, courseId);
    return section;
  });
}

export function updateSection(
  ctx: Context,
  id: number,
  changes: { name?: string | null; addStudentIds: number[]; removeStudentIds: number[] },
): Promise<Section> {
  return changeSection(ctx, id, async (section) => {
    const name = await freeName(ctx, section.courseId, changes.name ?? section.name, id);
    await ctx.db.manager.update(Section, id, { name });
    await addStudents(ctx, section, changes.addStudentIds, "addStudentIds");
    await requireRows(inCourse(students(ctx), section.courseId), changes.removeStudentIds, "removeStudentIds");
    await ctx.db.query(`DELETE FROM section_student WHERE "sectionId" = $1 AND "studentId" = ANY($2)`, [
      id,
      changes.removeStudentIds,
    ]);
    return { ...section, name };
  });
}

/** Its students stay in the course. */
export async function deleteSection(ctx: Context, id: number): Promise<void> {
  await changeSection(ctx, id, () => ctx.db.manager.delete(Section, id));
}

async function changeSection<T>(ctx: Context, id: number, change: (section: Section) => Promise<T>): Promise<T> {
  requirePermission(ctx.caller, "STUDENTS_WRITE");
  const { courseId } = await requireRow(sections(ctx), id);
  return changeCourse(ctx, courseId, "STUDENTS_WRITE", async () => {
    const result = await change(await requireRow(sections(ctx), id));
    await evidenceChanged(ctx, courseId);
    return result;
  });
}

async function freeName(ctx: Context, courseId: number, wanted: string, ownId: number | null): Promise<string> {
  const { name } = validate(z.object({ name: nameSchema }), { name: wanted });
  const holder = await ctx.db.manager.findOneBy(Section, { courseId, name });
  if (holder && holder.id !== ownId)
    throw new UserError("NAME_TAKEN", "The course already has a section of that name.", "name");
  return name;
}

async function addStudents(
  ctx: Context,
  { id, courseId }: Section,
  studentIds: number[],
  field: string,
): Promise<void> {
  await requireRows(inCourse(students(ctx), courseId), studentIds, field);
  await ctx.db.query(
    `INSERT INTO section_student ("sectionId", "studentId") SELECT $1, unnest($2::int[]) ON CONFLICT DO NOTHING`,
    [id, studentIds],
  );
}
