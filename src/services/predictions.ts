import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { estimateUnanswered, type UnansweredQuestion } from "../analysis/estimate.js";
import type { Estimate } from "../domain/analysis.js";
import { UserError } from "../domain/errors.js";
import { type Course, TrainedModel } from "../entities/index.js";
import { type DifficultyModel, encodeQuestions, type QuestionEncodings } from "../ml/difficulty/index.js";
import { latestCalibration } from "./calibration-results.js";
import type { Context } from "./context.js";
import { requireCourse } from "./courses.js";
import { contextsOf } from "./materials.js";
import { type QuestionInput, readDraft } from "./question-input.js";
import { inCourse, scoped } from "./scope.js";

export const MAX_DRAFTS = 10_000;
/** Up to this many, a request is someone waiting at a keyboard, and is quicker done here than sent to a thread. */
const INTERACTIVE_DRAFTS = 8;
/** How many drafts are read before other requests get a turn. */
const DRAFTS_A_TURN = 100;
/** How many go to a thread at once. Copying them there holds up every other request. */
const DRAFTS_A_PART = 1000;

export async function predictDifficulties(
  ctx: Context,
  courseId: number,
  drafts: QuestionInput[],
): Promise<Estimate[]> {
  const course = await requireCourse(ctx, courseId, "QUESTIONS_READ");
  if (drafts.length > MAX_DRAFTS) throw new UserError("BAD_USER_INPUT", `Send at most ${MAX_DRAFTS} drafts.`, "drafts");
  const questions: UnansweredQuestion[] = [];
  for (const draft of drafts) {
    if (questions.push({ content: readDraft(draft).content, previous: null }) % DRAFTS_A_TURN === 0)
      await setImmediate();
  }
  return (await estimateDrafts(ctx, course, questions)).estimates;
}

/** Estimates from the course's current calibration and text model, which it names. */
export async function estimateDrafts(
  ctx: Context,
  course: Course,
  questions: UnansweredQuestion[],
): Promise<{ estimates: Estimate[]; calibrationId: number | null }> {
  const interactive = questions.length <= INTERACTIVE_DRAFTS;
  const contents = questions.map(({ content }) => content);
  const model = await courseModel(ctx, course.id);
  const encode = async (from: number): Promise<QuestionEncodings | null> =>
    model?.encoder
      ? encodeQuestions(ctx.inference, contents.slice(from, from + DRAFTS_A_PART), interactive ? "interactive" : "bulk")
      : null;
  const [first, calibration, contexts] = await Promise.all([
    encode(0),
    latestCalibration(ctx, course.id),
    contextsOf(ctx, course.id, contents),
  ]);
  const { scales = [], prior = null } = calibration?.summary ?? {};
  const known = { scales, prior, levelCuts: course.levelCuts, model };
  const hinted = questions.map((question, at) => ({
    ...question,
    bloomHints: { ...question.bloomHints, context: contexts[at] },
  }));

  const estimates: Estimate[] = [];
  // Each part is estimated while the next is encoded.
  for (let from = 0, encodings = first; from < questions.length; from += DRAFTS_A_PART) {
    const part = hinted.slice(from, from + DRAFTS_A_PART);
    const [done, next] = await Promise.all([
      interactive
        ? estimateUnanswered(part, encodings, known)
        : ctx.compute.run("estimateUnanswered", part, encodings, known),
      from + DRAFTS_A_PART < questions.length ? encode(from + DRAFTS_A_PART) : null,
    ]);
    estimates.push(...done);
    encodings = next;
  }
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
