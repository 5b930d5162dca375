import { z } from "zod";
import type { Flag } from "../../domain/calibration.js";
import type { Difficulty } from "../../domain/difficulty.js";
import { FileError, UserError } from "../../domain/errors.js";
import { Course, MoodleLink, Platform, Site, Upload } from "../../entities/index.js";
import { digest } from "../../formats/reports.js";
import { AccessError, jobCaller, requirePermission } from "../access.js";
import type { Context } from "../context.js";
import { requireCourse } from "../courses.js";
import { requireEnabled } from "../platforms/login.js";
import { platformOfCourse, siteCourse } from "../platforms/sites.js";
import { requireRow, scoped } from "../scope.js";
import { validate } from "../validation.js";
import { importArrival } from "./arrivals.js";
import { type Outcome, recordOutcomes, type WaitingMark, waitingMarks } from "./deliveries.js";

export interface EntryDifficulty {
  entryId: string;
  courseId: number;
  questionId: number;
  difficulty: Difficulty;
  responseCount: number;
  flags: Flag[];
}

export interface Difficulties {
  digest: string;
  calibrating: boolean;
  questions: EntryDifficulty[] | null;
}

const MARKS_AT_ONCE = 200;
const openingSchema = z.object({
  siteUrl: z.string(),
  siteKey: z.string().regex(/^[0-9a-f]{32}$/, "Give the hash by which the site's backups name it."),
  contextId: z.string().regex(/^[1-9]\d{0,17}$/, "Give the course's id in Moodle."),
  name: z.string().transform((name) =>
    name
      .replace(/\p{Cc}/gu, " ")
      .trim()
      .slice(0, 200),
  ),
});

/**
 * The course that a launch from this Moodle course reaches. One that is new holds nothing but what the plugin will send,
 * so it is open to it at once. For any other it gives null, until an instructor here has allowed the connection.
 */
export async function openCourse(ctx: Context, input: z.input<typeof openingSchema>): Promise<number | null> {
  const siteId = requireConnector(ctx);
  const { siteUrl, siteKey, contextId, name } = validate(openingSchema, input);
  const { platformId } = await ctx.db.manager.findOneByOrFail(Site, { id: siteId });
  const { issuer } = requireEnabled(await ctx.db.manager.findOneByOrFail(Platform, { id: platformId }));
  // A copy of a site, made for testing, has its token and its ids.
  if (siteUrl !== issuer) {
    throw new UserError("WRONG_SITE", `This token is for ${issuer}. Give this site a token of its own.`, "siteUrl");
  }
  return ctx.db.transaction(async () => {
    const isNew = !(await ctx.db.manager.existsBy(Course, { siteId, contextId }));
    const course = await siteCourse(ctx, siteId, contextId, name || `Course ${contextId}`);
    if (isNew) await ctx.db.manager.update(Course, course.id, { connected: true });
    await ctx.db.manager.upsert(MoodleLink, { courseId: course.id, siteKey, contactedAt: new Date() }, ["courseId"]);
    return isNew || course.connected ? course.id : null;
  });
}

export async function closeCourse(ctx: Context, courseId: number): Promise<void> {
  await enter(ctx, courseId);
  await ctx.db.manager.delete(MoodleLink, { courseId });
}

export async function importPackage(ctx: Context, uploadId: number): Promise<void> {
  requireConnector(ctx);
  const { courseId, name, bytes } = await requireRow(scoped(ctx, Upload), uploadId, "uploadId");
  const { inside } = await enter(ctx, courseId);
  await ctx.db.manager.delete(Upload, uploadId);
  const dataset = await ctx.compute.run("readMoodlePackage", { name, bytes });
  if (!dataset) return;
  if (dataset.quizzes.length > 1) throw new FileError(name, null, "a package may hold only one quiz.");
  await importArrival(inside, courseId, { kind: "MOODLE", name: `Moodle: ${name}`, dataset });
}

/** `known` is the digest of what the plugin has, which is then not sent again. */
export async function difficultiesFor(ctx: Context, courseId: number, known: string | null): Promise<Difficulties> {
  const { entryPrefix } = await enter(ctx, courseId);
  const [{ calibrating }] = await ctx.db.query<{ calibrating: boolean }>(
    `SELECT EXISTS (SELECT FROM job WHERE "courseId" = $1 AND kind = 'CALIBRATION' AND status IN ('QUEUED', 'RUNNING'))
     AS calibrating`,
    [courseId],
  );
  const questions = await ctx.db.query<EntryDifficulty>(
    `SELECT substr(value, length($2) + 1) AS "entryId", "courseId", "questionId", difficulty,
       COALESCE((statistics->>'responses')::int, 0) AS "responseCount", COALESCE(statistics->'flags', '[]') AS flags
     FROM question_alias JOIN question_estimate USING ("courseId", "questionId")
     WHERE "courseId" = $1 AND current AND starts_with(value, $2) ORDER BY value`,
    [courseId, entryPrefix],
  );
  const current = digest(questions);
  return { digest: current, calibrating, questions: current === known ? null : questions };
}

/** The next few. Each is offered until it has been reported on. */
export async function marksFor(ctx: Context, courseId: number): Promise<WaitingMark[]> {
  const { entryPrefix } = await enter(ctx, courseId);
  return waitingMarks(ctx, courseId, "MOODLE", entryPrefix, MARKS_AT_ONCE);
}

export async function reportMarks(ctx: Context, courseId: number, outcomes: Outcome[]): Promise<void> {
  await recordOutcomes((await enter(ctx, courseId)).inside, courseId, outcomes);
}

/** The connector has no permission to read or to mark, so these use cases alone do that much on its behalf. */
async function enter(ctx: Context, courseId: number): Promise<{ inside: Context; entryPrefix: string }> {
  requireConnector(ctx);
  await requireCourse(ctx, courseId, "RESPONSES_IMPORT");
  await platformOfCourse(ctx, courseId);
  const link = await ctx.db.manager.findOneBy(MoodleLink, { courseId });
  if (!link) throw new UserError("NOT_OPEN", "Call connectorCourseOpen for this course first.", "courseId");
  return { inside: { ...ctx, caller: jobCaller(courseId) }, entryPrefix: `moodle:${link.siteKey}:entry:` };
}

function requireConnector({ caller }: Context): number {
  if (caller.kind !== "CONNECTOR") throw new AccessError("FORBIDDEN", "This needs a site's connector token.");
  requirePermission(caller, "RESPONSES_IMPORT");
  return caller.token!.siteId!;
}
