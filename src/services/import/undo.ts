import { UserError } from "../../domain/errors.js";
import { counted, listed, quoted } from "../../domain/phrases.js";
import {
  Attempt,
  Import,
  ImportUndo,
  Question,
  QuestionAlias,
  QuestionVersion,
  Quiz,
  QuizItem,
  type StudentMerge,
  type UndoLog,
} from "../../entities/index.js";
import type { Context } from "../context.js";
import { evidenceChanged } from "../courses.js";
import { partStudents } from "./merge-students.js";
import { updateRows } from "./update-rows.js";

/** The responses in an undo's logs of students, as `logged`. The undo's id is $1. */
const LOGGED = `(SELECT entry.* FROM import_student_undo,
  jsonb_to_recordset(log->'responses') AS entry ("attemptId" int, "questionId" int, before jsonb)
  WHERE "undoId" = $1) AS logged`;
const sameResponse = (a: string, b: string): string =>
  `(${a}."attemptId", ${a}."questionId") = (${b}."attemptId", ${b}."questionId")`;

/** Puts back what an import changed, and keeps what was done in Itemwise since. Call it inside `changeCourse`. */
export async function revertImport(ctx: Context, { id, courseId }: Import, discardMarks: boolean): Promise<void> {
  const undo = await ctx.db.manager.findOneBy(ImportUndo, { importId: id });
  if (undo) {
    await refuseIfBuiltOn(ctx, undo);
    if (!discardMarks) await refuseIfMarked(ctx, undo);
    await restoreQuestions(ctx, undo.log);
    await restoreResponses(ctx, undo);
    await restoreQuizzes(ctx, undo.log);
    await removeQuestions(ctx, courseId, undo.log);
    await restoreStudents(ctx, undo);
    await partMergedStudents(ctx, undo);
    await ctx.db.manager.delete(ImportUndo, undo.id);
    await evidenceChanged(ctx, courseId);
  }
  await ctx.db.manager.update(Import, id, { state: "UNDONE" });
}

async function refuseIfBuiltOn({ db }: Context, { id, courseId, quizIds, log }: ImportUndo): Promise<void> {
  const changed = [...log.added.questions, ...log.before.questions.map((question) => question.id)];
  const [later] = await db.query<Pick<Import, "fileNames">>(
    `SELECT "fileNames" FROM import_undo AS undo JOIN import ON import.id = "importId"
     WHERE undo."courseId" = $1 AND undo.id > $2 AND ("quizIds" && $3 OR "questionIds" && $4) ORDER BY undo.id DESC LIMIT 1`,
    [courseId, id, quizIds, changed],
  );
  if (!later) return;
  throw new UserError(
    "UNDO_BLOCKED",
    `The later import of ${listed(later.fileNames.map(quoted))} builds on this one. Undo that first.`,
    "id",
  );
}

async function refuseIfMarked({ db }: Context, { id, log }: ImportUndo): Promise<void> {
  const [{ count }] = await db.query<{ count: number }>(
    `SELECT count(DISTINCT ("attemptId", "questionId"))::int AS count FROM mark
     WHERE id > $3 AND origin NOT IN ('LMS', 'KEY') AND ("attemptId" = ANY($2)
       OR ("attemptId", "questionId") IN (SELECT "attemptId", "questionId" FROM ${LOGGED} WHERE before IS NULL))`,
    [id, log.added.attempts, log.lastMarkId],
  );
  if (count === 0) return;
  const message = `${counted(count, "answer")} from this import ${count === 1 ? "has" : "have"} been marked in Itemwise. Confirm that those marks are to go with it.`;
  throw new UserError("HAS_MARKS", message, "discardMarks");
}

