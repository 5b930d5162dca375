import { z } from "zod";
import type { Permission } from "../domain/access.js";
import { CALIBRATION_METHODS } from "../domain/calibration.js";
import { ATTEMPT_RULES } from "../domain/dataset.js";
import { DEFAULT_LEVEL_CUTS } from "../domain/difficulty.js";
import { Course, Installation } from "../entities/index.js";
import { requirePermission } from "./access.js";
import type { StampedCourse } from "./bank-cache.js";
import type { Context } from "./context.js";
import { enqueueOnce } from "./jobs.js";
import { containing, type Listing } from "./listing.js";
import { requireRow, scoped, type Source } from "./scope.js";
import { given, nameSchema, validate } from "./validation.js";

const CUTS_RULE = "Give four rising error rates between 0 and 1.";
const settingsSchema = z
  .object({
    name: nameSchema,
    levelCuts: z
      .array(z.number().gt(0, CUTS_RULE).lt(1, CUTS_RULE))
      .length(4, CUTS_RULE)
      .refine((cuts) => cuts.every((cut, index) => index === 0 || cut > cuts[index - 1]), CUTS_RULE),
    attemptRule: z.enum(ATTEMPT_RULES),
    calibrationMethod: z.enum(CALIBRATION_METHODS),
    connected: z.boolean(),
  })
  .partial();
export type CourseSettings = z.input<typeof settingsSchema>;

export const courses: Source<StampedCourse> = (ctx) => scoped(ctx, Course).addSelect("it.xmin", "stamp");

export function listCourses(ctx: Context, search?: string | null): Listing<Course> {
  const rows = courses(ctx);
  if (search) rows.andWhere("it.name ILIKE :search", { search: containing(search) });
  return { rows, order: ["lower(it.name)", "it.id"] };
}

export async function requireCourse(
  ctx: Context,
  id: number,
  permission: Permission,
  field = "courseId",
): Promise<Course> {
  requirePermission(ctx.caller, permission);
  return requireRow(courses(ctx), id, field);
}

/** Runs a change of a course in a transaction. Changes of one course take turns, across processes too. */
export function changeCourse<T>(
  ctx: Context,
  id: number,
  permission: Permission,
  change: (course: Course) => Promise<T>,
): Promise<T> {
  requirePermission(ctx.caller, permission);
  return ctx.db.transactionInTurn(`course ${id}`, async () =>
    change(await requireRow(courses(ctx).setLock("for_no_key_update"), id, "courseId")),
  );
}

/** Outdates the course's results and queues new ones. Call it in the transaction that changed the evidence. */
export async function evidenceChanged(ctx: Context, courseId: number, delaySeconds = 0): Promise<void> {
  await ctx.db.manager.increment(Course, { id: courseId }, "revision", 1);
  await enqueueOnce(ctx, { courseId, kind: "CALIBRATION", delaySeconds });
}

export async function createCourse(ctx: Context, input: { name: string; simulated?: boolean }): Promise<Course> {
  requirePermission(ctx.caller, "ADMINISTER");
  const { name } = validate(z.object({ name: nameSchema }), input);
  const simulated = input.simulated ?? false;
  const [course] = await ctx.db.insert(Course, [{ name, simulated, levelCuts: [...DEFAULT_LEVEL_CUTS] }]);
  return course;
}

export function updateCourse(ctx: Context, id: number, input: CourseSettings): Promise<Course> {
  return changeCourse(ctx, id, "COURSE_MANAGE", async () => {
    const settings = given(validate(settingsSchema, input));
    if (Object.keys(settings).length > 0) await ctx.db.manager.update(Course, id, settings);
    if (settings.levelCuts || settings.attemptRule || settings.calibrationMethod) await evidenceChanged(ctx, id);
    return requireRow(courses(ctx), id);
  });
}

export async function deleteCourse(ctx: Context, id: number): Promise<void> {
  await changeCourse(ctx, id, "ADMINISTER", async () => {
    await ctx.db.manager.delete(Course, id);
    await ctx.db.manager.increment(Installation, { id: 1 }, "erasures", 1);
  });
  await ctx.inference.forgetPersonalTexts();
}
