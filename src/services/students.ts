import { Attempt, Section, Student, StudentAbility } from "../entities/index.js";
import type { Context } from "./context.js";
import { containing, type Listing } from "./listing.js";
import { inCourse, scoped, type Source, sourceOf } from "./scope.js";

export type SectionedStudent = Student & { sectionIds: number[]; sourceId: string | null };

export const students: Source<SectionedStudent> = (ctx) =>
  scoped(ctx, Student as new () => SectionedStudent)
    .addSelect(`ARRAY(SELECT "sectionId" FROM section_student WHERE "studentId" = it.id ORDER BY 1)`, "sectionIds")
    .addSelect(
      `(SELECT min(value) FROM student_alias WHERE "studentId" = it.id AND kind IN ('FILE_ID', 'SIS_ID')
        AND value !~ '^(anonymous|row|hashed):')`,
      "sourceId",
    );

export const sections = sourceOf(Section);
export const attempts = sourceOf(Attempt);
export const abilities = sourceOf(StudentAbility);

export function listStudents(
  ctx: Context,
  filter: { search?: string | null; sectionId: number | null },
): Listing<SectionedStudent> {
  const rows = students(ctx).andWhere(`it."courseId" = parent.id`);
  if (filter.search) rows.andWhere("it.name ILIKE :search", { search: containing(filter.search) });
  if (filter.sectionId !== null) {
    const { sectionId } = filter;
    rows.andWhere(`it.id IN (SELECT "studentId" FROM section_student WHERE "sectionId" = :sectionId)`, { sectionId });
  }
  return { rows, order: ["lower(COALESCE(it.name, ''))", "it.id"] };
}

export interface LeanAttempt extends Pick<Attempt, "id" | "quizId" | "studentId" | "number" | "finished" | "zoneless"> {
  startedAt: number | null;
}

/** All of a course's, by id. They come as one JSON value, which is read several times faster than as many rows. */
export async function loadAttempts(ctx: Context, courseId: number): Promise<LeanAttempt[]> {
  const fields = `it.id, it."quizId", it."studentId", it.number, it.finished, it.zoneless,
    floor(extract(epoch FROM it."startedAt") * 1000)`;
  const [{ packed }] = await inCourse(attempts(ctx), courseId)
    .select(`COALESCE(json_agg(json_build_array(${fields})), '[]')`, "packed")
    .getRawMany<{ packed: [number, number, number, number, boolean, boolean, number | null][] }>();
  return packed
    .map(([id, quizId, studentId, number, finished, zoneless, startedAt]) => {
      return { id, quizId, studentId, number, finished, zoneless, startedAt };
    })
    .sort((a, b) => a.id - b.id);
}

export function listAttempts(ctx: Context, of: "quizId" | "studentId", finished?: boolean | null): Listing<Attempt> {
  const rows = attempts(ctx).andWhere(`it."${of}" = parent.id`);
  if (typeof finished === "boolean") rows.andWhere("it.finished = :finished", { finished });
  return { rows };
}