async function restoreQuestions({ db }: Context, { added, before }: UndoLog): Promise<void> {
  const removed = new Set(before.versions.map((version) => version.questionId));
  await db.insert(
    Question,
    before.questions.filter(({ id }) => removed.has(id)),
  );
  await db.insert(QuestionVersion, before.versions);
  // A question that has been edited or deleted here since stays as it now is.
  const untouched = await db.query<{ id: number }>(
    `SELECT q.id FROM question q JOIN question_version v ON (v."questionId", v.number) = (q.id, q.version) WHERE v.id = ANY($1)`,
    [added.versions],
  );
  const ids = new Set(untouched.map(({ id }) => id));
  await updateRows(
    db,
    Question,
    before.questions
      .filter(({ id }) => ids.has(id))
      .map(({ id, sourceId, version, placeholder }) => ({ id, sourceId, version, placeholder })),
  );
  await updateRows(
    db,
    Question,
    before.questions.map(({ id, known }) => ({ id, known })),
  );

  const present = await existing(
    db,
    "question",
    before.questions.map(({ id }) => id),
  );
  const aliases = before.aliases.filter(({ questionId }) => present.has(questionId));
  await db.query(`DELETE FROM question_alias WHERE "questionId" = ANY($1) OR ("courseId" = $2 AND value = ANY($3))`, [
    [...present],
    aliases[0]?.courseId ?? 0,
    aliases.map(({ value }) => value),
  ]);
  await db.insert(QuestionAlias, aliases);
}

async function restoreResponses({ db }: Context, { id, log }: ImportUndo): Promise<void> {
  await db.query("DELETE FROM attempt WHERE id = ANY($1)", [log.added.attempts]);
  await updateRows(db, Attempt, log.before.attempts);
  await db.query(
    `DELETE FROM response USING ${LOGGED} WHERE ${sameResponse("response", "logged")} AND before IS NULL`,
    [id],
  );
  await db.query(
    `DELETE FROM mark USING ${LOGGED} WHERE ${sameResponse("mark", "logged")} AND id > $2 AND origin = 'LMS'`,
    [id, log.lastMarkId],
  );
  // A mark given here since stands, on the scale that it was given on.
  await db.query(
    `UPDATE response SET "questionId" = was."questionId", "versionId" = was."versionId", chosen = was.chosen, slot = was.slot,
       text = CASE WHEN (before->'hadText')::boolean THEN response.text END,
       (status, score, origin, "maxScore", "sourceScore") = (
         SELECT response.status, response.score, response.origin, response."maxScore",
           was."sourceScore" * response."maxScore" / NULLIF(was."maxScore", 0) WHERE since.marked
         UNION ALL SELECT was.status, was.score, was.origin, was."maxScore", was."sourceScore" WHERE NOT since.marked)
     FROM ${LOGGED}, jsonb_populate_record(NULL::response, before) AS was,
       LATERAL (SELECT EXISTS (SELECT FROM mark WHERE ${sameResponse("mark", "logged")} AND mark.id > $2) AS marked) AS since
     WHERE ${sameResponse("response", "logged")} AND before IS NOT NULL
       AND EXISTS (SELECT FROM question WHERE id = was."questionId")`,
    [id, log.lastMarkId],
  );
}

async function restoreQuizzes({ db }: Context, { added, before }: UndoLog): Promise<void> {
  await db.query(`DELETE FROM quiz WHERE id = ANY($1) AND NOT EXISTS (SELECT FROM attempt WHERE "quizId" = quiz.id)`, [
    added.quizzes,
  ]);
  await updateRows(
    db,
    Quiz,
    before.quizzes.map(({ id, name, aliases }) => ({ id, name, aliases })),
  );
  const quizzes = await existing(
    db,
    "quiz",
    before.quizzes.map(({ id }) => id),
  );
  const questions = await existing(
    db,
    "question",
    before.items.map(({ questionId }) => questionId),
  );
  await db.query(`DELETE FROM quiz_item WHERE "quizId" = ANY($1)`, [[...quizzes]]);
  await db.insert(
    QuizItem,
    before.items.filter(({ quizId, questionId }) => quizzes.has(quizId) && questions.has(questionId)),
  );
}

