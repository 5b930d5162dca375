import { cached } from "../../domain/collections.js";
import {
  Attempt,
  Section,
  SectionStudent,
  Student,
  StudentAlias,
  type StudentUndoLog,
  type UndoLog,
} from "../../entities/index.js";
import type { Context } from "../context.js";
import { mergeStudents } from "./merge-students.js";
import type { ImportPlan } from "./plan.js";
import { updateRows } from "./update-rows.js";

const LOG_ENTRIES_A_STATEMENT = 4000;

/** By student id, for those who were there before the import. */
export type StudentLogs = Map<number, StudentUndoLog>;

/** Writes the students, and fills in their ids. */
export async function writeStudents(
  ctx: Context,
  courseId: number,
  plan: ImportPlan,
  log: UndoLog,
  logs: StudentLogs,
): Promise<void> {
  const { db } = ctx;
  const ids = plan.ids.students;
  const nameOf = (student: number): string | null => plan.dataset.students[student].name;
  for (const { kept, gone } of plan.merges) {
    const own = cached(logs, kept, (): StudentUndoLog => ({}));
    (own.merges ??= []).push(await mergeStudents(ctx, kept, gone));
  }

  const sections = new Map((await db.manager.findBy(Section, { courseId })).map(({ name, id }) => [name, id]));
  const missing = [...new Set(plan.students.flatMap((write) => write.sections))].filter((name) => !sections.has(name));
  for (const { name, id } of await db.insert(
    Section,
    missing.map((name) => ({ courseId, name })),
  )) {
    sections.set(name, id);
    log.added.sections.push(id);
  }

  const held = plan.students.filter(({ student }) => ids[student] !== 0);
  for (const { student, named, aliases, sections: names } of held) {
    Object.assign(
      cached(logs, ids[student], () => ({})),
      { named, aliases, sectionIds: names.map((name) => sections.get(name)) },
    );
  }
  await updateRows(
    db,
    Student,
    held.filter(({ named }) => named).map(({ student }) => ({ id: ids[student], name: nameOf(student) })),
  );
  const fresh = plan.students.filter(({ student }) => ids[student] === 0);
  const added = await db.insertMany(
    Student,
    fresh.map(({ student }) => ({ courseId, name: nameOf(student) })),
    "id",
  );
  fresh.forEach(({ student }, index) => (ids[student] = added[index].id));
  log.added.students = added.map(({ id }) => id);

  await db.insertMany(
    StudentAlias,
    plan.students.flatMap(({ student, aliases }) =>
      aliases.map((alias) => ({ courseId, studentId: ids[student], ...alias })),
    ),
  );
  await db.insertMany(
    SectionStudent,
    plan.students.flatMap((write) =>
      write.sections.map((name) => ({ sectionId: sections.get(name)!, studentId: ids[write.student] })),
    ),
  );
}

/** Writes the attempts, and fills in their ids. */
export async function writeAttempts({ db }: Context, courseId: number, plan: ImportPlan, log: UndoLog): Promise<void> {
  const { ids, dataset } = plan;
  const fieldsOf = (index: number): Pick<Attempt, "number" | "finished" | "startedAt" | "zoneless"> => {
    const { number, finished, startedAt, zoneless } = dataset.attempts[index];
    return { number, finished, zoneless, startedAt: startedAt === null ? null : new Date(startedAt) };
  };
  const changed = plan.attempts
    .filter((index) => ids.attempts[index] !== 0)
    .map((index) => ({ id: ids.attempts[index], ...fieldsOf(index) }));
  log.before.attempts = await db.query(
    `SELECT id, number, finished, "startedAt", zoneless FROM attempt WHERE id = ANY($1)`,
    [changed.map(({ id }) => id)],
  );
  await updateRows(db, Attempt, changed);

  const fresh = plan.attempts.filter((index) => ids.attempts[index] === 0);
  const added = await db.insertMany(
    Attempt,
    fresh.map((index) => {
      const { quiz, student } = dataset.attempts[index];
      return { courseId, quizId: ids.quizzes[quiz], studentId: ids.students[student], ...fieldsOf(index) };
    }),
    "id",
  );
  fresh.forEach((index, at) => (ids.attempts[index] = added[at].id));
  log.added.attempts = added.map(({ id }) => id);
}

/** A few at a time: PostgreSQL needs many times a JSON document's size to read it, and the embedded one never shrinks. */
export async function writeStudentLogs({ db }: Context, undoId: number, logs: StudentLogs): Promise<void> {
  let batch: { studentId: number; log: StudentUndoLog }[] = [];
  let [entries, left] = [0, logs.size];
  for (const [studentId, log] of logs) {
    batch.push({ studentId, log });
    entries += 1 + (log.responses?.length ?? 0);
    if (--left > 0 && entries < LOG_ENTRIES_A_STATEMENT) continue;
    await db.query(
      `INSERT INTO import_student_undo ("undoId", "studentId", log)
       SELECT $1, "studentId", log FROM jsonb_to_recordset($2) AS fresh ("studentId" int, log jsonb)`,
      [undoId, JSON.stringify(batch)],
    );
    [batch, entries] = [[], 0];
  }
}
