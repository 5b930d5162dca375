import { Field } from "../analysis/calibration/field-difficulty.js";
import { cached, groupBy } from "../domain/collections.js";
import { Calibration, type StudentAbility } from "../entities/index.js";
import type { Context } from "./context.js";
import { inCourse, scoped, type Source } from "./scope.js";
import { abilities } from "./students.js";

export type DatedCalibration = Calibration & { outdated: boolean };

export const calibrations: Source<DatedCalibration> = (ctx) =>
  scoped(ctx, Calibration as new () => DatedCalibration).addSelect(
    `it.revision < (SELECT revision FROM course WHERE id = it."courseId")`,
    "outdated",
  );

export const latestCalibrations: Source<DatedCalibration> = (ctx) =>
  calibrations(ctx).andWhere(`it.id = (SELECT max(id) FROM calibration WHERE "courseId" = it."courseId")`);

export function latestCalibration(ctx: Context, courseId: number): Promise<DatedCalibration | undefined> {
  return inCourse(latestCalibrations(ctx), courseId).getRawOne<DatedCalibration>();
}

/** For each course, those of its students who meet the filter. */
export async function fieldsOf(
  ctx: Context,
  courseIds: readonly number[],
  { studentIds, sectionId }: { studentIds: number[] | null; sectionId: number | null },
): Promise<Field[]> {
  const rows = abilities(ctx).andWhere(`it."courseId" = ANY(:courseIds)`, { courseIds: [...new Set(courseIds)] });
  if (studentIds) rows.andWhere(`it."studentId" = ANY(:studentIds)`, { studentIds });
  if (sectionId !== null) {
    rows.andWhere(`it."studentId" IN (SELECT "studentId" FROM section_student WHERE "sectionId" = :sectionId)`, {
      sectionId,
    });
  }
  const byCourse = groupBy(await rows.getRawMany<StudentAbility>(), ({ courseId }) => courseId);
  const fields = new Map<number, Field>();
  return courseIds.map((id) =>
    cached(fields, id, () => new Field((byCourse.get(id) ?? []).map(({ ability }) => ability))),
  );
}