/** Those that have since been edited here, or put in another quiz, stay. */
async function removeQuestions({ db }: Context, courseId: number, { added }: UndoLog): Promise<void> {
  await db.query(
    `DELETE FROM question q WHERE id = ANY($1) AND NOT EXISTS (SELECT FROM quiz_item WHERE "questionId" = q.id)
       AND NOT EXISTS (SELECT FROM response WHERE "questionId" = q.id)
       AND NOT EXISTS (SELECT FROM question_version WHERE "questionId" = q.id AND "editedHere")`,
    [added.questions],
  );
  // Students may have answered one of the import's versions in Itemwise. It then stays, and is the current one again.
  await db.query(
    `DELETE FROM question_version v USING question q WHERE v.id = ANY($1) AND q.id = v."questionId" AND v.number > q.version
       AND NOT EXISTS (SELECT FROM response WHERE "questionId" = q.id AND "versionId" = v.id)`,
    [added.versions],
  );
  await db.query(
    `UPDATE question q SET version = v.number FROM (SELECT "questionId", max(number) AS number FROM question_version
       WHERE id = ANY($1) GROUP BY 1) AS v WHERE q.id = v."questionId" AND v.number > q.version`,
    [added.versions],
  );
  await db.query(
    `DELETE FROM image WHERE "courseId" = $1 AND hash = ANY($2)
       AND NOT EXISTS (SELECT FROM question_version WHERE "courseId" = $1 AND strpos(content::text, hash) > 0)`,
    [courseId, added.images],
  );
}

/** A student who has since signed in, or sat another quiz, stays. */
async function restoreStudents({ db }: Context, { id, log }: ImportUndo): Promise<void> {
  await db.query(
    `DELETE FROM student s WHERE id = ANY($1) AND NOT EXISTS (SELECT FROM attempt WHERE "studentId" = s.id)
       AND NOT EXISTS (SELECT FROM student_alias WHERE "studentId" = s.id AND kind = 'LTI_SUBJECT')`,
    [log.added.students],
  );
  await db.query(
    `DELETE FROM student_alias a USING import_student_undo u, jsonb_to_recordset(u.log->'aliases') AS gained (kind text, value text)
     WHERE "undoId" = $1 AND (a."studentId", a.kind, a.value) = (u."studentId", gained.kind, gained.value)
       AND NOT EXISTS (SELECT FROM attempt JOIN import_undo later ON "quizId" = ANY(later."quizIds")
         WHERE "studentId" = u."studentId" AND later.id > $1)`,
    [id],
  );
  await db.query(
    `DELETE FROM section_student s USING import_student_undo u
     WHERE "undoId" = $1 AND s."studentId" = u."studentId" AND u.log->'sectionIds' @> to_jsonb(s."sectionId")`,
    [id],
  );
  await db.query(
    `UPDATE student SET name = NULL FROM import_student_undo u WHERE "undoId" = $1 AND student.id = "studentId" AND u.log->>'named' = 'true'`,
    [id],
  );
  await db.query(
    `DELETE FROM section WHERE id = ANY($1) AND NOT EXISTS (SELECT FROM section_student WHERE "sectionId" = section.id)`,
    [log.added.sections],
  );
}

async function partMergedStudents(ctx: Context, { id }: ImportUndo): Promise<void> {
  const rows = await ctx.db.query<{ studentId: number; merges: StudentMerge[] }>(
    `SELECT "studentId", log->'merges' AS merges FROM import_student_undo WHERE "undoId" = $1 AND log->'merges' IS NOT NULL`,
    [id],
  );
  for (const { studentId, merges } of rows) {
    for (const merge of merges.reverse()) await partStudents(ctx, studentId, merge);
  }
}

async function existing(db: Context["db"], table: "question" | "quiz", ids: number[]): Promise<Set<number>> {
  return new Set(
    (await db.query<{ id: number }>(`SELECT id FROM ${table} WHERE id = ANY($1)`, [ids])).map(({ id }) => id),
  );
}
