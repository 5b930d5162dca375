import { isDeepStrictEqual } from "node:util";
import { keyCredit } from "../analysis/key-credit.js";
import { ResponseStatus } from "../domain/dataset.js";
import { UserError } from "../domain/errors.js";
import type { QuestionContent } from "../domain/question.js";
import { Question, type QuestionVersion, type Response } from "../entities/index.js";
import { requirePermission } from "./access.js";
import type { Context } from "./context.js";
import { evidenceChanged } from "./courses.js";
import { reorder } from "./dataset-responses.js";
import type { Listing } from "./listing.js";
import { appendMarks } from "./marks.js";
import { type QuestionInput, readDraft, usualCredit } from "./question-input.js";
import { changeQuestion } from "./question-review.js";
import { addVersion, type CurrentQuestion, questionVersions } from "./questions.js";
import { type Regrading, regradingsFor } from "./regrading.js";
import { listResponses, responses } from "./responses.js";

export interface KeyCorrection {
  correctOptions?: number[] | null;
  acceptedAnswers?: QuestionInput["acceptedAnswers"] | null;
  dryRun: boolean;
}

type PlacedResponse = Response & { quizId: number; studentId: number };

export interface MarkChange extends Pick<
  PlacedResponse,
  "attemptId" | "questionId" | "quizId" | "studentId" | "maxScore"
> {
  before: number;
  after: number;
}

export interface Rescoring {
  question: CurrentQuestion;
  changes: MarkChange[];
  /** Marked responses that were left alone: their answer is unknown, or a person marked them here. */
  unknownAnswers: number;
  markedByHand: number;
  regradings: Regrading[];
}

/** An LMS rounds marks to two decimals. A difference under this share of the marks is only that. */
const ROUNDING = 0.015;

/**
 * Saves a corrected key as a new version and rescores the responses to this wording through the mark log. Only answers
 * that the correction bears on change, so a mark that was overridden in the LMS stands. With no change of key, every
 * answer is scored afresh by the current one.
 */
export function correctKey(ctx: Context, id: number, correction: KeyCorrection): Promise<Rescoring> {
  requirePermission(ctx.caller, "STUDENTS_WRITE");
  return changeQuestion(ctx, id, async (before) => {
    const content = withKey(before.content, correction);
    const corrected = !isDeepStrictEqual(content, before.content);
    const plan = await planRescoring(ctx, before, content, corrected);
    const regradings = await regradingsFor(ctx, "KEY", plan.changes);
    if (correction.dryRun) return { ...plan, question: before, regradings };

    const { courseId } = before;
    if (corrected) {
      await ctx.db.manager.update(Question, id, {
        dismissals: before.dismissals.filter(({ code }) => code !== "MISKEY"),
      });
    }
    const question = corrected ? await addVersion(ctx, before, content) : before;
    // First, so that the calibration starts at once and not after the pause that follows a mark.
    if (corrected || plan.changes.length > 0) await evidenceChanged(ctx, courseId);
    const marks = plan.changes.map(({ attemptId, after }) => ({
      attemptId,
      questionId: id,
      score: after,
      origin: "KEY" as const,
    }));
    await appendMarks(ctx, courseId, marks);
    return { ...plan, question, regradings };
  });
}

/** The responses whose mark here now differs from the source's because of a corrected key. */
export function listRescored(ctx: Context): Listing<Response> {
  const listing = listResponses(ctx, "questionId");
  listing.rows.andWhere(`it.origin = 'KEY' AND abs(it.score - it."sourceScore") > ${ROUNDING} * it."maxScore"`);
  return listing;
}

function withKey(before: QuestionContent, { correctOptions, acceptedAnswers }: KeyCorrection): QuestionContent {
  let content = before;
  if (correctOptions) content = { ...content, options: rekeyed(content, correctOptions) };
  if (acceptedAnswers) {
    if (content.type !== "SHORT_ANSWER" && content.type !== "NUMERIC") {
      throw new UserError(
        "INVALID_INPUT",
        "Only a short-answer or numeric question has accepted answers.",
        "acceptedAnswers",
      );
    }
    content = readDraft({ acceptedAnswers }, content).content;
  }
  if (keyCredit(content, { chosen: 0, text: "" }) === null) {
    const message =
      "Only a choice, true/false, numeric or short-answer question with a right answer can be rescored. Mark this one's responses one by one.";
    throw new UserError("NO_KEY", message, "id");
  }
  return content;
}

function rekeyed({ type, options }: QuestionContent, right: number[]): QuestionContent["options"] {
  if (right.length === 0 || right.some((option) => !options[option])) {
    const message =
      options.length > 0
        ? `Name at least one option, each from 0 to ${options.length - 1}.`
        : "This question has no options.";
    throw new UserError("INVALID_INPUT", message, "correctOptions");
  }
  const marked = options.map((option, index) => ({ ...option, correct: right.includes(index) }));
  if (isDeepStrictEqual(marked, options)) return options;
  // The old key takes the penalty, if there was one, that the new key carried.
  const penalty = Math.min(0, ...right.map((option) => options[option].credit));
  return marked.map((option, index) => {
    if (type === "MULTIPLE_CHOICE" || option.correct)
      return { ...option, credit: usualCredit(option.correct, marked, type) };
    return options[index].correct ? { ...option, credit: penalty } : option;
  });
}

async function planRescoring(
  ctx: Context,
  { id, wordingHash, content: previous }: CurrentQuestion,
  content: QuestionContent,
  corrected: boolean,
): Promise<Omit<Rescoring, "question" | "regradings">> {
  const versions = await questionVersions(ctx)
    .andWhere(`it."questionId" = :id AND it."wordingHash" = :wordingHash`, { id, wordingHash })
    .getRawMany<QuestionVersion>();
  const answeredUnder = new Map(versions.map((version) => [version.id, version.content]));
  const rows = await responses(ctx)
    .innerJoin("attempt", "attempt", `attempt.id = it."attemptId"`)
    .addSelect(`attempt."quizId"`, "quizId")
    .addSelect(`attempt."studentId"`, "studentId")
    .andWhere(`it."questionId" = :id AND it.status = ${ResponseStatus.MARKED}`, { id })
    .andWhere(`it."versionId" = ANY(:versionIds)`, { versionIds: [...answeredUnder.keys()] })
    .orderBy(`it."attemptId"`)
    .getRawMany<PlacedResponse>();

  const plan = { changes: [] as MarkChange[], unknownAnswers: 0, markedByHand: 0 };
  for (const { attemptId, quizId, studentId, maxScore, versionId, origin, chosen, text, score, sourceScore } of rows) {
    if (origin !== null && origin !== "LMS" && origin !== "KEY") plan.markedByHand++;
    else if (content.options.length > 0 ? chosen === 0 : text === null) plan.unknownAnswers++;
    else {
      const original = answeredUnder.get(versionId)!;
      const answer = { chosen: reorder(chosen, original.options, content.options), text };
      const credit = keyCredit(content, answer)!;
      if (corrected && origin === "KEY" && credit === keyCredit(previous, answer)) continue;
      const unaffected = corrected && credit === keyCredit(original, { chosen, text });
      const after = unaffected ? (sourceScore ?? credit * maxScore) : credit * maxScore;
      if (Math.abs(after - score!) > ROUNDING * maxScore) {
        plan.changes.push({ attemptId, questionId: id, quizId, studentId, maxScore, before: score!, after });
      }
    }
  }
  return plan;
}
