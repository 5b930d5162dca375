import type { ObjectLiteral, SelectQueryBuilder } from "typeorm";
import type { Permission } from "../domain/access.js";
import { UserError } from "../domain/errors.js";
import type { StudentDataKind } from "../domain/privacy.js";
import * as entities from "../entities/index.js";
import { requirePermission, type StudentRead } from "./access.js";
import type { Context } from "./context.js";

export type Rows<Row extends ObjectLiteral> = SelectQueryBuilder<Row>;
/** The rows of one kind that a caller may see. */
export type Source<Row extends ObjectLiteral> = (ctx: Context) => Rows<Row>;

interface ReadRule {
  permission: Permission;
  /** The column that names the course, where it is not `courseId`. */
  course?: string;
  /** SQL for the student whom a row is about. */
  student?: string;
  /** What the access log calls it, where that is not `ANSWERS`. */
  data?: StudentDataKind;
  /** For rows that could be about any student: SQL for those that a caller who does not see all students may read. */
  harmless?: string;
  /** For the same caller: a column that can quote a student's data, and SQL for what they get in its place. */
  quoting?: [column: string, masked: string];
}

const QUESTIONS: ReadRule = { permission: "QUESTIONS_READ" };
const OF_STUDENT: ReadRule = { permission: "STUDENTS_READ", student: `it."studentId"` };
const RESULTS: ReadRule = { ...OF_STUDENT, data: "RESULTS" };
const OWN = `it."tokenId" = :callerToken`;
const WITHHELD = "The cause may name a student, so only an instructor sees it.";
const JOB_ERROR = `CASE WHEN it.kind IN ('IMPORT', 'CANVAS_SYNC', 'ROSTER', 'PASSBACK')
  AND NOT EXISTS (SELECT FROM import WHERE "jobId" = it.id AND "tokenId" = :callerToken)
  THEN jsonb_set(it.error, '{message}', '"${WITHHELD}"') ELSE it.error END`;
const OF_ATTEMPT: ReadRule = {
  permission: "STUDENTS_READ",
  student: `(SELECT "studentId" FROM attempt WHERE id = it."attemptId")`,
};

/** Who may read what. An entity that is not listed cannot be read at all. */
const READ_RULES = new Map<object, ReadRule>([
  [entities.Course, { permission: "COURSE_READ", course: "id" }],
  [entities.Token, { permission: "COURSE_MANAGE" }],
  [entities.Member, { permission: "COURSE_MANAGE", student: `it."studentId"` }],
  [entities.Platform, { permission: "ADMINISTER" }],
  [entities.Site, { permission: "ADMINISTER" }],
  [entities.LmsCourse, { permission: "COURSE_READ" }],
  [entities.ConnectedQuiz, { ...QUESTIONS, quoting: ["problem", `CASE WHEN it.problem <> '' THEN '${WITHHELD}' END`] }],
  [entities.MarkDelivery, OF_ATTEMPT],
  [entities.Activity, QUESTIONS],
  [entities.Participant, RESULTS],
  [entities.AnswerSheet, OF_ATTEMPT],
  [entities.Upload, { permission: "QUESTIONS_IMPORT", harmless: OWN }],
  [entities.Import, { permission: "QUESTIONS_IMPORT", harmless: `${OWN} OR it.summary->>'holdsStudents' = 'false'` }],
  [entities.Question, QUESTIONS],
  [entities.QuestionVersion, QUESTIONS],
  [entities.QuestionAlias, QUESTIONS],
  [entities.QuestionEstimate, QUESTIONS],
  [entities.Quiz, QUESTIONS],
  [entities.QuizItem, QUESTIONS],
  [entities.Image, QUESTIONS],
  [entities.Material, QUESTIONS],
  [entities.BloomRating, QUESTIONS],
  [entities.Calibration, QUESTIONS],
  [entities.TrainedModel, QUESTIONS],
  [entities.Job, { ...QUESTIONS, quoting: ["error", JOB_ERROR] }],
  [entities.Section, QUESTIONS],
  [entities.Student, { permission: "STUDENTS_READ", student: "it.id", data: "STUDENTS" }],
  [entities.StudentAlias, { ...OF_STUDENT, data: "STUDENTS" }],
  [entities.StudentAbility, RESULTS],
  [entities.Attempt, OF_STUDENT],
  [entities.Response, OF_ATTEMPT],
  [entities.Mark, OF_ATTEMPT],
  [entities.GradeSuggestion, OF_ATTEMPT],
  [entities.MarkingTask, OF_ATTEMPT],
  [entities.ReviewRequest, OF_ATTEMPT],
  [entities.AccessEntry, { permission: "COURSE_MANAGE", student: `it."studentId"` }],
  [entities.Approval, { permission: "STUDENTS_READ" }],
]);

