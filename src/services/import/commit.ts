import type { Dataset } from "../../domain/dataset.js";
import { UserError } from "../../domain/errors.js";
import type { FileSummary, ImportSummary } from "../../domain/import.js";
import { counted } from "../../domain/phrases.js";
import { Import, ImportUndo, type UndoLog } from "../../entities/index.js";
import { jobCaller } from "../access.js";
import type { Context } from "../context.js";
import { evidenceChanged } from "../courses.js";
import { withoutErased } from "../erasure.js";
import { withPermittedNames } from "../names.js";
import { applyCorrectedKeys } from "./corrected-keys.js";
import { loadHeldCourse } from "./held-course.js";
import { olderExports } from "./older-exports.js";
import type { ImportPlan } from "./plan.js";
import { removeQuestions, writeQuestions, writeQuizzes } from "./write-questions.js";
import { writeResponses } from "./write-responses.js";
import { writeAttempts, writeStudentLogs, writeStudents, type StudentLogs } from "./write-students.js";

/** What is to be imported. */
export interface Arrival {
  dataset: Dataset;
  files: FileSummary[];
}

export async function previewImport(ctx: Context, row: Import, arrival: Arrival): Promise<ImportSummary> {
  return { ...(await planFor(ctx, row, arrival)).summary, files: arrival.files };
}

/** Call it inside `changeCourse`, so that the plan is made for the course as it is when written. */
export async function commitImport(ctx: Context, row: Import, arrival: Arrival): Promise<void> {
  const plan = await planFor(ctx, row, arrival);
  if (!plan.summary.changesNothing) await write(ctx, row, plan);
  const quizzes = plan.summary.quizzes.map((quiz, at) => ({
    ...quiz,
    quizId: plan.ids.quizzes[plan.about.quizzes[at]],
  }));
  const summary = { ...plan.summary, quizzes, files: arrival.files };
  await ctx.db.manager.update(Import, row.id, { state: "COMMITTED", summary, committedAt: new Date() });
}

async function planFor(
  ctx: Context,
  { courseId, quizId, mayHoldStudents }: Import,
  { dataset, files }: Arrival,
): Promise<ImportPlan> {
  if (dataset.students.length > 0 && !mayHoldStudents) {
    throw new UserError(
      "FORBIDDEN",
      "These files hold students' work, and you may import only questions. Export them without user data.",
    );
  }
  // Those who may import need not be allowed to read what is stored, and the plan shows them none of it.
  const reader = { ...ctx, caller: jobCaller(courseId) };
  const held = await ctx.db.transaction(() => loadHeldCourse(reader, courseId), "REPEATABLE READ");
  const storable = await withPermittedNames(ctx, courseId, withHashedEmails(ctx, courseId, dataset));
  const admitted = await withoutErased(ctx, courseId, storable, files.length > 0);
  const plan = await ctx.compute.run("planImport", held, admitted, quizId);
  // A connection tells how things stand now, but a file can be of any age.
  const older = files.length > 0 ? await olderExports(ctx, plan) : [];
  return older.length > 0 ? ctx.compute.run("planImport", held, admitted, quizId, older) : plan;
}

/** Some schools use the email as the student's id, so it is the value that counts, not its kind. */
function withHashedEmails({ keys }: Context, courseId: number, dataset: Dataset): Dataset {
  const students = dataset.students.map((student) => {
    const aliases = student.aliases.map((alias) =>
      alias.kind === "EMAIL" || (alias.value.includes("@") && alias.kind !== "LTI_SUBJECT")
        ? { kind: "EMAIL" as const, value: keys.emailHash(courseId, alias.value) }
        : alias,
    );
    return { ...student, id: "", name: student.name?.includes("@") ? null : student.name, aliases };
  });
  return { ...dataset, students };
}

async function write(ctx: Context, { id: importId, courseId }: Import, plan: ImportPlan): Promise<void> {
  const [{ lastMarkId }] = await ctx.db.query<UndoLog>(`SELECT COALESCE(max(id), 0) AS "lastMarkId" FROM mark`);
  const log: UndoLog = {
    added: { questions: [], versions: [], quizzes: [], sections: [], students: [], attempts: [], images: [] },
    before: { questions: [], versions: [], aliases: [], quizzes: [], items: [], attempts: [] },
    lastMarkId,
  };
  const studentLogs: StudentLogs = new Map();
  await writeQuestions(ctx, courseId, plan, log);
  await writeQuizzes(ctx, courseId, plan, log);
  await writeStudents(ctx, courseId, plan, log, studentLogs);
  await writeAttempts(ctx, courseId, plan, log);
  await writeResponses(ctx, courseId, plan, log, studentLogs);
  await removeQuestions(ctx, plan, log);

  const quizIds = [...new Set([...plan.about.quizzes, ...plan.quizzes])].map((index) => plan.ids.quizzes[index]);
  const about = plan.about.questions.map((index) => plan.questions.wordings[index].questionId);
  const questionIds = [...new Set([...about, ...log.before.questions.map(({ id }) => id)])];
  const [undo] = await ctx.db.insertMany(ImportUndo, [{ courseId, importId, quizIds, questionIds, log }], "id");
  await writeStudentLogs(ctx, undo.id, studentLogs);
  await evidenceChanged(ctx, courseId);

  const rescored = await applyCorrectedKeys(ctx, courseId, questionIds);
  if (rescored > 0) {
    const message = `The key that was corrected in Itemwise has rescored ${counted(rescored, "answer")} that the files mark by the old one.`;
    plan.summary.warnings.push({ code: "RESCORED_BY_OUR_KEY", message });
  }
}
