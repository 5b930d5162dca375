import type { MarkOrigin } from "../../domain/mark.js";
import { CanvasGrant, ConnectedQuiz, Course, type Mark, MoodleLink, type Quiz } from "../../entities/index.js";
import type { App, Context } from "../context.js";
import { enqueueOnce } from "../jobs.js";

/** Those that a person gave or approved. A changed key rescores here alone, since the LMS has a regrade of its own. */
export const WRITTEN_BACK: MarkOrigin[] = ["RANDOM_PICK", "MODEL_PICK", "INSTRUCTOR_PICK", "SUGGESTION"];

/** The plugin's task runs every five minutes, so after this long it has been stopped. */
const MOODLE_SILENCE_MS = 24 * 3600_000;

const NEW_QUIZZES_LIMIT =
  "Canvas gives other tools no way to set the mark of a question in a New Quiz, so marks given here cannot be written back.";

/** Whether marks reach a quiz through a connection, and why or why not. Null for a quiz that no connection brought. */
export async function writeBackOf(app: App, quiz: Quiz): Promise<{ writes: boolean; message: string } | null> {
  const { manager } = app.db;
  const { courseId } = quiz;
  const connected = await manager.findOneBy(ConnectedQuiz, { courseId, quizId: quiz.id });
  if (!connected) return null;
  if (connected.kind === "CANVAS_NEW") return { writes: false, message: NEW_QUIZZES_LIMIT };

  const lms = connected.kind === "MOODLE" ? "Moodle" : "Canvas";
  const writes =
    connected.kind === "MOODLE"
      ? (await manager.existsBy(Course, { id: courseId, connected: true })) &&
        isInTouch(await manager.findOneBy(MoodleLink, { courseId }))
      : await manager.existsBy(CanvasGrant, { courseId });
  const message = writes
    ? `Marks that you give or approve are written to the attempts in ${lms}, and so to its gradebook, within a few minutes. A mark that someone has since given by hand there stays.`
    : `The connection to ${lms} is off, so marks given here are not written back until it is on again.`;
  return { writes, message };
}

export function isInTouch(link: MoodleLink | null): boolean {
  return link !== null && Date.now() - link.contactedAt.getTime() < MOODLE_SILENCE_MS;
}

/** For marks that have just been logged. */
export async function prepareWriteBack(ctx: Context, courseId: number, logged: Mark[]): Promise<void> {
  const ids = logged.filter(({ origin }) => WRITTEN_BACK.includes(origin)).map(({ id }) => id);
  if (ids.length === 0) return;
  await ctx.db.query(
    `UPDATE mark SET replaces = r."sourceScore" FROM response r WHERE mark.id = ANY($1) AND mark.origin <> 'SUGGESTION'
       AND mark.score IS NOT NULL
       AND (r."attemptId", r."questionId") = (mark."attemptId", mark."questionId") AND r."sourceScore" IS NOT NULL`,
    [ids],
  );
  await requestWriteBack(ctx, courseId);
}

/** Moodle's plugin comes for its marks; Canvas has to be sent them. */
export async function requestWriteBack(ctx: Context, courseId: number): Promise<void> {
  if (await ctx.db.manager.existsBy(CanvasGrant, { courseId })) {
    await enqueueOnce(ctx, { courseId, kind: "CANVAS_SYNC", payload: { marksOnly: true } });
  }
}
