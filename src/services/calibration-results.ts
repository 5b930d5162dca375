import { Calibration } from "../entities/index.js";
import type { Context } from "./context.js";
import { inCourse, scoped, type Source } from "./scope.js";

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
