import { isStaff } from "../../domain/access.js";
import { UserError } from "../../domain/errors.js";
import { inSeconds } from "../../domain/time.js";
import { type Activity, type Course, type LmsCourse, Member } from "../../entities/index.js";
import { type Launch, verifyLaunch } from "../../lms/launch-message.js";
import type { Person } from "../../lms/person.js";
import { jobCaller } from "../access.js";
import { admit, noteColumn } from "../activities/participants.js";
import { issueToken } from "../authentication.js";
import type { App, Context } from "../context.js";
import { changeCourse } from "../courses.js";
import { adoptHistory, linkedActivity } from "./course-copy.js";
import { deepLinkTicket } from "./deep-linking.js";
import type { Login } from "./login.js";
import { protocolOf } from "./protocol.js";
import { enrol, leaveUncounted, requestRosterIfStale } from "./roster.js";
import { checkDeployment, siteCourse, siteOf } from "./sites.js";

/** Long enough for the app to load on a slow line. */
const CODE_SECONDS = 300;

/** Where a launch leads. */
export interface Landing {
  /** Buys a session, once. */
  code: string;
  courseId: number;
  staff: boolean;
  activityId: number | null;
  /** For a Deep Linking request: what the reply to it needs. */
  ticket: string | null;
  locale: string | null;
}

/** Call it only once the browser has shown the login's proof. */
export async function completeLaunch(app: App, { platform, nonce }: Login, idToken: string): Promise<Landing> {
  const launch = await verifyLaunch(platform, protocolOf(app, platform), idToken, nonce);
  await checkDeployment(app, platform, launch.deploymentId);
  const site = await siteOf(app, platform, launch.school);
  const { course: context, person, deepLinking } = launch;
  if (!context) {
    throw new UserError(
      "NO_COURSE",
      "Itemwise is installed, and works inside a course. Open a course, then open Itemwise there.",
    );
  }
  if (deepLinking && person.role !== "INSTRUCTOR" && person.role !== "DESIGNER") {
    throw new UserError(
      "NOT_AN_INSTRUCTOR",
      "Only an instructor or a designer can add an Itemwise activity to a course.",
    );
  }

  const { id: courseId } = await siteCourse(app, site.id, context.contextId, context.name);
  const ctx = { ...app, caller: jobCaller(courseId) };
  return changeCourse(ctx, courseId, "COURSE_MANAGE", async (course) => {
    const lmsCourse = await noteCourse(ctx, courseId, context);
    const member = await signUp(ctx, courseId, person);
    await adoptHistory(ctx, course, lmsCourse, member, context.history);
    const staff = isStaff(member.role);
    if (staff) await requestRosterIfStale(ctx, lmsCourse);
    const activity = await enterLink(ctx, course, member, launch);
    const { secret: code } = await issueToken(ctx, {
      kind: "SIGN_IN",
      name: "Launch",
      memberId: member.id,
      courseId,
      expiresAt: inSeconds(CODE_SECONDS),
    });
    const ticket = deepLinking && (await deepLinkTicket(ctx, member, launch.deploymentId, deepLinking));
    return { code, courseId, staff, activityId: activity?.id ?? null, ticket, locale: launch.locale };
  });
}

/** The first id stands: Canvas sends it as a custom parameter, by which a link could point a connection elsewhere. */
async function noteCourse(ctx: Context, courseId: number, context: NonNullable<Launch["course"]>): Promise<LmsCourse> {
  const [noted] = await ctx.db.query<LmsCourse>(
    `INSERT INTO lms_course ("courseId", "lmsId", "rosterUrl") VALUES ($1, $2, $3) ON CONFLICT ("courseId") DO UPDATE
     SET "lmsId" = COALESCE(lms_course."lmsId", $2), "rosterUrl" = COALESCE($3, lms_course."rosterUrl") RETURNING *`,
    [courseId, context.lmsId, context.rosterUrl],
  );
  return noted;
}

/** The LMS decides a member's role anew at each launch. */
async function signUp(ctx: Context, courseId: number, person: Person): Promise<Member> {
  const { subject, role, name } = person;
  const before = await ctx.db.manager.findOneBy(Member, { courseId, subject });
  const [studentId = null] = role === "STUDENT" ? await enrol(ctx, courseId, [person]) : [];
  // Moodle's "Switch role to student" looks like any student's launch, but for who makes it.
  if (studentId && (person.testUser || (before && isStaff(before.role))))
    await leaveUncounted(ctx, courseId, [subject]);
  const [member] = await ctx.db.query<Member>(
    `INSERT INTO member ("courseId", subject, role, name, "studentId") VALUES ($1, $2, $3, $4, $5)
     ON CONFLICT ("courseId", subject) DO UPDATE SET role = $3, name = $4, "studentId" = $5 RETURNING *`,
    [courseId, subject, role, name, studentId],
  );
  return member;
}

async function enterLink(ctx: Context, course: Course, member: Member, launch: Launch): Promise<Activity | null> {
  const { link } = launch;
  if (!link?.activityKey || member.role === "OBSERVER") return null;
  const activity = await linkedActivity(ctx, course, member, link.activityKey, launch.course!.history);
  if (member.studentId) await admit(ctx, activity, member.studentId, link);
  await noteColumn(ctx, activity, link);
  return activity;
}
