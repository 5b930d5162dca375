import { isStaff } from "../../domain/access.js";
import { UserError } from "../../domain/errors.js";
import { type Job, LmsCourse, Member } from "../../entities/index.js";
import { LmsError } from "../../lms/http.js";
import type { Person } from "../../lms/person.js";
import { fetchRoster } from "../../lms/roster.js";
import type { Context } from "../context.js";
import { changeCourse, evidenceChanged, requireCourse } from "../courses.js";
import { erasedIn } from "../erasure.js";
import { enqueueOnce, type JobHandler } from "../jobs.js";
import { asStored, identifyStudents } from "../student-identity.js";
import { protocolOf } from "./protocol.js";
import { platformOfCourse } from "./sites.js";

const FRESH_MS = 3600_000;

export function startRosterSync(ctx: Context, courseId: number): Promise<Job> {
  return changeCourse(ctx, courseId, "STUDENTS_WRITE", async () => {
    await requireRosterUrl(ctx, courseId);
    return request(ctx, courseId);
  });
}

export async function requestRosterIfStale(ctx: Context, course: LmsCourse): Promise<void> {
  const age = Date.now() - (course.rosterRequestedAt?.getTime() ?? 0);
  if (course.rosterUrl && age > FRESH_MS) await request(ctx, course.courseId);
}

async function request(ctx: Context, courseId: number): Promise<Job> {
  await ctx.db.manager.update(LmsCourse, { courseId }, { rosterRequestedAt: new Date() });
  return enqueueOnce(ctx, { courseId, kind: "ROSTER" });
}

async function requireRosterUrl(ctx: Context, courseId: number): Promise<string> {
  const { rosterUrl } = (await ctx.db.manager.findOneBy(LmsCourse, { courseId })) ?? {};
  if (rosterUrl) return rosterUrl;
  throw new UserError(
    "NO_ROSTER",
    "No LMS has offered this course's roster. Ask the admin to allow the tool the Names and Roles service, then " +
      "open Itemwise from the course again.",
  );
}

export const syncRoster: JobHandler = async (ctx, { courseId }, report) => {
  const { contextId } = await requireCourse(ctx, courseId, "STUDENTS_WRITE");
  const platform = await platformOfCourse(ctx, courseId);
  const source = { contextId: contextId!, rosterUrl: await requireRosterUrl(ctx, courseId) };
  await report(0.1, "Reading the roster");
  const people = await fetchRoster(protocolOf(ctx, platform), platform.product, source).catch((error: unknown) => {
    if (!(error instanceof LmsError) || error.transient) throw error;
    const remedy = "Ask the admin to check that the tool may use the Names and Roles service.";
    throw new UserError("LMS_REFUSED", `The roster could not be read. ${error.message} ${remedy}`);
  });

  await changeCourse(ctx, courseId, "STUDENTS_WRITE", async () => {
    // Moodle's roster calls a non-editing teacher a learner, though their launch says otherwise.
    const members = await ctx.db.manager.findBy(Member, { courseId });
    const staff = new Set(members.filter(({ role }) => isStaff(role)).map(({ subject }) => subject));
    const isStudent = ({ role, testUser, subject }: Person): boolean =>
      role === "STUDENT" && !testUser && !staff.has(subject);
    // Only their own launch brings back a student who was erased.
    const isErased = await erasedIn(ctx, courseId);
    await enrol(
      ctx,
      courseId,
      people.filter((person) => isStudent(person) && !isErased(asStored(ctx, courseId, person.aliases))),
    );
    await leaveUncounted(
      ctx,
      courseId,
      people.filter((person) => !isStudent(person)).map(({ subject }) => subject),
    );
    await ctx.db.manager.update(LmsCourse, { courseId }, { rosterSyncedAt: new Date() });
  });
};

/** Finds or creates these students, and puts them in the sections that the LMS gives. Returns their ids. */
export async function enrol(ctx: Context, courseId: number, people: Person[]): Promise<number[]> {
  const studentIds = await identifyStudents(ctx, courseId, people);
  const placed = people.flatMap(({ sections }, index) => (sections ? { id: studentIds[index], sections } : []));
  if (placed.length === 0) return studentIds;

  const places = placed.flatMap(({ id, sections }) => sections.map((name) => ({ id, name })));
  const names = [...new Set(places.map(({ name }) => name))];
  await ctx.db.query(`INSERT INTO section ("courseId", name) SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING`, [
    courseId,
    names,
  ]);
  await ctx.db.query(
    `UPDATE lms_course SET "sectionNames" = ARRAY(SELECT unnest("sectionNames") UNION SELECT unnest($2::text[]))
     WHERE "courseId" = $1`,
    [courseId, names],
  );
  await ctx.db.query(
    `DELETE FROM section_student WHERE "studentId" = ANY($2) AND "sectionId" IN (
       SELECT id FROM section JOIN lms_course USING ("courseId") WHERE "courseId" = $1 AND name = ANY("sectionNames"))`,
    [courseId, placed.map(({ id }) => id)],
  );
  await ctx.db.query(
    `INSERT INTO section_student ("sectionId", "studentId")
     SELECT section.id, place.id FROM unnest($2::int[], $3::text[]) AS place(id, name) JOIN section USING (name)
     WHERE "courseId" = $1 ON CONFLICT DO NOTHING`,
    [courseId, places.map(({ id }) => id), places.map(({ name }) => name)],
  );
  return studentIds;
}

/** Keeps the attempts of these people, if they have made any as students, out of the statistics. */
export async function leaveUncounted(ctx: Context, courseId: number, subjects: string[]): Promise<void> {
  const changed = await ctx.db.query<{ attempted: boolean }>(
    `UPDATE student SET uncounted = true WHERE NOT uncounted AND id IN (
       SELECT "studentId" FROM student_alias WHERE "courseId" = $1 AND kind = 'LTI_SUBJECT' AND value = ANY($2))
     RETURNING EXISTS (SELECT FROM attempt WHERE "studentId" = student.id) AS attempted`,
    [courseId, subjects],
  );
  if (changed.some(({ attempted }) => attempted)) await evidenceChanged(ctx, courseId);
}