const readOf = new WeakMap<object, StudentRead>();

/**
 * The one place where reading is scoped: the rows, under the alias `it`, that this caller may see. Narrow them with
 * `andWhere` (`where` would drop the scope) and fetch them raw.
 */
export function scoped<Row extends ObjectLiteral>(ctx: Context, entity: new () => Row): Rows<Row> {
  const rule = READ_RULES.get(entity);
  if (!rule) throw new Error(`No rule says who may read ${entity.name}.`);
  const { caller } = ctx;
  const read = { data: rule.data ?? "ANSWERS" };
  requirePermission(caller, rule.permission, read);

  const rows = ctx.db.manager.createQueryBuilder(entity, "it").select("it.*");
  if (rule.permission === "STUDENTS_READ") readOf.set(rows, read);
  if (caller.reads && !caller.courseIds) {
    const getRawMany = rows.getRawMany.bind(rows);
    rows.getRawMany = async <Found>() => noteCourses(ctx, rows, await getRawMany<Found>());
  }
  if (caller.courseIds) {
    rows.andWhere(`it."${rule.course ?? "courseId"}" = ANY(:callerCourses)`, { callerCourses: caller.courseIds });
  }
  if (rule.student && caller.member?.sectionIds) {
    rows.andWhere(
      `${rule.student} IN (SELECT "studentId" FROM section_student WHERE "sectionId" = ANY(:callerSections))`,
      {
        callerSections: caller.member.sectionIds,
      },
    );
  }
  if (!caller.permissions.has("STUDENTS_READ") || caller.member?.sectionIds) {
    const callerToken = caller.token?.id ?? null;
    if (rule.harmless) rows.andWhere(rule.harmless, { callerToken });
    if (rule.quoting) {
      const [column, masked] = rule.quoting;
      const others = rows.expressionMap.mainAlias!.metadata.columns.filter(
        ({ databaseName }) => databaseName !== column,
      );
      rows.select(others.map(({ databaseName }) => `it."${databaseName}"`).join()).addSelect(masked, column);
      rows.setParameters({ callerToken });
    }
  }
  return rows;
}

/** The admin reaches every course, so only the rows that they fetch can tell the access log which one they were in. */
export function noteCourses<Found>({ caller }: Context, rows: Rows<ObjectLiteral>, found: Found[]): Found[] {
  if (!caller.reads || caller.courseIds) return found;
  const column = READ_RULES.get(rows.expressionMap.mainAlias!.target as object)?.course ?? "courseId";
  for (const row of found as ObjectLiteral[]) if (row[column]) caller.reads.courseIds.add(row[column]);
  return found;
}

/** For rows that are only counted, which shows nobody's data and so stays out of the access log. */
export function onlyCounted<Row extends ObjectLiteral>({ caller }: Context, rows: Rows<Row>): Rows<Row> {
  caller.reads?.made.delete(readOf.get(rows)!);
  return rows;
}

/** The entities that can be read, each with SQL for the student whom a row is about, if there is one. */
export function readableEntities(): { entity: new () => ObjectLiteral; student?: string }[] {
  return Array.from(READ_RULES, ([entity, { student }]) => ({ entity: entity as new () => ObjectLiteral, student }));
}

export function sourceOf<Row extends ObjectLiteral>(entity: new () => Row): Source<Row> {
  return (ctx) => scoped(ctx, entity);
}

export function inCourse<Row extends ObjectLiteral>(rows: Rows<Row>, courseId: number): Rows<Row> {
  return rows.andWhere(`it."courseId" = :courseId`, { courseId });
}

/** A row in another course reads as one that does not exist. */
export async function requireRow<Row extends ObjectLiteral>(rows: Rows<Row>, id: number, field = "id"): Promise<Row> {
  const row = await rows.andWhere("it.id = :id", { id }).getRawOne<Row>();
  if (!row) throw notFound(rows.expressionMap.mainAlias!.metadata.name, field);
  return row;
}

/** The rows with these ids, in that order; each must exist. */
export async function requireRows<Row extends { id: number }>(
  rows: Rows<Row>,
  ids: number[],
  field: string,
): Promise<Row[]> {
  const found = await rows.andWhere("it.id = ANY(:ids)", { ids }).getRawMany<Row>();
  const byId = new Map(found.map((row) => [row.id, row]));
  if (ids.some((id) => !byId.has(id))) throw notFound(rows.expressionMap.mainAlias!.metadata.name, field);
  return ids.map((id) => byId.get(id)!);
}

export function notFound(kind: string, field: string): UserError {
  return new UserError("NOT_FOUND", `No ${kind.replace(/\B[A-Z]/g, " $&").toLowerCase()} has that id.`, field);
}
