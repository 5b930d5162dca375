import type { Context } from "../context.js";
import { courses, createCourse } from "../courses.js";
import { importDataset } from "../imports.js";
import { jobsSettled } from "../jobs.js";
import { storeMaterial } from "../materials.js";
import { simulateCourse } from "./simulate.js";
import { DEMO_SLIDES } from "./slides.js";

/** Loads the simulated course, unless it is there already, and waits for its first results. */
export async function seedDemo(ctx: Context): Promise<void> {
  if (await courses(ctx).andWhere("it.simulated").getExists()) return;
  const slides = await ctx.compute.run("readMaterial", { name: "Lecture slides.md", bytes: Buffer.from(DEMO_SLIDES) });
  const courseId = await ctx.db.transaction(async () => {
    const { id } = await createCourse(ctx, { name: "Introductory Biology (simulated)", simulated: true });
    await importDataset(ctx, id, "Simulated class", simulateCourse());
    await storeMaterial(ctx, id, slides);
    return id;
  });
  await jobsSettled(ctx, courseId);
}
