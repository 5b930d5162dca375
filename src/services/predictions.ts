import { LRUCache } from "lru-cache";
import { estimateUnanswered, type UnansweredQuestion } from "../analysis/estimate.js";
import type { Estimate } from "../domain/analysis.js";
import { UserError } from "../domain/errors.js";
import { type Course, TrainedModel } from "../entities/index.js";
import { type DifficultyModel, encodeQuestions } from "../ml/difficulty/index.js";
import { latestCalibration } from "./calibration-results.js";
import type { Context } from "./context.js";
import { requireCourse } from "./courses.js";
import { contextsOf } from "./materials.js";
import { type QuestionInput, readDraft } from "./question-input.js";
import { inCourse, scoped } from "./scope.js";

export const MAX_DRAFTS = 10_000;
/** Up to this many, a request is someone waiting at a keyboard, and is quicker done here than sent to a thread. */
const INTERACTIVE_DRAFTS = 8;

export async function predictDifficulties(
  ctx: Context,
  courseId: number,
  drafts: QuestionInput[],
): Promise<Estimate[]> {
  const course = await requireCourse(ctx, courseId, "QUESTIONS_READ");
  if (drafts.length > MAX_DRAFTS) throw new UserError("BAD_USER_INPUT", `Send at most ${MAX_DRAFTS} drafts.`, "drafts");
  const questions = drafts.map((draft) => ({ content: readDraft(draft).content, previous: null }));
  return (await estimateDrafts(ctx, course, questions)).estimates;
}

/** Estimates from the course's current calibration and text model, which it names. */
export async function estimateDrafts(
  ctx: Context,
  course: Course,
  questions: UnansweredQuestion[],
): Promise<{ estimates: Estimate[]; calibrationId: number | null }> {
  const calibration = await latestCalibration(ctx, course.id);
  const model = await courseModel(ctx, course.id);
  const interactive = questions.length <= INTERACTIVE_DRAFTS;
  const contents = questions.map(({ content }) => content);
  const encodings = model && (await encodeQuestions(ctx.inference, contents, interactive ? "interactive" : "bulk"));
  const known = {
    scales: calibration?.summary.scales ?? [],
    levelCuts: course.levelCuts,
    model,
    prior: calibration?.summary.prior ?? null,
  };
  const contexts = await contextsOf(ctx, course.id, contents);
  const hinted = questions.map((question, at) => ({
    ...question,
    bloomHints: { ...question.bloomHints, context: contexts[at] },
  }));
  const estimates = interactive
    ? estimateUnanswered(hinted, encodings, known)
    : await ctx.compute.run("estimateUnanswered", hinted, encodings, known);
  return { estimates, calibrationId: calibration?.id ?? null };
}

async function courseModel(ctx: Context, courseId: number): Promise<DifficultyModel | null> {
  const rows = inCourse(scoped(ctx, TrainedModel), courseId).andWhere("it.kind = 'DIFFICULTY'");
  const cached = ctx.models.get(courseId);
  const row = await rows
    .select("it.id", "id")
    .addSelect("CASE WHEN it.id <> :cachedId THEN it.data END", "data")
    .setParameter("cachedId", cached?.id ?? 0)
    .getRawOne<{ id: number; data: string | null }>();
  if (!row) return null;
  if (row.data === null) return cached!.model;
  const model = JSON.parse(row.data) as DifficultyModel;
  ctx.models.set(courseId, { id: row.id, model }, { size: row.data.length });
  return model;
}

/** Parsed models by course, up to a total length of their JSON. */
export type ModelCache = LRUCache<number, { id: number; model: DifficultyModel }>;

export function createModelCache(): ModelCache {
  return new LRUCache({ maxSize: 200_000_000 });
}
