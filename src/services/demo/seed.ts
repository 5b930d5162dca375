import type { Context } from "../context.js";
import { courses, createCourse } from "../courses.js";
import { importDataset } from "../imports.js";
import { jobsSettled } from "../jobs.js";
import { simulateCourse } from "./simulate.js";

/** Loads the simulated course, unless it is there already, and waits for its first results. */
export async function seedDemo(ctx: Context): Promise<void> {
  if (await courses(ctx).andWhere("it.simulated").getExists()) return;
  const courseId = await ctx.db.transaction(async () => {
    const { id } = await createCourse(ctx, { name: "Introductory Biology (simulated)", simulated: true });
    await importDataset(ctx, id, "Simulated class", simulateCourse());
    return id;
  });
  await jobsSettled(ctx, courseId);
}
