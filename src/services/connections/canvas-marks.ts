import { cached, groupBy } from "../../domain/collections.js";
import type { DeliveryStatus } from "../../entities/index.js";
import {
  attemptsOf,
  CLASSIC_QUESTION,
  type ClassicAttempt,
  coursePath,
  pointsOf,
  quizSchema,
  submissionSchema,
} from "../../lms/canvas/classic.js";
import { LmsError } from "../../lms/http.js";
import type { Context } from "../context.js";
import type { CanvasCourse } from "./canvas-grants.js";
import { type Outcome, recordOutcomes, type WaitingMark, waitingMarks } from "./deliveries.js";

/** Each attempt is read just before it is written to, and recorded just after, so a run can break off anywhere. */
export async function writeMarks(ctx: Context, courseId: number, course: CanvasCourse): Promise<void> {
  const waiting = await waitingMarks(ctx, courseId, "CANVAS_CLASSIC", CLASSIC_QUESTION, null);
  const quizzes = new Map<string, Promise<{ assignment_id?: string | null }>>();
  for (const marks of groupBy(waiting, (mark) => mark.attemptId).values()) {
    const { quizId } = marks[0];
    let outcomes: Outcome[];
    try {
      const path = coursePath(course.lmsId, "quizzes", quizId);
      const { assignment_id } = await cached(quizzes, quizId, () => course.canvas.get(path, quizSchema));
      outcomes = await writeAttempt(course, assignment_id, marks);
    } catch (error) {
      if (!(error instanceof LmsError) || error.transient) throw error;
      ctx.log.warn({ courseId, quizId, err: error }, "A mark was not written");
      outcomes = marks.map(({ markId }) => ({ markId, status: error.status === 404 ? "MISSING" : "REFUSED" }));
    }
    await recordOutcomes(ctx, courseId, outcomes);
  }
}

async function writeAttempt(
  { canvas, lmsId }: CanvasCourse,
  assignmentId: string | null | undefined,
  marks: WaitingMark[],
): Promise<Outcome[]> {
  const [{ quizId, userId, startedAt, attemptNumber }] = marks;
  const path = `${coursePath(lmsId, "assignments", assignmentId ?? "", "submissions", userId)}?include[]=submission_history`;
  const minute = (time = NaN): number => Math.floor(time / 60_000);
  const attempts = assignmentId && userId ? attemptsOf(await canvas.get(path, submissionSchema)) : [];
  const alike = attempts.filter(({ submittedAt }) => minute(submittedAt) === minute(startedAt?.getTime()));
  const attempt = alike.length === 1 ? alike[0] : alike.find(({ number }) => number === attemptNumber);
  if (!attempt) return marks.map(({ markId }) => ({ markId, status: "MISSING" }));

  const verdicts = marks.map((mark) => verdictOn(mark, attempt));
  const questions = marks
    .filter((_, at) => verdicts[at] === "WRITE")
    .map((mark) => [mark.questionId, { score: mark.score, comment: newComment(mark, attempt) }]);
  if (questions.length > 0) {
    await canvas.change("PUT", coursePath(lmsId, "quizzes", quizId, "submissions", attempt.submissionId), {
      quiz_submissions: [{ attempt: attempt.number, questions: Object.fromEntries(questions) }],
    });
  }
  return verdicts.map((verdict, at) => ({
    markId: marks[at].markId,
    status: verdict === "WRITE" ? "WRITTEN" : verdict,
  }));
}

/**
 * Undefined leaves Canvas's comment as it is. One that came from here goes with the mark that it explained. Canvas keeps
 * no history of comments, so ours follows a teacher's and never replaces it.
 */
function newComment(mark: WaitingMark, { answers }: ClassicAttempt): string | undefined {
  const held = String(answers.find(({ question_id }) => question_id === mark.questionId)?.more_comments ?? "");
  const ours = [mark.lastFeedback, mark.feedback].find((text) => text && `\n\n${held}`.endsWith(`\n\n${text}`));
  const theirs = ours ? held.slice(0, -ours.length).trimEnd() : held;
  const comment = [theirs, mark.feedback].filter(Boolean).join("\n\n");
  return comment === held ? undefined : comment;
}

/** Canvas does not say who gave a mark or when, so one is replaced only if it is ours, or its marker here had seen it. */
function verdictOn(mark: WaitingMark, attempt: ClassicAttempt): DeliveryStatus | "WRITE" {
  const answer = attempt.answers.find(({ question_id }) => question_id === mark.questionId);
  if (!answer) return "MISSING";
  const points = pointsOf(answer);
  const holds = (share: number | null): boolean =>
    points === null || share === null ? points === share : Math.abs(points - share * mark.maxScore) < 1e-4;
  const replaceable = points === null || holds(mark.replaces) || holds(mark.lastWritten);
  if (holds(mark.share) && (!replaceable || newComment(mark, attempt) === undefined)) return "WRITTEN";
  if (!replaceable) return "KEPT";
  // Canvas's API cannot make an answer unmarked again.
  return mark.share === null ? "REFUSED" : "WRITE";
}
