import { setTimeout as sleep } from "node:timers/promises";
import type { AnalysisResult } from "../analysis/analyze.js";
import { type Encoded, encodeDataset } from "../analysis/encode-dataset.js";
import type { Analysis } from "../domain/analysis.js";
import type { Anchor } from "../domain/calibration.js";
import type { Normal } from "../domain/difficulty.js";
import { Calibration, type Job, Question, StudentAbility } from "../entities/index.js";
import { loadBloomHints } from "./bloom-ratings.js";
import type { Context } from "./context.js";
import { changeCourse } from "./courses.js";
import { loadDataset, type StoredDataset } from "./dataset.js";
import { courseModel, replaceModel, type StoredModel, storeTrained } from "./difficulty-model.js";
import { replaceEstimates } from "./estimates.js";
import { enqueueOnce, type JobHandler, type ReportProgress } from "./jobs.js";
import { sortFlags } from "./question-review.js";
import { type CurrentQuestion, questions } from "./questions.js";
import { inCourse } from "./scope.js";
import { latestCalibration } from "./calibration-results.js";
import { students } from "./students.js";

/** Enough to load an encoder that is on disk. A calibration does not wait for a download. */
const ENCODER_PATIENCE_MS = 15_000;

export function startCalibration(ctx: Context, courseId: number): Promise<Job> {
  return changeCourse(ctx, courseId, "CALIBRATE", () => enqueueOnce(ctx, { courseId, kind: "CALIBRATION" }));
}

export const calibrate: JobHandler = async (ctx, { courseId }, report) => {
  const current = await courseModel(ctx, courseId);
  const { stored, analysis, model, modelKept } = await analyzeCourse(ctx, courseId, current, report);
  await report(0.9, "Saving the results");
  await changeCourse(ctx, courseId, "CALIBRATE", async () => {
    if (((await latestCalibration(ctx, courseId))?.revision ?? 0) > stored.course.revision) return;
    await store(ctx, stored, analysis);
    if (modelKept || (await lostStudents(ctx, stored))) return;
    const replaced = await replaceModel(ctx, courseId, current, model);
    // The last training run no longer stands behind the predictions, so another is offered.
    if (replaced && current?.model.ensemble) await storeTrained(ctx, courseId, "DIFFICULTY_TRAINING", null);
  });
};

/** Whether any of its students has been deleted since it was read. A model must not outlive an erasure. */
export async function lostStudents(ctx: Context, { course, studentIds }: StoredDataset): Promise<boolean> {
  const left = await inCourse(students(ctx), course.id).andWhere("it.id = ANY(:studentIds)", { studentIds }).getCount();
  return left < new Set(studentIds).size;
}

export async function analyzeCourse(
  ctx: Context,
  courseId: number,
  current: StoredModel | null,
  report: ReportProgress,
): Promise<AnalysisResult & { stored: StoredDataset; encoded: Encoded }> {
  await report(0.05, "Reading the responses");
  const stored = await loadDataset(ctx, courseId, { text: true });
  const { course, dataset } = stored;
  const anchors = await loadAnchors(ctx, stored);
  const priors = await loadPriors(ctx, stored);

  await report(0.3, "Reading the questions");
  const ready = (): Promise<void> =>
    Promise.race([ctx.inference.ready(), sleep(ENCODER_PATIENCE_MS, undefined, { ref: false })]);
  const encoded = await encodeDataset(ctx.inference, dataset, ready, { currentModel: current?.model });

  await report(0.5, "Estimating difficulties");
  const { calibrationMethod: method, attemptRule, levelCuts } = course;
  const result = await ctx.compute.run("analyze", dataset, encoded, {
    method,
    attemptRule,
    anchors,
    priors,
    levelCuts,
    bloomHints: await loadBloomHints(ctx, stored),
    currentModel: current?.model,
    modelIds: stored.versions.map(({ questionId }) => String(questionId)),
  });
  return { ...result, stored, encoded };
}

