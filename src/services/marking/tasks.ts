import { passedOver, type TaskKind } from "../../analysis/marking/loop.js";
import { UserError } from "../../domain/errors.js";
import { MarkingTask, type Mark, type Response } from "../../entities/index.js";
import type { Context } from "../context.js";
import { changeCourse } from "../courses.js";
import { appendMarks, marks, validMark, type NewMark } from "../marks.js";
import { questions } from "../questions.js";
import { ofResponses, responses, type ResponseKey } from "../responses.js";
import { inCourse, notFound, requireRow, sourceOf } from "../scope.js";
import { loadSheets } from "./sheets.js";
import { changeMarking, type Marking, type Suggested } from "./state.js";

export interface TaskRequest {
  questionId: number | null;
  kind: TaskKind | null;
  skip: boolean;
}

export interface HandedTask extends MarkingTask {
  marking: Marking;
  lead: Suggested;
}

/** After this, a marker is taken to have left, and the answers go to others. */
const CLAIM = "10 minutes";
const MOST_ALIKE = 50;

const tasks = sourceOf(MarkingTask);

export function markerOf({ caller }: Context): string {
  return caller.member ? `member ${caller.member.id}` : `token ${caller.token?.id}`;
}

/** Hands the caller an answer that nobody else holds. Asking again before marking it gives the same one. */
export function nextTask(
  ctx: Context,
  quizId: number,
  request: TaskRequest,
): Promise<{ task: HandedTask | null; marking: Marking }> {
  return changeMarking(ctx, quizId, async (marking) => {
    const { loop, quiz } = marking;
    if (request.questionId !== null) {
      await requireRow(inCourse(questions(ctx), quiz.courseId), request.questionId, "questionId");
    }
    const marker = markerOf(ctx);
    const recent = await ctx.db.query<MarkingTask>(
      `SELECT * FROM marking_task WHERE "quizId" = $1 AND status <> 'DONE' AND "createdAt" > now() - interval '${CLAIM}'`,
      [quizId],
    );
    const advised = loop.advice().action === "MARK" ? "MARK" : "SPOT_CHECK";
    // A draw from one question would not be a draw from the quiz.
    const kind = request.kind ?? (request.questionId === null ? advised : "MARK");
    if (kind === "SPOT_CHECK" && request.questionId !== null) {
      throw new UserError(
        "INVALID_INPUT",
        "Spot checks are drawn from the whole quiz. Leave out the question.",
        "questionId",
      );
    }

    const held = recent.find((task) => task.marker === marker && task.status === "OPEN");
    const still = held && marking.suggestions.find(({ response }) => keyOf(response) === keyOf(held));
    const isWanted = ({ questionId }: ResponseKey): boolean => (request.questionId ?? questionId) === questionId;
    if (still && !request.skip && isWanted(held) && (request.kind ?? held.kind) === held.kind) {
      return { task: { ...held, marking, lead: still }, marking };
    }
    if (held && request.skip) await ctx.db.manager.update(MarkingTask, held.id, { status: (held.status = "SKIPPED") });
    await ctx.db.manager.delete(MarkingTask, { quizId, marker, status: "OPEN" });

    const taken = new Set(
      recent
        .filter((task) => (task.marker === marker) === (task.status === "SKIPPED"))
        .flatMap(({ attemptId, questionId, copies, alike, status }) =>
          [attemptId, ...copies, ...(status === "OPEN" ? alike : [])].map((id) => keyOf({ attemptId: id, questionId })),
        ),
    );
    const isFree = ({ response }: Suggested): boolean =>
      marking.isVisible(response) && isWanted(response) && !taken.has(keyOf(response));
    const lead = loop.next(kind, isFree);
    if (!lead) return { task: null, marking };

    const attemptIds = (group: Suggested[]): number[] => group.filter(isFree).map(({ response }) => response.attemptId);
    const { attemptId, questionId } = lead.response;
    const [task] = await ctx.db.insert(MarkingTask, [
      {
        ...{ courseId: quiz.courseId, quizId, attemptId, questionId, kind, marker },
        copies: attemptIds(loop.copiesOf(lead).slice(1)),
        alike: kind === "MARK" ? attemptIds(loop.alike(lead)).slice(0, MOST_ALIKE) : [],
        suggested: lead.share,
        confidence: lead.confidence,
      },
    ]);
    return { task: { ...task, marking, lead }, marking };
  });
}

