import { deserialize, serialize } from "node:v8";
import { LRUCache } from "lru-cache";
import type { Depth } from "../../domain/marking.js";
import { type Job, type QuestionEstimate, QuestionGrading } from "../../entities/index.js";
import type { GradingModels } from "../../ml/grading/models.js";
import type { PreparedQuestion } from "../../ml/grading/prepare.js";
import { QuestionGrader } from "../../ml/grading/question-grader.js";
import type { App, Context } from "../context.js";
import { changeCourse } from "../courses.js";
import { currentEstimates } from "../estimates.js";
import { enqueueOnce, type JobHandler } from "../jobs.js";
import { requireSuggestions } from "../privacy-settings.js";
import { quizzes } from "../quizzes.js";
import { requireRow } from "../scope.js";
import { loadSheets, loadWriting, type Sheet } from "./sheets.js";

export interface Grading {
  models: GradingModels;
  /** By the sheet's fingerprint and the id of its stored preparation. */
  graders: LRUCache<string, Promise<QuestionGrader>>;
}

export interface SheetGrader {
  grader: QuestionGrader;
  depth: Depth;
}

const PENDING: Depth = {
  deep: false,
  basis: "PENDING",
  reason: "The language models have not read these answers yet, so the suggestions rest on their words alone.",
};

export function createGrading(models: GradingModels): Grading {
  return { models, graders: new LRUCache({ max: 100, ttl: 30 * 60_000, ttlAutopurge: true, updateAgeOnGet: true }) };
}

/** Until the job has prepared a sheet, its grader uses words alone, so that marking never waits for a model. */
export async function gradersOf(app: App, quizId: number, sheets: Sheet[]): Promise<SheetGrader[]> {
  const stored = await storedGradings(app, quizId);
  const { graders } = app.grading;
  return Promise.all(
    sheets.map(async (sheet) => {
      const row = stored.get(sheet.fingerprint);
      const key = `${sheet.fingerprint} ${row?.id}`;
      if (!graders.has(key)) graders.set(key, loadGrader(app, sheet, row?.id));
      try {
        return { grader: await graders.get(key)!, depth: row?.depth ?? PENDING };
      } catch (error) {
        graders.delete(key);
        throw error;
      }
    }),
  );
}

async function storedGradings(app: App, quizId: number): Promise<Map<string, Pick<QuestionGrading, "id" | "depth">>> {
  const rows = await app.db.query<QuestionGrading>(
    `SELECT id, fingerprint, depth FROM question_grading WHERE "quizId" = $1`,
    [quizId],
  );
  return new Map(rows.map((row) => [row.fingerprint, row]));
}

async function loadGrader(app: App, sheet: Sheet, id: number | undefined): Promise<QuestionGrader> {
  const row = id === undefined ? null : await app.db.manager.findOneBy(QuestionGrading, { id });
  if (row) return new QuestionGrader(deserialize(row.prepared) as PreparedQuestion);
  const { content, texts } = await loadWriting(app, sheet);
  return new QuestionGrader(await app.compute.run("prepareFromWords", content, texts));
}

export async function startMarking(ctx: Context, quizId: number): Promise<Job> {
  const { courseId } = await requireRow(quizzes(ctx), quizId, "quizId");
  await requireSuggestions(ctx);
  return changeCourse(ctx, courseId, "MARK", () =>
    enqueueOnce(ctx, { courseId, kind: "GRADING", payload: { quizId } }),
  );
}

/** Has the models read each sheet that is new or has changed, or that they were not there for last time. */
export const prepareGrading: JobHandler = async (ctx, { courseId, payload }, report) => {
  const { quizId } = payload as { quizId: number };
  const sheets = (await loadSheets(ctx, quizId)).filter(({ responses }) =>
    responses.some(({ share }) => share === null),
  );
  const stored = await storedGradings(ctx, quizId);
  let done = 0;
  const prepare = async (sheet: Sheet): Promise<void> => {
    const { content, texts } = await loadWriting(ctx, sheet);
    const estimate = await currentEstimates(ctx)
      .andWhere(`it."questionId" = :questionId`, { questionId: sheet.questionId })
      .getRawOne<QuestionEstimate>();
    const errorRate = estimate?.difficulty.basis === "MEASURED" ? estimate.difficulty.errorRate : null;
    const earlier = stored.get(sheet.fingerprint);
    const plan = await ctx.compute.run("planGrading", content, texts, { errorRate, bloom: estimate?.evidence.bloom });
    // The marks given since must not change the choice, or every suggestion would move with it.
    const depth = earlier?.depth ?? plan.depth;
    const encodings = await ctx.grading.models.encode(plan.given, depth.deep);
    const prepared = await ctx.compute.run("prepareQuestion", plan.given, encodings, depth.deep);
    const before = earlier && (await gradersOf(ctx, quizId, [sheet]))[0].grader.question.model;
    if (before !== prepared.model && (!earlier || encodings.embeddings))
      await store(ctx, courseId, quizId, sheet, depth, prepared);
    await report(++done / sheets.length, `Read the answers to ${done} of ${sheets.length} questions`);
  };
  await report(0, "Reading the answers");
  // Two at a time, so that one's features are worked out while the models read the other.
  const waiting = sheets.values();
  await Promise.all(
    [0, 1].map(async () => {
      for (const sheet of waiting) await prepare(sheet);
    }),
  );
};

function store(
  ctx: Context,
  courseId: number,
  quizId: number,
  sheet: Sheet,
  depth: Depth,
  prepared: PreparedQuestion,
): Promise<void> {
  const { questionId, wordingHash, fingerprint } = sheet;
  return changeCourse(ctx, courseId, "MARK", async () => {
    // A student may have been erased while the models worked.
    if (!(await loadSheets(ctx, quizId)).some((current) => current.fingerprint === fingerprint)) return;
    await ctx.db.manager.delete(QuestionGrading, { quizId, questionId, wordingHash });
    await ctx.db.manager.insert(QuestionGrading, {
      courseId,
      quizId,
      questionId,
      wordingHash,
      fingerprint,
      depth,
      prepared: serialize(prepared),
    });
  });
}
