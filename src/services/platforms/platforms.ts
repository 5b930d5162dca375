import { randomBytes } from "node:crypto";
import { z } from "zod";
import { UserError } from "../../domain/errors.js";
import { LMS_PRODUCTS, type Registration } from "../../domain/lms.js";
import { inSeconds } from "../../domain/time.js";
import { Platform, Site } from "../../entities/index.js";
import { CANVAS_ISSUER, canvasEndpoints, canvasEnvironment, hostedCanvasEndpoints } from "../../lms/canvas-hosts.js";
import { registerWithLms } from "../../lms/dynamic-registration.js";
import { requirePermission } from "../access.js";
import type { App, Context } from "../context.js";
import { requireRow, scoped, type Source, sourceOf } from "../scope.js";
import { given, nameSchema, sqlState, validate } from "../validation.js";
import { putRecord, takeRecord } from "./records.js";

const LINK_SECONDS = 7 * 86_400;
const UNIQUE_VIOLATION = "23505";
/** A platform with its Canvas beta and test copies, which share its switch and its deployments. */
const FAMILY = `$1 IN (platform.id, platform."productionId")`;

const address = z
  .url({ protocol: /^https?$/, error: "Give a web address, such as https://moodle.example.edu." })
  .max(2000);
const identifier = z.string().trim().min(1, "This cannot be empty.").max(500);
const endpointsSchema = z.object({ authorizationUrl: address, tokenUrl: address, jwksUrl: address });
const createSchema = z.object({
  product: z.enum(LMS_PRODUCTS),
  clientId: identifier,
  name: nameSchema.optional(),
  url: address.optional(),
  issuer: address.optional(),
  deploymentIds: z.array(identifier).max(5000).default([]),
  ...endpointsSchema.partial().shape,
});
const updateSchema = endpointsSchema
  .extend({ name: nameSchema, enabled: z.boolean(), deploymentIds: z.array(identifier).max(5000) })
  .partial();
export type NewPlatform = z.input<typeof createSchema>;
export type PlatformChanges = z.input<typeof updateSchema>;

export type CountedSite = Site & { courseCount: number };
export const platforms = sourceOf(Platform);
export const sites: Source<CountedSite> = (ctx) =>
  scoped(ctx, Site as new () => CountedSite).addSelect(
    `(SELECT count(*)::int FROM course WHERE "siteId" = it.id)`,
    "courseCount",
  );

/** Registers by hand. For Moodle and Canvas, the endpoints follow from the LMS's address. */
export async function createPlatform(ctx: Context, input: NewPlatform): Promise<Platform> {
  requirePermission(ctx.caller, "ADMINISTER");
  const { url, ...fields } = given(validate(createSchema, input));
  const home = (url ?? fields.issuer)?.replace(/\/+$/, "");
  const platform = { ...usualEndpoints(fields.product!, home), ...fields };
  const missing = (["issuer", "authorizationUrl", "tokenUrl", "jwksUrl"] as const).find((name) => !platform[name]);
  if (missing) {
    const [field, message] =
      fields.product === "MOODLE"
        ? ["url", "Give the Moodle site's address."]
        : [missing, "Give the issuer and the LMS's authorization, token and key set addresses."];
    throw new UserError("INVALID_INPUT", message, field);
  }
  return insertPlatform(ctx, { name: new URL(home ?? platform.issuer!).host, ...platform });
}

function usualEndpoints(product: Registration["product"], home: string | undefined): Partial<Registration> {
  if (product === "MOODLE" && home) {
    const script = (name: string): string => `${home}/mod/lti/${name}.php`;
    return { issuer: home, authorizationUrl: script("auth"), tokenUrl: script("token"), jwksUrl: script("certs") };
  }
  if (product !== "CANVAS") return {};
  const hosted = home === undefined || new URL(home).hostname.endsWith(".instructure.com");
  const issuer = home && canvasEnvironment(home) ? home : CANVAS_ISSUER;
  return { issuer, ...(hosted ? hostedCanvasEndpoints(issuer) : canvasEndpoints(home)) };
}

async function insertPlatform(app: App, platform: Partial<Platform>): Promise<Platform> {
  try {
    return (await app.db.insert(Platform, [platform]))[0];
  } catch (error) {
    if (sqlState(error) !== UNIQUE_VIOLATION) throw error;
    throw new UserError(
      "ALREADY_REGISTERED",
      "A platform with this issuer and client id is registered already, and is left as it is. If this is another " +
        "self-hosted Canvas, give it an issuer of its own (lti_iss in config/security.yml).",
      "clientId",
    );
  }
}