/** Gives one mark to the task's answer, to its copies and to the like answers named. Resolves to the quiz's id. */
export async function submitTask(
  ctx: Context,
  id: number,
  input: { score: number; feedback?: string | null },
  alike: ResponseKey[],
): Promise<number> {
  const { courseId } = await requireRow(tasks(ctx), id, "taskId");
  return changeCourse(ctx, courseId, "MARK", async () => {
    const task = await requireRow(tasks(ctx), id, "taskId");
    if (task.marker !== markerOf(ctx)) throw notFound("MarkingTask", "taskId");
    const { questionId, quizId } = task;
    if (alike.some((key) => key.questionId !== questionId || !task.alike.includes(key.attemptId))) {
      throw new UserError("INVALID_INPUT", "Name only answers from this task's list of like answers.", "alikeIds");
    }
    const keys = [task, ...alike, ...task.copies.map((attemptId) => ({ attemptId, questionId }))];
    const group = await ofResponses(responses(ctx), keys).andWhere("it.score IS NULL").getRawMany<Response>();
    const lead = group.find(({ attemptId }) => attemptId === task.attemptId);
    if (!lead || task.status === "DONE") {
      throw new UserError(
        "ALREADY_MARKED",
        "This answer has been marked in the meantime. Ask for the next one.",
        "taskId",
      );
    }
    const { score, feedback } = validMark(input, lead.maxScore);
    const fresh = group.map(({ attemptId, maxScore }): NewMark => ({
      attemptId,
      questionId,
      feedback,
      score: maxScore === lead.maxScore ? score : (score * maxScore) / lead.maxScore,
      origin: attemptId === task.attemptId && task.kind === "SPOT_CHECK" ? "RANDOM_PICK" : "MODEL_PICK",
    }));
    await appendMarks(ctx, courseId, fresh);
    await ctx.db.manager.update(MarkingTask, id, { status: "DONE" });
    if (task.kind === "SPOT_CHECK") await countPassedOver(ctx, task);
    return quizId;
  });
}

/** Logs the marks that this spot check's draw passed over again, unchanged, as the random picks that they now are. */
async function countPassedOver(ctx: Context, task: MarkingTask): Promise<void> {
  const sheets = await loadSheets(ctx, task.quizId);
  const drawn = sheets.flatMap((sheet) => sheet.responses).find((response) => keyOf(response) === keyOf(task));
  const passed = drawn ? sheets.flatMap((sheet) => passedOver(sheet.responses, drawn.draw)) : [];
  if (passed.length === 0) return;
  const log = await ofResponses(marks(ctx), passed).orderBy("it.id").getRawMany<Mark>();
  const latest = new Map(log.map((mark) => [keyOf(mark), mark]));
  await appendMarks(
    ctx,
    task.courseId,
    [...latest.values()].map((mark) => ({ ...mark, origin: "RANDOM_PICK" })),
  );
  // Nobody has marked them anew, so the LMS must not be sent them again, nor as later than they are.
  await ctx.db.query(
    `WITH copy AS (
       UPDATE mark SET replaces = was.replaces, "memberId" = was."memberId", "createdAt" = was."createdAt" FROM mark was
       WHERE was.id = ANY($1) AND (mark."attemptId", mark."questionId") = (was."attemptId", was."questionId") AND mark.id > was.id
       RETURNING mark.id, was.id AS "markId")
     INSERT INTO mark_delivery ("courseId", "attemptId", "questionId", "markId", status)
     SELECT "courseId", "attemptId", "questionId", copy.id, status FROM copy JOIN mark_delivery USING ("markId")`,
    [[...latest.values()].map(({ id }) => id)],
  );
}

export interface Comment {
  text: string;
  share: number;
  uses: number;
}

/** For each question, the feedback given before, in any quiz, most used first. */
export async function commentsOn(ctx: Context, questionIds: readonly number[]): Promise<Comment[][]> {
  const rows = await marks(ctx)
    .select([`it."questionId" AS "questionId"`, "it.feedback AS text", `count(DISTINCT it."attemptId")::int AS uses`])
    .addSelect(`mode() WITHIN GROUP (ORDER BY it.score / r."maxScore")`, "share")
    .innerJoin("response", "r", `(r."attemptId", r."questionId") = (it."attemptId", it."questionId")`)
    .andWhere(
      `it."questionId" = ANY(:questionIds) AND it.feedback <> '' AND it.score IS NOT NULL AND r."maxScore" > 0`,
      { questionIds },
    )
    .groupBy(`it."questionId", it.feedback`)
    .orderBy("uses", "DESC")
    .addOrderBy("text")
    .getRawMany<Comment & { questionId: number }>();
  return questionIds.map((id) => rows.filter(({ questionId }) => questionId === id).slice(0, 50));
}

export function keyOf({ attemptId, questionId }: ResponseKey): string {
  return `${attemptId} ${questionId}`;
}
