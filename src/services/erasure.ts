import type { Dataset, StudentAlias as Alias } from "../domain/dataset.js";
import { counted } from "../domain/phrases.js";
import { ResponseTableBuilder } from "../domain/response-table.js";
import { ErasedAlias, Installation, TrainedModel, Upload } from "../entities/index.js";
import { aliasKey } from "../formats/join/students.js";
import { recordAccess } from "./access-log.js";
import type { App, Context } from "./context.js";
import { changeCourse, evidenceChanged } from "./courses.js";
import { concealed, forgetQuotedCells } from "./names.js";
import { requireRow } from "./scope.js";
import { students } from "./students.js";

/** Deletes a student with all that is theirs, and recalibrates the course without them. */
export async function eraseStudent(ctx: Context, id: number): Promise<void> {
  const { courseId } = await requireRow(students(ctx), id);
  await changeCourse(ctx, courseId, "STUDENTS_WRITE", async () => {
    await deleteStudents(ctx, courseId, [id], null);
    // A file that waits to be imported may hold them too.
    await ctx.db.manager.delete(Upload, { courseId });
    await ctx.db.manager.delete(TrainedModel, { courseId });
    await evidenceChanged(ctx, courseId);
  });
  await ctx.inference.forgetPersonalTexts();
}

/** `expiredAt` is null for an erasure on request. Call it inside `changeCourse`. */
export async function deleteStudents(
  ctx: Context,
  courseId: number,
  ids: number[],
  expiredAt: Date | null,
): Promise<void> {
  const aliases = await ctx.db.query<Alias>(`SELECT kind, value FROM student_alias WHERE "studentId" = ANY($1)`, [ids]);
  await ctx.db.query(
    `INSERT INTO erased_alias ("courseId", hash, "expiredAt") SELECT $1, unnest($2::text[]), $3
     ON CONFLICT ("courseId", hash) DO UPDATE SET "expiredAt" = $3 WHERE erased_alias."expiredAt" IS NOT NULL`,
    [courseId, [...new Set(aliases.map((alias) => hashOf(ctx, courseId, alias)))], expiredAt],
  );
  await ctx.db.query("DELETE FROM student WHERE id = ANY($1)", [ids]);
  await ctx.db.manager.increment(Installation, { id: 1 }, "erasures", 1);
  await forgetQuotedCells(ctx, courseId);
  await recordAccess(ctx, "ERASED", courseId);
}

/** For aliases, with any email already hashed: up to what time their student's work is erased, or null for none. */
async function erasedUntil(app: App, courseId: number): Promise<(aliases: Alias[]) => number | null> {
  const rows = await app.db.manager.findBy(ErasedAlias, { courseId });
  const times = new Map(rows.map(({ hash, expiredAt }) => [hash, expiredAt?.getTime() ?? Infinity]));
  return (aliases) => {
    const own = times.size === 0 ? [] : aliases.flatMap((alias) => times.get(hashOf(app, courseId, alias)) ?? []);
    return own.length === 0 ? null : Math.max(...own);
  };
}

/** A test for whether these aliases, with any email already hashed, are an erased student's. */
export async function erasedIn(app: App, courseId: number): Promise<(aliases: Alias[]) => boolean> {
  const until = await erasedUntil(app, courseId);
  return (aliases) => until(aliases) !== null;
}

/**
 * An LMS goes on exporting a student who was erased here. One whose retention time ran out may take the course again,
 * so their later work is let in, and so is work with no date in a file that someone chose to upload.
 */
export async function withoutErased(app: App, courseId: number, dataset: Dataset, uploaded: boolean): Promise<Dataset> {
  const until = await erasedUntil(app, courseId);
  const cutoffs = dataset.students.map(({ aliases }) => until(aliases));
  if (cutoffs.every((cutoff) => cutoff === null)) return dataset;
  const isAdmitted = ({ student, startedAt }: Dataset["attempts"][number]): boolean =>
    cutoffs[student] === null || (startedAt ?? (uploaded ? Date.now() : 0)) >= cutoffs[student];
  const returned = new Set(dataset.attempts.filter(isAdmitted).map(({ student }) => student));
  const kept = [...cutoffs.keys()].filter((index) => cutoffs[index] === null || returned.has(index));
  if (kept.length === dataset.students.length && dataset.attempts.every(isAdmitted)) return dataset;

  const newIndex = new Map(kept.map((student, index) => [student, index]));
  const { start, question, status, score, chosen, text } = dataset.responses;
  const attempts: Dataset["attempts"] = [];
  const responses = new ResponseTableBuilder();
  dataset.attempts.forEach((attempt, index) => {
    const student = newIndex.get(attempt.student);
    if (student === undefined || !isAdmitted(attempt)) return;
    for (let row = start[index]; row < start[index + 1]; row++) {
      responses.add(attempts.length, question[row], status[row], score[row], {
        chosen: chosen?.[row],
        text: text?.[row],
      });
    }
    attempts.push({ ...attempt, student });
  });
  const gone = dataset.students.length - kept.length;
  const what = gone > 0 ? counted(gone, "student") : counted(dataset.attempts.length - attempts.length, "attempt");
  const message = `Left out, having been erased from this course: ${what}.`;
  return {
    ...dataset,
    students: kept.map((index) => dataset.students[index]),
    attempts,
    responses: responses.build(attempts.length),
    warnings: [...dataset.warnings, { code: "ERASED_STUDENTS", message }],
  };
}

/** The same however the id is spelt, and whether or not names were kept at the time. */
function hashOf(app: App, courseId: number, alias: Alias): string {
  return app.keys.hash("erased", `${courseId}:${aliasKey(concealed(app, courseId, alias))}`);
}
