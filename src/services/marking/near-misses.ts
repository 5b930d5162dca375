import { nearMisses, type NearMiss } from "../../analysis/marking/near-misses.js";
import { groupBy } from "../../domain/collections.js";
import { ResponseStatus } from "../../domain/dataset.js";
import { UserError } from "../../domain/errors.js";
import type { Response } from "../../entities/index.js";
import type { Context } from "../context.js";
import { changeCourse } from "../courses.js";
import { appendMarks } from "../marks.js";
import { questions, type CurrentQuestion } from "../questions.js";
import { responses } from "../responses.js";
import { requireRow } from "../scope.js";

export type StoredNearMiss = NearMiss<Response & { text: string; share: number }>;

/** For each question, among the answers to its present wording that no person has marked. */
export async function nearMissesOf(ctx: Context, asked: readonly CurrentQuestion[]): Promise<StoredNearMiss[][]> {
  const keyed = asked.filter(({ content }) => content.acceptedAnswers.length > 0);
  const rows = await responses(ctx)
    .addSelect(`it.score / it."maxScore"`, "share")
    .andWhere(`it."questionId" = ANY(:ids)`, { ids: keyed.map(({ id }) => id) })
    .andWhere(
      `it."versionId" IN (SELECT id FROM question_version WHERE "questionId" = ANY(:ids) AND "wordingHash" = ANY(:wordings))`,
      {
        wordings: keyed.map(({ wordingHash }) => wordingHash),
      },
    )
    .andWhere(
      `it.status = ${ResponseStatus.MARKED} AND it.text IS NOT NULL AND it.score < it."maxScore" AND it."maxScore" > 0`,
    )
    .andWhere(`(it.origin IS NULL OR it.origin IN ('LMS', 'KEY'))`)
    .orderBy(`it."attemptId"`)
    .getRawMany<StoredNearMiss["responses"][number]>();
  const byQuestion = groupBy(rows, ({ questionId }) => questionId);
  return asked.map(({ id, content }) => nearMisses(content, byQuestion.get(id) ?? []));
}

/** Gives those near misses the credit of the key's entry that they stand for. */
export async function acceptNearMisses(ctx: Context, questionId: number, texts: string[]): Promise<CurrentQuestion> {
  const { courseId } = await requireRow(questions(ctx), questionId, "questionId");
  return changeCourse(ctx, courseId, "MARK", async () => {
    const question = await requireRow(questions(ctx), questionId, "questionId");
    const [offered] = await nearMissesOf(ctx, [question]);
    const accepted = offered.filter(({ text }) => texts.includes(text));
    if (accepted.length < new Set(texts).size) {
      throw new UserError("INVALID_INPUT", "Name only texts from the question's present list of near misses.", "texts");
    }
    const fresh = accepted.flatMap(({ responses, credit }) =>
      responses.map(({ attemptId, maxScore }) => ({
        attemptId,
        questionId,
        score: credit * maxScore,
        origin: "INSTRUCTOR_PICK" as const,
      })),
    );
    await appendMarks(ctx, courseId, fresh);
    return question;
  });
}
