import type { Dataset, StudentAlias as Alias } from "../domain/dataset.js";
import { counted } from "../domain/phrases.js";
import { ResponseTableBuilder } from "../domain/response-table.js";
import { ErasedAlias, Student, StudentAlias, Upload } from "../entities/index.js";
import type { App, Context } from "./context.js";
import { changeCourse, evidenceChanged } from "./courses.js";
import { requireRow } from "./scope.js";
import { students } from "./students.js";

/** Deletes a student with all that is theirs, and recalibrates the course without them. */
export async function eraseStudent(ctx: Context, id: number): Promise<void> {
  const { courseId } = await requireRow(students(ctx), id);
  await changeCourse(ctx, courseId, "STUDENTS_WRITE", async () => {
    const aliases = await ctx.db.manager.findBy(StudentAlias, { studentId: id });
    await ctx.db.query(
      `INSERT INTO erased_alias ("courseId", hash) SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING`,
      [courseId, aliases.map((alias) => hashOf(ctx, courseId, alias))],
    );
    await ctx.db.manager.delete(Student, id);
    // A file that waits to be imported may hold them too.
    await ctx.db.manager.delete(Upload, { courseId });
    await evidenceChanged(ctx, courseId);
  });
  await ctx.inference.forgetPersonalTexts();
}

/** A test for whether these aliases, with any email already hashed, are an erased student's. */
export async function erasedIn(app: App, courseId: number): Promise<(aliases: Alias[]) => boolean> {
  const hashes = new Set((await app.db.manager.findBy(ErasedAlias, { courseId })).map(({ hash }) => hash));
  return (aliases) => hashes.size > 0 && aliases.some((alias) => hashes.has(hashOf(app, courseId, alias)));
}

/** An LMS goes on exporting a student who was erased here. */
export async function withoutErased(app: App, courseId: number, dataset: Dataset): Promise<Dataset> {
  const isErased = await erasedIn(app, courseId);
  const kept = [...dataset.students.keys()].filter((index) => !isErased(dataset.students[index].aliases));
  if (kept.length === dataset.students.length) return dataset;

  const newIndex = new Map(kept.map((student, index) => [student, index]));
  const { start, question, status, score, chosen, text } = dataset.responses;
  const attempts: Dataset["attempts"] = [];
  const responses = new ResponseTableBuilder();
  dataset.attempts.forEach((attempt, index) => {
    const student = newIndex.get(attempt.student);
    if (student === undefined) return;
    for (let row = start[index]; row < start[index + 1]; row++) {
      responses.add(attempts.length, question[row], status[row], score[row], {
        chosen: chosen?.[row],
        text: text?.[row],
      });
    }
    attempts.push({ ...attempt, student });
  });
  const message = `Left out, having been erased from this course: ${counted(dataset.students.length - kept.length, "student")}.`;
  return {
    ...dataset,
    students: kept.map((index) => dataset.students[index]),
    attempts,
    responses: responses.build(attempts.length),
    warnings: [...dataset.warnings, { code: "ERASED_STUDENTS", message }],
  };
}

function hashOf({ keys }: App, courseId: number, { kind, value }: Alias): string {
  return keys.hash("erased", `${courseId}:${kind}:${value}`);
}
