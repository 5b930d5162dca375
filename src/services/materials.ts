import type { InstructionalContext, TeachingMaterial } from "../domain/bloom.js";
import type { QuestionContent } from "../domain/question.js";
import { Material, Upload } from "../entities/index.js";
import type { Context } from "./context.js";
import { changeCourse, evidenceChanged, requireCourse } from "./courses.js";
import { inCourse, requireRow, scoped, type Source } from "./scope.js";

export type MaterialSummary = Omit<Material, "pages"> & { pageCount: number };

/** Without their text, which is large. */
export const materials: Source<MaterialSummary> = (ctx) =>
  scoped(ctx, Material as unknown as new () => MaterialSummary)
    .select("it.id", "id")
    .addSelect(`it."courseId"`, "courseId")
    .addSelect(`it."createdAt"`, "createdAt")
    .addSelect("it.name", "name")
    .addSelect("cardinality(it.pages)", "pageCount");

/** Only the text is kept. */
export async function createMaterial(ctx: Context, courseId: number, uploadId: number): Promise<MaterialSummary> {
  await requireCourse(ctx, courseId, "QUESTIONS_WRITE");
  const upload = await requireRow(inCourse(scoped(ctx, Upload), courseId), uploadId, "uploadId");
  const material = await storeMaterial(
    ctx,
    courseId,
    await ctx.compute.run("readMaterial", { name: upload.name, bytes: upload.bytes }),
  );
  await ctx.db.manager.delete(Upload, uploadId);
  return material;
}

/** Text that the course already has, under any name, is not stored again. */
export function storeMaterial(
  ctx: Context,
  courseId: number,
  { name, pages }: TeachingMaterial,
): Promise<MaterialSummary> {
  return changeCourse(ctx, courseId, "QUESTIONS_WRITE", async () => {
    const same = await inCourse(materials(ctx), courseId)
      .andWhere("it.pages = :pages", { pages })
      .getRawOne<MaterialSummary>();
    if (same) return same;
    const [{ id }] = await ctx.db.insert(Material, [{ courseId, name, pages }]);
    await evidenceChanged(ctx, courseId);
    return requireRow(materials(ctx), id);
  });
}

export async function deleteMaterial(ctx: Context, id: number): Promise<void> {
  const { courseId } = await requireRow(materials(ctx), id);
  await changeCourse(ctx, courseId, "QUESTIONS_WRITE", async () => {
    await ctx.db.manager.delete(Material, id);
    await evidenceChanged(ctx, courseId);
  });
}

export function hasMaterials(ctx: Context, courseId: number): Promise<boolean> {
  return inCourse(scoped(ctx, Material), courseId).getExists();
}

/** Whether the course's material gives each question's answer. Empty where the course has none. */
export async function contextsOf(
  ctx: Context,
  courseId: number,
  questions: QuestionContent[],
): Promise<(InstructionalContext | null)[]> {
  const taught = await inCourse(scoped(ctx, Material), courseId).orderBy("it.id").getRawMany<Material>();
  return taught.length === 0 ? [] : ctx.compute.run("findContexts", questions, taught);
}
