import { LRUCache } from "lru-cache";
import { TrainedModel } from "../entities/index.js";
import type { DifficultyModel } from "../ml/difficulty/index.js";
import { summaryOf } from "../ml/difficulty/report.js";
import type { Context } from "./context.js";
import { inCourse, scoped, type Source } from "./scope.js";

export interface StoredModel {
  id: number;
  model: DifficultyModel;
}

/** Parsed models by course, up to a total length of their JSON. */
export type ModelCache = LRUCache<number, StoredModel>;

export function createModelCache(): ModelCache {
  return new LRUCache({ maxSize: 400_000_000 });
}

export const modelSummaries: Source<TrainedModel> = (ctx) =>
  scoped(ctx, TrainedModel).andWhere("it.kind = 'DIFFICULTY_SUMMARY'");

export async function courseModel(ctx: Context, courseId: number): Promise<StoredModel | null> {
  const rows = inCourse(scoped(ctx, TrainedModel), courseId).andWhere("it.kind = 'DIFFICULTY'");
  const cached = ctx.models.get(courseId);
  const row = await rows
    .select("it.id", "id")
    .addSelect("CASE WHEN it.id <> :cachedId THEN it.data END", "data")
    .setParameter("cachedId", cached?.id ?? 0)
    .getRawOne<{ id: number; data: string | null }>();
  if (!row) return null;
  if (row.data === null) return cached!;
  const stored = { id: row.id, model: JSON.parse(row.data) as DifficultyModel };
  ctx.models.set(courseId, stored, { size: row.data.length });
  return stored;
}

/**
 * Puts `model` in the place of the one that it beat, or removes that one. False if another has taken the place since.
 * Call it inside `changeCourse`.
 */
export async function replaceModel(
  ctx: Context,
  courseId: number,
  beaten: StoredModel | null,
  model: DifficultyModel | null,
): Promise<boolean> {
  const holder = await ctx.db.manager.findOne(TrainedModel, {
    select: { id: true },
    where: { courseId, kind: "DIFFICULTY" },
  });
  if (holder?.id !== beaten?.id) return false;
  await storeTrained(ctx, courseId, "DIFFICULTY", model);
  await storeTrained(ctx, courseId, "DIFFICULTY_SUMMARY", model && summaryOf(model));
  return true;
}

/** A course has at most one of each kind. */
export async function storeTrained(
  ctx: Context,
  courseId: number,
  kind: TrainedModel["kind"],
  value: object | null,
): Promise<void> {
  await ctx.db.manager.delete(TrainedModel, { courseId, kind });
  if (value) await ctx.db.insertMany(TrainedModel, [{ courseId, kind, data: JSON.stringify(value) }]);
}
