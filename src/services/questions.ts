import { isDeepStrictEqual } from "node:util";
import { UserError } from "../domain/errors.js";
import { type QuestionContent, type QuestionType, wordingHash } from "../domain/question.js";
import { Question, QuestionVersion, Response } from "../entities/index.js";
import { requirePermission } from "./access.js";
import { refreshOutcomes } from "./activities/outcomes.js";
import type { Context } from "./context.js";
import { changeCourse, evidenceChanged, requireCourse } from "./courses.js";
import { currentEstimates, replaceEstimates } from "./estimates.js";
import { storeImages } from "./files.js";
import { containing, type Listing } from "./listing.js";
import { hasMaterials } from "./materials.js";
import { estimateDrafts } from "./predictions.js";
import { type QuestionInput, readFinished } from "./question-input.js";
import { requireRow, scoped, type Source, sourceOf } from "./scope.js";

/** A question with what its current version says. */
export type CurrentQuestion = Question & Pick<QuestionVersion, "content" | "wordingHash"> & { versionId: number };

export interface QuestionFilter {
  search?: string | null;
  types?: QuestionType[] | null;
  levels?: number[] | null;
  chapter?: string | null;
  flagged?: boolean | null;
  measured?: boolean | null;
  quizId?: number | null;
}

export const QUESTION_SORTS = ["CREATED", "NAME", "LOGIT", "ERROR_RATE", "RESPONSES"] as const;
export type QuestionSort = (typeof QUESTION_SORTS)[number];

export const questions: Source<CurrentQuestion> = (ctx) =>
  scoped(ctx, Question as new () => CurrentQuestion)
    // Every question has that version. As an outer join, it costs nothing where only rows are counted.
    .leftJoin(QuestionVersion, "v", `v."questionId" = it.id AND v.number = it.version`)
    .addSelect("v.content", "content")
    .addSelect(`v."wordingHash"`, "wordingHash")
    .addSelect("v.id", "versionId");

export const questionVersions = sourceOf(QuestionVersion);

export function listQuestions(
  ctx: Context,
  filter: QuestionFilter,
  sort: QuestionSort,
  descending: boolean,
): Listing<CurrentQuestion> {
  const rows = questions(ctx).andWhere(`it."courseId" = parent.id`);
  const conditions: Record<keyof QuestionFilter, string> = {
    search: `(v.content->>'name' ILIKE :search OR v.content->>'text' ILIKE :search OR v.content->>'keywords' ILIKE :search)`,
    types: "v.content->>'type' = ANY(:types)",
    levels: "(e.difficulty->>'level')::int = ANY(:levels)",
    chapter: "v.content->>'chapter' = :chapter",
    flagged: "(COALESCE(jsonb_array_length(e.statistics->'flags'), 0) > 0) = :flagged",
    measured: "COALESCE(e.difficulty->>'basis' = 'MEASURED', false) = :measured",
    quizId: `it.id IN (SELECT "questionId" FROM quiz_item WHERE "quizId" = :quizId)`,
  };
  const values = { ...filter, search: filter.search ? containing(filter.search) : null };
  const used = (Object.keys(conditions) as (keyof QuestionFilter)[]).filter((name) => (values[name] ?? null) !== null);
  for (const name of used) rows.andWhere(conditions[name], { [name]: values[name] });
  const unknownLast = descending ? -1e9 : 1e9;
  const keys: Record<QuestionSort, string[]> = {
    CREATED: [],
    NAME: ["lower(COALESCE(NULLIF(v.content->>'name', ''), left(v.content->>'text', 100)))"],
    LOGIT: [`COALESCE((e.difficulty->>'logit')::float8, ${unknownLast})`],
    ERROR_RATE: [`COALESCE((e.difficulty->>'errorRate')::float8, ${unknownLast})`],
    RESPONSES: ["COALESCE((e.statistics->>'responses')::int, 0)"],
  };
  if ([...keys[sort], ...used.map((name) => conditions[name])].some((sql) => /\be\./.test(sql)))
    rows.leftJoin("question_estimate", "e", `e."questionId" = it.id AND e.current`);
  return { rows, order: [...keys[sort], "it.id"], descending };
}

