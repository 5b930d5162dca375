import { setImmediate } from "node:timers/promises";
import { estimateUnanswered, type UnansweredQuestion } from "../analysis/estimate.js";
import type { Estimate, PredictionReasons } from "../domain/analysis.js";
import { UserError } from "../domain/errors.js";
import type { QuestionContent } from "../domain/question.js";
import type { Course } from "../entities/index.js";
import { encodeQuestions, type QuestionEncodings } from "../ml/difficulty/index.js";
import { reasonsOf } from "../ml/difficulty/reasons.js";
import { latestCalibration } from "./calibration-results.js";
import type { Context } from "./context.js";
import { requireCourse } from "./courses.js";
import { courseModel } from "./difficulty-model.js";
import { contextsOf } from "./materials.js";
import { type QuestionInput, readDraft } from "./question-input.js";

export const MAX_DRAFTS = 10_000;
/** Up to this many, a request is someone waiting at a keyboard, and is quicker done here than sent to a thread. */
const INTERACTIVE_DRAFTS = 8;
/** How many drafts are read before other requests get a turn. */
const DRAFTS_A_TURN = 100;
/** How many go to a thread at once. Copying them there holds up every other request. */
const DRAFTS_A_PART = 1000;

export type DraftEstimate = Estimate & { courseId: number; content: QuestionContent };

export async function predictDifficulties(
  ctx: Context,
  courseId: number,
  drafts: QuestionInput[],
): Promise<DraftEstimate[]> {
  const course = await requireCourse(ctx, courseId, "QUESTIONS_READ");
  if (drafts.length > MAX_DRAFTS) throw new UserError("BAD_USER_INPUT", `Send at most ${MAX_DRAFTS} drafts.`, "drafts");
  const questions: UnansweredQuestion[] = [];
  for (const draft of drafts) {
    if (questions.push({ content: readDraft(draft).content, previous: null }) % DRAFTS_A_TURN === 0)
      await setImmediate();
  }
  const { estimates } = await estimateDrafts(ctx, course, questions);
  return estimates.map((estimate, at) => ({ ...estimate, courseId, content: questions[at].content }));
}

/** Estimates from the course's current calibration and text model, which it names. */
export async function estimateDrafts(
  ctx: Context,
  course: Course,
  questions: UnansweredQuestion[],
): Promise<{ estimates: Estimate[]; calibrationId: number | null }> {
  const interactive = questions.length <= INTERACTIVE_DRAFTS;
  const contents = questions.map(({ content }) => content);
  const model = (await courseModel(ctx, course.id))?.model ?? null;
  const encode = async (from: number): Promise<QuestionEncodings | null> =>
    model?.encoder
      ? encodeQuestions(
          ctx.inference,
          contents.slice(from, from + DRAFTS_A_PART),
          interactive ? "interactive" : "bulk",
          model,
        )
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

/** For saved questions, with their ids, or for drafts. */
export async function predictionReasons(
  ctx: Context,
  courseId: number,
  subjects: { content: QuestionContent; id: number | null }[],
): Promise<PredictionReasons[]> {
  const model = (await courseModel(ctx, courseId))?.model ?? null;
  const interactive = subjects.length <= INTERACTIVE_DRAFTS;
  const reasons: PredictionReasons[] = [];
  for (let from = 0; from < subjects.length; from += DRAFTS_A_TURN) {
    const part = subjects.slice(from, from + DRAFTS_A_TURN);
    const contents = part.map(({ content }) => content);
    const encodings = await encodeQuestions(ctx.inference, contents, interactive ? "interactive" : "bulk");
    for (const [at, { content, id }] of part.entries()) {
      reasons.push(reasonsOf(model, content, encodings?.optionCosines[at], id === null ? null : String(id)));
    }
    await setImmediate();
  }
  return reasons;
}