export function updatePlatform(ctx: Context, id: number, input: PlatformChanges): Promise<Platform> {
  return ctx.db.transaction(async () => {
    const { productionId } = await requireRow(platforms(ctx), id);
    const { enabled, deploymentIds, ...own } = given(validate(updateSchema, input));
    if (Object.keys(own).length > 0) await ctx.db.manager.update(Platform, id, own);
    if (enabled !== undefined) await ctx.db.query(`UPDATE platform SET enabled = $2 WHERE ${FAMILY}`, [id, enabled]);
    if (enabled === false) await endSessions(ctx, id);
    if (deploymentIds) await setDeployments(ctx, productionId ?? id, deploymentIds);
    return requireRow(platforms(ctx), id);
  });
}

async function setDeployments(app: App, id: number, deploymentIds: string[]): Promise<void> {
  await app.db.query(
    `UPDATE platform SET "deploymentIds" = $2,
       "pendingDeploymentIds" = ARRAY(SELECT unnest("pendingDeploymentIds") EXCEPT SELECT unnest($2::text[]))
     WHERE ${FAMILY}`,
    [id, [...new Set(deploymentIds)]],
  );
}

/** Its courses stay, for the admin alone. `withCourses` confirms that no launch will reach them again. */
export function deletePlatform(ctx: Context, id: number, withCourses: boolean): Promise<void> {
  return ctx.db.transaction(async () => {
    await requireRow(platforms(ctx), id);
    if (!withCourses && (await ctx.db.query(`${COURSES} LIMIT 1`, [id])).length > 0) {
      throw new UserError(
        "HAS_COURSES",
        "Courses have been opened from this platform. Once it is removed, no launch reaches them again, even after " +
          "a new registration. Disable it instead, or confirm.",
        "withCourses",
      );
    }
    await endSessions(ctx, id);
    await ctx.db.manager.delete(Platform, id);
  });
}

const COURSES = `SELECT course.id FROM course JOIN site ON site.id = course."siteId"
  JOIN platform ON platform.id = site."platformId" WHERE ${FAMILY}`;

async function endSessions(app: App, platformId: number): Promise<void> {
  await app.db.query(`DELETE FROM token WHERE kind <> 'API' AND "courseId" IN (${COURSES})`, [platformId]);
}

interface RegistrationLink {
  personalData: boolean;
  lmsOrigin: string | null;
  expiresAt: string;
}

export async function createRegistrationLink(
  ctx: Context,
  { personalData, url }: { personalData: boolean; url?: string | null },
): Promise<{ url: string; expiresAt: Date }> {
  requirePermission(ctx.caller, "ADMINISTER");
  validate(z.object({ url: address.nullish() }), { url });
  const lmsOrigin = url ? new URL(url).origin : null;
  const code = randomBytes(24).toString("base64url");
  const expiresAt = inSeconds(LINK_SECONDS);
  await putRecord(ctx, "registration link", code, { personalData, lmsOrigin, expiresAt }, expiresAt);
  return { url: `${ctx.url}/lti/register/${code}`, expiresAt };
}

/** Nothing is requested of anyone without a good code. The code is spent only by a registration that succeeds. */
export async function registerByLink(
  app: App,
  code: string,
  request: { configurationUrl: string; token: string | null },
): Promise<Platform> {
  const link = await takeRecord<RegistrationLink>(app, "registration link", code);
  if (!link) {
    const message = "This registration link has been used or has expired. Run `itemwise platform link` for a new one.";
    throw new UserError("LINK_EXPIRED", message);
  }
  try {
    const registration = await registerWithLms(app.url, { ...request, ...link });
    // Moodle's "update" registers its tool again under the same client id, and there is nothing to change here.
    const { issuer, clientId, jwksUrl } = registration;
    const same = await app.db.manager.findOneBy(Platform, { issuer, clientId, jwksUrl });
    return same ?? (await insertPlatform(app, registration));
  } catch (error) {
    await putRecord(app, "registration link", code, link, new Date(link.expiresAt));
    throw error;
  }
}

/** The origins that may show the app in a frame. */
export async function frameAncestors(app: App): Promise<string[]> {
  const rows = await app.db.query<{ origin: string }>(
    `SELECT DISTINCT unnest(origins) AS origin FROM site JOIN platform ON platform.id = "platformId" WHERE enabled`,
  );
  return rows.map(({ origin }) => origin).filter(fitsPolicy);
}

/**
 * Who may frame the pages that come before a launch is verified. A Moodle has one address, its issuer. Any other LMS may
 * have many, and only a finished launch tells of a new one.
 */
export function loginAncestors({ product, issuer, authorizationUrl }: Platform): string[] | "anyone" {
  if (product !== "MOODLE") return "anyone";
  const origins = new Set([issuer, authorizationUrl].map((url) => new URL(url).origin));
  return ["'self'", ...[...origins].filter(fitsPolicy)];
}

/** The header's own grammar, so that no origin can add to the policy. */
function fitsPolicy(origin: string): boolean {
  return /^https?:\/\/[\w.-]+(:\d+)?$/.test(origin);
}