/** Each wording's latest measure, unless its question has been rescored since. */
async function loadAnchors(ctx: Context, { course, versions }: StoredDataset): Promise<(Anchor | null)[]> {
  const rows = await ctx.db.query<{ questionId: number; wordingHash: string; measure: Anchor; responses: number }>(
    `SELECT DISTINCT ON ("questionId", "wordingHash") "questionId", "wordingHash",
       statistics->'measure' AS measure, statistics->'responses' AS responses
     FROM question_estimate LEFT JOIN (
       SELECT "questionId", max("createdAt") AS rescored FROM mark WHERE "courseId" = $1 AND origin = 'KEY' GROUP BY 1
     ) AS keyed USING ("questionId")
     WHERE "courseId" = $1 AND statistics->>'measure' IS NOT NULL AND (rescored IS NULL OR rescored < "createdAt")
     ORDER BY "questionId", "wordingHash", id DESC`,
    [course.id],
  );
  const anchors = new Map(
    rows.map(({ measure, responses, ...row }) => [`${row.questionId} ${row.wordingHash}`, { ...measure, responses }]),
  );
  return versions.map(({ questionId, wordingHash }) => anchors.get(`${questionId} ${wordingHash}`) ?? null);
}

async function loadPriors(ctx: Context, { course, dataset, versions }: StoredDataset): Promise<(Normal | null)[]> {
  if (course.calibrationMethod !== "BAYES") return [];
  const rows = await ctx.db.manager.find(Question, {
    select: { id: true, prior: true },
    where: { courseId: course.id },
  });
  const priors = new Map(rows.map(({ id, prior }) => [id, prior]));
  return versions.map(
    ({ questionId }, index) => (dataset.questions[index].supersededBy === null && priors.get(questionId)) || null,
  );
}

/** The course may have changed during the fit, so only what still applies is kept. */
async function store(ctx: Context, stored: StoredDataset, analysis: Analysis): Promise<void> {
  const { id: courseId, revision } = stored.course;
  const { questions: analyzed, abilities, ...summary } = analysis;
  const [calibration] = await ctx.db.insert(Calibration, [
    { courseId, revision, summary: { ...summary, quizIds: stored.quizIds } },
  ]);

  const current = await inCourse(questions(ctx), courseId)
    .select("it.id", "id")
    .addSelect(`v."wordingHash"`, "wordingHash")
    .addSelect("it.dismissals", "dismissals")
    .getRawMany<Pick<CurrentQuestion, "id" | "wordingHash" | "dismissals">>();
  const currentById = new Map(current.map((question) => [question.id, question]));
  const rowIds = new Map(analyzed.map(({ id }, index) => [id, String(stored.versions[index].questionId)]));
  await replaceEstimates(
    ctx,
    calibration.id,
    analyzed.flatMap(({ id: _id, content: _content, superseded: _superseded, ...estimate }, index) => {
      const { questionId: id, wordingHash } = stored.versions[index];
      const question = currentById.get(id);
      if (question?.wordingHash !== wordingHash) return [];
      const { closest, flags } = estimate.statistics;
      const statistics = {
        ...estimate.statistics,
        ...sortFlags(flags, question),
        closest: closest && { ...closest, questionId: rowIds.get(closest.questionId)! },
      };
      return [{ question: { id, courseId, wordingHash }, ...estimate, statistics }];
    }),
  );

  const enrolled = await inCourse(students(ctx), courseId).select("it.id", "id").getRawMany<{ id: number }>();
  const studentIds = new Set(enrolled.map(({ id }) => id));
  await ctx.db.manager.delete(StudentAbility, { courseId });
  await ctx.db.insertMany(
    StudentAbility,
    abilities.flatMap((ability, index) => {
      const studentId = stored.studentIds[index];
      return ability && studentIds.has(studentId) ? [{ courseId, studentId, ability }] : [];
    }),
  );
}
