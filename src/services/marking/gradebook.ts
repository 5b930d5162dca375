import { gradebookOf, type GradebookFile } from "../../analysis/marking/gradebook.js";
import { counted } from "../../domain/phrases.js";
import { ResponseStatus, type DatasetStudent, type StudentAlias } from "../../domain/dataset.js";
import { UserError } from "../../domain/errors.js";
import { Upload, type Quiz } from "../../entities/index.js";
import type { GradebookRow } from "../../formats/gradebook.js";
import { requirePermission } from "../access.js";
import { writeBackOf } from "../connections/write-back.js";
import type { Context } from "../context.js";
import { concealed, isHashed } from "../names.js";
import { quizzes } from "../quizzes.js";
import { inCourse, requireRow, scoped } from "../scope.js";
import { asStored } from "../student-identity.js";
import { attempts } from "../students.js";

/** Where approved marks will go. */
export interface Destination {
  kind: "PASSBACK" | "GRADEBOOK_FILE";
  message: string;
  /** Whether the gradebook file needs a file that names the students, because too little is stored to identify them. */
  needsRoster: boolean;
}

export async function destinationOf(ctx: Context, quiz: Quiz): Promise<Destination> {
  const [{ linked }] = await ctx.db.query<{ linked: boolean | null }>(
    `SELECT bool_or("lineItemUrl" IS NOT NULL) AS linked
     FROM activity JOIN participant ON "activityId" = activity.id WHERE "quizId" = $1`,
    [quiz.id],
  );
  if (linked) {
    const message =
      "Each student's total goes to the gradebook by itself, as soon as all their answers have a mark that a person gave or approved.";
    return { kind: "PASSBACK", message, needsRoster: false };
  }
  const connection = await writeBackOf(ctx, quiz);
  if (connection?.writes) return { kind: "PASSBACK", message: connection.message, needsRoster: false };
  const lms = quiz.source === "MOODLE" ? "Moodle" : quiz.source === "CANVAS" ? "Canvas" : "your LMS";
  const totals = await attemptTotals(ctx, quiz);
  const isKnown = (alias: StudentAlias): boolean => alias.kind !== "LTI_SUBJECT" && !isHashed(alias);
  const unknown = new Set(
    totals.filter(({ student }) => !student.aliases.some(isKnown)).map(({ student }) => student.id),
  );
  const roster = ` Only hashes of their emails or ids are stored, so to identify ${counted(unknown.size, "student")} in it you will be asked for the file of responses again.`;
  return {
    kind: "GRADEBOOK_FILE",
    message: `${connection?.message ?? "Marks given here cannot be written back to this quiz."} When you finish, download the students' totals as a file that the gradebook of ${lms} imports.${unknown.size > 0 ? roster : ""}`,
    needsRoster: unknown.size > 0,
  };
}

/** Only marks that a person gave or approved count. `rosterId` is an upload that holds the students' email addresses. */
export async function exportGradebook(
  ctx: Context,
  quizId: number,
  outOf: number | null,
  rosterId: number | null,
): Promise<GradebookFile> {
  requirePermission(ctx.caller, "STUDENTS_READ");
  const quiz = await requireRow(quizzes(ctx), quizId, "quizId");
  if (outOf !== null && !(outOf > 0 && outOf <= 1e6))
    throw new UserError("INVALID_INPUT", "Give a maximum above 0.", "outOf");
  const plain = rosterId === null ? new Map<string, string>() : await aliasesIn(ctx, quiz.courseId, rosterId);
  const totals = await attemptTotals(ctx, quiz);
  for (const { student } of totals) {
    student.aliases = student.aliases.flatMap((alias): StudentAlias[] =>
      !isHashed(alias) ? [alias] : plain.has(alias.value) ? [{ ...alias, value: plain.get(alias.value)! }] : [],
    );
  }
  return gradebookOf(quiz, totals, outOf);
}

/** By their keyed hashes. The upload is deleted, as after an import. */
async function aliasesIn(ctx: Context, courseId: number, uploadId: number): Promise<Map<string, string>> {
  const { name, bytes } = await requireRow(inCourse(scoped(ctx, Upload), courseId), uploadId, "rosterUploadId");
  await ctx.db.manager.delete(Upload, uploadId);
  const { students } = await ctx.compute.run("readFiles", [{ name, bytes }]);
  const aliases = students.flatMap((student) => student.aliases);
  return new Map(
    asStored(ctx, courseId, aliases).map((alias, at) => [concealed(ctx, courseId, alias).value, aliases[at].value]),
  );
}

async function attemptTotals(ctx: Context, quiz: Quiz): Promise<(GradebookRow & { awaiting: boolean })[]> {
  return attempts(ctx)
    .select([`COALESCE(sum(r.score), 0) AS total`, `sum(r."maxScore") AS "maxScore"`])
    .addSelect(`bool_or(r.status = ${ResponseStatus.AWAITING_MARK})`, "awaiting")
    .addSelect(
      `(SELECT json_build_object('id', s.id::text, 'name', s.name, 'aliases', (
         SELECT COALESCE(json_agg(json_build_object('kind', kind, 'value', value) ORDER BY value), '[]')
         FROM student_alias WHERE "studentId" = s.id)) FROM student s WHERE s.id = it."studentId")`,
      "student",
    )
    .innerJoin("response", "r", `r."attemptId" = it.id`)
    .andWhere(`it."quizId" = :quizId AND it.finished`, { quizId: quiz.id })
    .groupBy("it.id")
    .orderBy("it.id")
    .getRawMany<GradebookRow & { awaiting: boolean; student: DatasetStudent }>();
}
