import { DEFAULT_LEVEL_CUTS } from "../../domain/difficulty.js";
import { UserError } from "../../domain/errors.js";
import { Course, LmsCourse, type Platform, type Site } from "../../entities/index.js";
import type { Launch } from "../../lms/launch-message.js";
import type { App } from "../context.js";
import { scoped, type Source } from "../scope.js";
import { requireEnabled } from "./login.js";

const MAX_PENDING = 100;

export type LinkedCourse = LmsCourse & Pick<Platform, "product"> & { siteName: string };

export const lmsCourses: Source<LinkedCourse> = (ctx) =>
  scoped(ctx, LmsCourse as new () => LinkedCourse)
    .innerJoin(Course, "course", `course.id = it."courseId"`)
    .innerJoin("site", "site", `site.id = course."siteId"`)
    .innerJoin("platform", "platform", `platform.id = site."platformId"`)
    .addSelect("site.name", "siteName")
    .addSelect("platform.product", "product");

/** Refuses an install of the tool that the admin has not allowed, and lists it for them. */
export async function checkDeployment(app: App, platform: Platform, deploymentId: string): Promise<void> {
  if (platform.deploymentIds.includes(deploymentId)) return;
  const [{ allowed }] = await app.db.query<{ allowed: boolean }>(
    `UPDATE platform SET
       "deploymentIds" = CASE WHEN "deploymentIds" = '{}' THEN ARRAY[$2::text] ELSE "deploymentIds" END,
       "pendingDeploymentIds" = CASE WHEN "deploymentIds" = '{}' OR $2 = ANY("deploymentIds" || "pendingDeploymentIds")
         THEN "pendingDeploymentIds" ELSE (ARRAY[$2::text] || "pendingDeploymentIds")[:${MAX_PENDING}] END
     WHERE id = $1 RETURNING $2 = ANY("deploymentIds") AS allowed`,
    [platform.id, deploymentId],
  );
  if (allowed) return;
  throw new UserError(
    "UNKNOWN_DEPLOYMENT",
    `This install of the tool (deployment ${deploymentId}) is new to Itemwise. Ask its admin to allow it, on the ` +
      "Platforms page or with `itemwise platform allow`.",
  );
}

/** The school that a launch comes from, which its first launch creates. */
export async function siteOf(app: App, platform: Platform, school: Launch["school"]): Promise<Site> {
  const origins = [...school.origins, new URL(platform.authorizationUrl).origin];
  const values = [platform.id, school.guid, school.name ?? platform.name, [...new Set(origins)]];
  // Nearly always there is nothing new, and a write would have the whole school's launches wait for each other.
  const [known] = await app.db.query<Site>(
    `SELECT * FROM site WHERE "platformId" = $1 AND guid = $2 AND name = $3 AND origins @> $4`,
    values,
  );
  if (known) return known;
  const [site] = await app.db.query<Site>(
    `INSERT INTO site ("platformId", guid, name, origins) VALUES ($1, $2, $3, $4)
     ON CONFLICT ("platformId", guid) DO UPDATE
       SET name = $3, origins = ARRAY(SELECT unnest(site.origins) UNION SELECT unnest($4::text[]))
     RETURNING *`,
    values,
  );
  return site;
}

/** A site's course by its LTI context id, which in Moodle is the course's id. It is created if it is new. */
export async function siteCourse(app: App, siteId: number, contextId: string, name: string): Promise<Course> {
  const find = (): Promise<Course | null> => app.db.manager.findOneBy(Course, { siteId, contextId });
  const known = await find();
  if (known) return known;
  await app.db.query(
    `INSERT INTO course ("siteId", "contextId", name, "levelCuts") VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
    [siteId, contextId, name, DEFAULT_LEVEL_CUTS],
  );
  return (await find())!;
}

/** The platform to which a course's scores go, and from which its roster comes. */
export async function platformOfCourse(app: App, courseId: number): Promise<Platform> {
  const [platform] = await app.db.query<Platform>(
    `SELECT platform.* FROM course JOIN site ON site.id = course."siteId" JOIN platform ON platform.id = site."platformId"
     WHERE course.id = $1`,
    [courseId],
  );
  if (!platform) throw new UserError("NO_LMS", "This course belongs to no LMS.");
  return requireEnabled(platform);
}
