import { z } from "zod";
import { consensus, withLevels } from "../analysis/evidence/bloom.js";
import type { BankQuestion, TestForecast } from "../domain/assembly.js";
import { BLOOM_PROCESSES } from "../domain/bloom.js";
import type { Measure } from "../domain/calibration.js";
import { type Notice, UserError } from "../domain/errors.js";
import { QUESTION_TYPES } from "../domain/question.js";
import type { QuestionEstimate } from "../entities/index.js";
import { ratingsByQuestion } from "./bloom-ratings.js";
import { latestCalibration } from "./calibration-results.js";
import type { Context } from "./context.js";
import { requireCourse } from "./courses.js";
import { type CurrentQuestion, questions } from "./questions.js";
import { inCourse, notFound } from "./scope.js";
import { validate } from "./validation.js";

export const MAX_TEST_LENGTH = 200;
export const MAX_FORMS = 10;

const count = z.int().min(0, "Give a count of 0 or more.");
const quotas = <Kind extends z.ZodType<string>>(kind: Kind) =>
  z
    .array(
      z
        .object({ kind, min: count, max: count.nullish().transform((max) => max ?? MAX_TEST_LENGTH) })
        .refine(
          (quota) => (quota as { min: number; max: number }).min <= (quota as { max: number }).max,
          "The least is more than the most.",
        ),
    )
    .max(MAX_TEST_LENGTH);
const within = (low: number, high: number): z.ZodNumber => {
  const rule = `Give a number from ${low} to ${high}.`;
  return z.number().min(low, rule).max(high, rule);
};

const requestSchema = z.object({
  length: within(1, MAX_TEST_LENGTH),
  forms: within(1, MAX_FORMS),
  errorRate: within(0.01, 0.99),
  spread: within(0, 4),
  chapters: quotas(z.string()),
  processes: quotas(z.enum(BLOOM_PROCESSES)),
  types: z.array(z.enum(QUESTION_TYPES)).nullish(),
  onlyListedChapters: z.boolean(),
  requiredQuestionIds: z.array(z.int()),
  excludedQuestionIds: z.array(z.int()),
  allowFlagged: z.boolean(),
  allowNearDuplicates: z.boolean(),
  seed: z.int(),
});
export type AssemblyRequest = z.input<typeof requestSchema>;

export interface Assembly {
  forms: (TestForecast & { questions: CurrentQuestion[] })[];
  warnings: Notice[];
}

interface EstimatedQuestion extends CurrentQuestion, Pick<QuestionEstimate, "difficulty"> {
  measure: Measure | null;
  flagged: boolean | null;
  bloom: QuestionEstimate["evidence"]["bloom"];
}

/** Proposes forms, and stores nothing. */
export async function assemble(ctx: Context, courseId: number, input: AssemblyRequest): Promise<Assembly> {
  await requireCourse(ctx, courseId, "QUESTIONS_READ");
  const request = validate(requestSchema, input);
  const rows = await inCourse(questions(ctx), courseId)
    .innerJoin("question_estimate", "e", `e."questionId" = it.id AND e.current`)
    .addSelect("e.difficulty", "difficulty")
    .addSelect("e.statistics->'measure'", "measure")
    .addSelect("e.statistics->'flags' <> '[]'", "flagged")
    .addSelect("e.evidence->'bloom'", "bloom")
    .orderBy("it.id")
    .getRawMany<EstimatedQuestion>();

  const [required, excluded] = [new Set(request.requiredQuestionIds), new Set(request.excludedQuestionIds)];
  const askable = rows.filter(({ placeholder, content }) => !placeholder && content.maxScore > 0);
  if (askable.filter(({ id }) => required.has(id)).length < required.size)
    throw notFound("Question", "requiredQuestionIds");
  if (request.requiredQuestionIds.some((id) => excluded.has(id))) {
    throw new UserError("INVALID_INPUT", "A question cannot be both required and excluded.", "excludedQuestionIds");
  }
  const wanted = ({ id, excluded: setAside, content, flagged }: EstimatedQuestion): boolean =>
    !excluded.has(id) &&
    !setAside &&
    (request.allowFlagged || !flagged) &&
    (request.types?.includes(content.type) ?? true) &&
    (!request.onlyListedChapters || request.chapters.some(({ kind }) => kind === content.chapter));
  const usable = askable.filter((row) => required.has(row.id) || wanted(row));

  const ratings = await ratingsByQuestion(ctx, courseId);
  const bank = usable.map(({ id, content, difficulty, measure, bloom }): BankQuestion => ({
    content,
    difficulty,
    scoring: measure,
    process: bloom && withLevels(bloom, consensus(ratings.get(id) ?? [])).process,
    required: required.has(id),
  }));
  const scales = (await latestCalibration(ctx, courseId))?.summary.scales ?? [];
  const { forms, warnings } = await ctx.compute.run("assembleTests", bank, request, scales);
  return {
    forms: forms.map((form) => ({ ...form, questions: form.questions.map((index) => usable[index]) })),
    warnings,
  };
}