export async function createQuestion(ctx: Context, courseId: number, input: QuestionInput): Promise<CurrentQuestion> {
  const course = await requireCourse(ctx, courseId, "QUESTIONS_WRITE");
  const { content, images } = readFinished(input);
  const { estimates, calibrationId } = await estimateDrafts(ctx, course, [{ content, previous: null }]);
  return changeCourse(ctx, courseId, "QUESTIONS_WRITE", async () => {
    const [{ id }] = await ctx.db.insert(Question, [{ courseId, version: 0 }]);
    await storeImages(ctx, courseId, images);
    const question = await addVersion(ctx, { id, courseId, version: 0 }, content);
    await replaceEstimates(ctx, calibrationId, [{ question, ...estimates[0], statistics: null }]);
    return question;
  });
}

/** `expectedVersion` makes an edit fail rather than overwrite one that its author has not seen. */
export async function updateQuestion(
  ctx: Context,
  id: number,
  input: QuestionInput,
  expectedVersion: number | null,
): Promise<CurrentQuestion> {
  requirePermission(ctx.caller, "QUESTIONS_WRITE");
  const before = await requireRow(questions(ctx), id);
  const { content, images } = readFinished(input, before.content);
  if (isDeepStrictEqual(content, before.content)) return before;

  const rewritten = wordingHash(content) !== before.wordingHash;
  const draft = rewritten ? await estimateRewrite(ctx, before, content) : null;
  return changeCourse(ctx, before.courseId, "QUESTIONS_WRITE", async () => {
    const { version } = await requireRow(questions(ctx), id);
    if (version !== (expectedVersion ?? version) || version !== before.version) {
      const message = "Someone else has changed this question in the meantime. Load it again, then repeat your edit.";
      throw new UserError("EDIT_CONFLICT", message, "expectedVersion");
    }
    await storeImages(ctx, before.courseId, images);
    const question = await addVersion(ctx, before, content);
    if (before.placeholder && content.text) await ctx.db.manager.update(Question, id, { placeholder: false });
    if (draft)
      await replaceEstimates(ctx, draft.calibrationId, [{ question, ...draft.estimates[0], statistics: null }]);
    // A new key or reference answer may be in the material where the old one was not.
    const rekeyed = !rewritten && (await hasMaterials(ctx, before.courseId));
    if (rekeyed || (await hasResponses(ctx, id))) await evidenceChanged(ctx, before.courseId);
    return requireRow(questions(ctx), id);
  });
}

async function estimateRewrite(
  ctx: Context,
  question: CurrentQuestion,
  content: QuestionContent,
): ReturnType<typeof estimateDrafts> {
  const course = await requireCourse(ctx, question.courseId, "QUESTIONS_WRITE");
  const estimate = await currentEstimates(ctx).andWhere(`it."questionId" = :id`, { id: question.id }).getRawOne();
  const bloomHints = { overruled: estimate?.evidence.bloom?.overruled };
  return estimateDrafts(ctx, course, [{ content, previous: estimate?.statistics?.measure ?? null, bloomHints }]);
}

/** Makes `content` the question's current version, as written in Itemwise. Call it inside `changeCourse`. */
export async function addVersion(
  ctx: Context,
  { id, courseId, version }: Pick<Question, "id" | "courseId" | "version">,
  content: QuestionContent,
): Promise<CurrentQuestion> {
  const number = version + 1;
  await ctx.db.insert(QuestionVersion, [
    { courseId, questionId: id, number, content, wordingHash: wordingHash(content), editedHere: true },
  ]);
  await ctx.db.manager.update(Question, id, { version: number });
  return requireRow(questions(ctx), id);
}

export async function deleteQuestion(ctx: Context, id: number, withResponses: boolean): Promise<void> {
  const { courseId } = await requireRow(questions(ctx), id);
  await changeCourse(ctx, courseId, "QUESTIONS_WRITE", async () => {
    if (await hasResponses(ctx, id)) {
      if (!withResponses) {
        const message =
          "Students have answered this question. Confirm that their responses and marks are to go with it.";
        throw new UserError("HAS_RESPONSES", message, "withResponses");
      }
      requirePermission(ctx.caller, "STUDENTS_WRITE");
      await evidenceChanged(ctx, courseId);
    }
    await ctx.db.manager.delete(Question, id);
    await refreshOutcomes(ctx, courseId, null);
  });
}

function hasResponses(ctx: Context, questionId: number): Promise<boolean> {
  return ctx.db.manager.existsBy(Response, { questionId });
}
