import { z } from "zod";
import { groupBy } from "../domain/collections.js";
import { UserError } from "../domain/errors.js";
import { imageHashes } from "../domain/question.js";
import { Image, QuestionAlias, type QuestionEstimate, type QuizItem } from "../entities/index.js";
import type { ExportFormat } from "../formats/export-formats.js";
import type { WrittenFile } from "../formats/question-export.js";
import type { ResultQuestion, Results, ResultStudent } from "../formats/results/results.js";
import { latestCalibration } from "./calibration-results.js";
import type { Context } from "./context.js";
import { requireCourse } from "./courses.js";
import { displayIdsAmong } from "./dataset.js";
import { currentEstimates } from "./estimates.js";
import { type CurrentQuestion, questions } from "./questions.js";
import { quizItems, quizzes } from "./quizzes.js";
import { inCourse, requireRow, requireRows, scoped } from "./scope.js";
import { abilities, type SectionedStudent, sections, students } from "./students.js";
import { nameSchema, validate } from "./validation.js";

/** They travel in the link, which proxies cap at about 8 kB. */
export const MAX_CHOSEN = 1000;

/** With neither a quiz nor chosen questions, the whole course. */
export interface ExportRequest {
  courseId: number;
  format: ExportFormat;
  quizId: number | null;
  questionIds: number[] | null;
  name: string | null;
}

const requestSchema = z.object({
  name: nameSchema.nullable(),
  questionIds: z
    .array(z.int())
    .min(1)
    .max(MAX_CHOSEN, `Choose at most ${MAX_CHOSEN} questions, or make them a quiz and export that.`)
    .refine((ids) => new Set(ids).size === ids.length, "A question can be chosen only once.")
    .nullable(),
});

/** Checks that the caller reaches all that the request names, and gives the export's name. */
export async function exportName(ctx: Context, request: ExportRequest): Promise<string> {
  const { courseId, quizId } = request;
  const course = await requireCourse(ctx, courseId, "QUESTIONS_READ");
  const { name, questionIds } = validate(requestSchema, request);
  if (quizId !== null && questionIds !== null) {
    throw new UserError("INVALID_INPUT", "Give a quiz or a list of questions, not both.", "questionIds");
  }
  if (questionIds)
    await requireRows(inCourse(questions(ctx), courseId).select("it.id", "id"), questionIds, "questionIds");
  const quiz = quizId === null ? null : await requireRow(inCourse(quizzes(ctx), courseId), quizId, "quizId");
  return name ?? quiz?.name ?? course.name;
}

export async function buildExport(ctx: Context, request: ExportRequest): Promise<WrittenFile> {
  const results = await ctx.db.transaction(() => loadResults(ctx, request), "REPEATABLE READ");
  return ctx.compute.run("writeExport", request.format, results);
}

async function loadResults(ctx: Context, request: ExportRequest): Promise<Results> {
  const { courseId, format, quizId, questionIds } = request;
  const name = await exportName(ctx, request);
  const chosen = await loadQuestions(ctx, request);
  const hashes = format === "CSV" || format === "XLSX" ? [] : chosen.flatMap(({ content }) => imageHashes(content));
  const calibration = await latestCalibration(ctx, courseId);
  const outdated = { code: "OUTDATED", message: "The course has changed since these figures were calculated." };
  return {
    name,
    kind: quizId === null && questionIds === null ? "BANK" : "TEST",
    questions: chosen,
    images: await inCourse(scoped(ctx, Image), courseId)
      .andWhere("it.hash = ANY(:hashes)", { hashes })
      .getRawMany<Image>(),
    createdAt: new Date(),
    summary: calibration
      ? {
          ...calibration.summary,
          warnings: [...(calibration.outdated ? [outdated] : []), ...calibration.summary.warnings],
        }
      : null,
    students: format === "XLSX" && ctx.caller.permissions.has("STUDENTS_READ") ? await loadStudents(ctx, courseId) : [],
  };
}

async function loadQuestions(
  ctx: Context,
  { courseId, quizId, questionIds }: ExportRequest,
): Promise<ResultQuestion[]> {
  const items =
    quizId === null
      ? null
      : await quizItems(ctx).andWhere(`it."quizId" = :quizId`, { quizId }).orderBy("it.id").getRawMany<QuizItem>();
  const ids = items?.map((item) => item.questionId) ?? questionIds;
  const rows = inCourse(questions(ctx), courseId).orderBy("it.id");
  const stored = await (ids ? rows.andWhere("it.id = ANY(:ids)", { ids }) : rows).getRawMany<CurrentQuestion>();
  const ofStored = [`it."questionId" = ANY(:stored)`, { stored: stored.map(({ id }) => id) }] as const;
  const byQuestion = ({ questionId }: { questionId: number }): number => questionId;
  const estimates = groupBy(
    await currentEstimates(ctx)
      .andWhere(...ofStored)
      .getRawMany<QuestionEstimate>(),
    byQuestion,
  );
  const aliases = groupBy(
    await scoped(ctx, QuestionAlias)
      .andWhere(...ofStored)
      .getRawMany<QuestionAlias>(),
    byQuestion,
  );
  const displayId = displayIdsAmong(stored);

  const byId = new Map<number, ResultQuestion>();
  for (const { id, content } of stored) {
    const [{ difficulty = null, statistics = null, evidence = null } = {}] = estimates.get(id) ?? [];
    const own = (aliases.get(id) ?? []).map((alias) => alias.value);
    byId.set(id, { id: displayId.get(id)!, aliases: own, content, difficulty, statistics, evidence });
  }
  if (items === null) return questionIds?.map((id) => byId.get(id)!) ?? [...byId.values()];
  const { inQuiz } = await import("../formats/question-export.js");
  return inQuiz(
    items.map((item) => ({ ...item, question: item.questionId })),
    (id) => byId.get(id),
  );
}

async function loadStudents(ctx: Context, courseId: number): Promise<ResultStudent[]> {
  const measured = await inCourse(abilities(ctx), courseId).getRawMany<{
    studentId: number;
    ability: ResultStudent["ability"];
  }>();
  const abilityOf = new Map(measured.map(({ studentId, ability }) => [studentId, ability]));
  const sectionRows = await inCourse(sections(ctx), courseId).getRawMany<{ id: number; name: string }>();
  const sectionNames = new Map(sectionRows.map(({ id, name }) => [id, name]));
  const rows = await inCourse(students(ctx), courseId)
    .orderBy("it.name")
    .addOrderBy("it.id")
    .getRawMany<SectionedStudent>();
  return rows
    .filter(({ id }) => abilityOf.has(id))
    .map(({ id, sourceId, name, sectionIds }) => ({
      id: sourceId ?? `#${id}`,
      name,
      sections: sectionIds.map((section) => sectionNames.get(section)!),
      ability: abilityOf.get(id)!,
    }));
}
