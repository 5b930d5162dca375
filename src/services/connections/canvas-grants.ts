import { z } from "zod";
import { UserError } from "../../domain/errors.js";
import { inSeconds } from "../../domain/time.js";
import { CanvasGrant, CanvasKey, Course, LmsCourse, Platform, Site } from "../../entities/index.js";
import { coursePath } from "../../lms/canvas/classic.js";
import { type AccessToken, CanvasClient } from "../../lms/canvas/client.js";
import * as oauth from "../../lms/canvas/oauth.js";
import { LmsError } from "../../lms/http.js";
import { idSchema } from "../../lms/person.js";
import { jobCaller, requirePermission } from "../access.js";
import { makerOfLink } from "../authentication.js";
import type { App, Context } from "../context.js";
import { requireCourse } from "../courses.js";
import { enqueueOnce } from "../jobs.js";
import { seal, unseal } from "../platforms/records.js";
import { platformOfCourse } from "../platforms/sites.js";
import { requireRow, scoped } from "../scope.js";
import { validate } from "../validation.js";

/** A course in Canvas, with the API as its connected instructor may use it. */
export interface CanvasCourse {
  canvas: CanvasClient;
  lmsId: string;
}

interface State {
  courseId: number;
  tokenId: number | null;
  /** The LTI id of the instructor who began. */
  subject: string;
}

const CONSENT_SECONDS = 900;
const RENEWAL_MARGIN_MS = 60_000;
const keySchema = z.object({
  url: z.url({ protocol: /^https?$/ }),
  clientId: z.string().trim().min(1).max(100),
  clientSecret: z.string().trim().min(1).max(500),
});

export function redirectUriOf(app: App): string {
  return `${app.url}/canvas/callback`;
}

/** Another key, or another address, ends the connections that were made under the old one. */
export async function setCanvasKey(ctx: Context, siteId: number, input: z.input<typeof keySchema>): Promise<void> {
  requirePermission(ctx.caller, "ADMINISTER");
  const { url, clientId, clientSecret } = validate(keySchema, input);
  const site = await requireRow(scoped(ctx, Site), siteId, "siteId");
  if (!(await ctx.db.manager.existsBy(Platform, { id: site.platformId, product: "CANVAS" }))) {
    throw new UserError("INVALID_INPUT", "This site is not a Canvas.", "siteId");
  }
  const { origin, protocol, hostname } = new URL(url);
  if (!site.origins.includes(origin)) {
    const message = `Give an address that this school's launches have come from: ${site.origins.join(", ")}.`;
    throw new UserError("INVALID_INPUT", message, "url");
  }
  if (protocol !== "https:" && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)) {
    throw new UserError("INVALID_INPUT", "Instructors' tokens travel to this address, so it must use HTTPS.", "url");
  }
  const sealedSecret = await seal(ctx, "canvas key", clientSecret);
  await ctx.db.transaction(async () => {
    await ctx.db.query(`DELETE FROM canvas_key WHERE "siteId" = $1 AND (origin, "clientId") <> ($2, $3)`, [
      siteId,
      origin,
      clientId,
    ]);
    await ctx.db.manager.upsert(CanvasKey, { siteId, origin, clientId, sealedSecret }, ["siteId"]);
  });
}

/** The page in Canvas on which the instructor gives their consent. */
export async function startConnecting(ctx: Context, courseId: number): Promise<string> {
  await requireCourse(ctx, courseId, "COURSE_MANAGE");
  const { key } = await accessOf(ctx, courseId);
  const subject = ctx.caller.member?.subject;
  // Only a launch says who the caller is in Canvas, and so whose consent may be taken.
  if (!subject) {
    throw new UserError("NOT_LAUNCHED", "Open Itemwise from this course in Canvas, and connect from there.");
  }
  const state: State = { courseId, tokenId: ctx.caller.token?.id ?? null, subject };
  return oauth.authorizationUrl(key, await seal(ctx, "canvas consent", state, inSeconds(CONSENT_SECONDS)));
}

export async function finishConnecting(app: App, sealedState: string, code: string): Promise<void> {
  const state = await unseal<State>(app, "canvas consent", sealedState);
  if (!state || !(await makerOfLink(app, state))) {
    throw new UserError("CONSENT_EXPIRED", "This took too long, or did not begin here. Connect again from Itemwise.");
  }
  const { courseId, subject } = state;
  const { key, siteId, lmsId } = await accessOf(app, courseId);
  const { tokens, user } = await explained(oauth.redeemCode(key, code));
  // Anyone can be sent a link to the consent page, so the one who consented must be the one who began.
  const canvas = new CanvasClient(key.origin, async () => tokens.access);
  const who = coursePath(lmsId, "users") + `/lti_1_3_id:${encodeURIComponent(subject)}`;
  const began = await explained(canvas.get(who, z.object({ id: idSchema })));
  if (began.id !== user.id) {
    await oauth.revokeTokens(key, tokens.access).catch(ignoreLmsError);
    throw new UserError("WRONG_USER", "Canvas is signed in as someone else than the instructor who opened Itemwise.");
  }
  const sealedTokens = await sealTokens(app, courseId, tokens);
  const userName = user.name ?? `User ${user.id}`;
  await app.db.transaction(async () => {
    await app.db.manager.upsert(CanvasGrant, { courseId, siteId, userName, sealedTokens }, ["courseId"]);
    await enqueueOnce({ ...app, caller: jobCaller(courseId) }, { courseId, kind: "CANVAS_SYNC" });
  });
}

/** What has been brought in stays. */
export async function disconnect(ctx: Context, courseId: number): Promise<Course> {
  const course = await requireCourse(ctx, courseId, "COURSE_MANAGE");
  try {
    const { key } = await accessOf(ctx, courseId);
    await oauth.revokeTokens(key, await accessTokenOf(ctx, courseId, key)(false));
  } catch (error) {
    if (!(error instanceof UserError)) ignoreLmsError(error);
  }
  await ctx.db.manager.delete(CanvasGrant, { courseId });
  return course;
}

export async function canvasCourse(app: App, courseId: number): Promise<CanvasCourse> {
  const { key, lmsId } = await accessOf(app, courseId);
  return { canvas: new CanvasClient(key.origin, accessTokenOf(app, courseId, key)), lmsId };
}

/** Turns Canvas's refusal or silence into a message for the instructor. */
export async function explained<Value>(request: Promise<Value>): Promise<Value> {
  try {
    return await request;
  } catch (error) {
    if (!(error instanceof LmsError)) throw error;
    throw new UserError(
      error.transient ? "LMS_UNREACHABLE" : "LMS_REFUSED",
      error.message.replace("The LMS", "Canvas"),
    );
  }
}

async function accessOf(
  app: App,
  courseId: number,
): Promise<{ key: oauth.DeveloperKey; siteId: number; lmsId: string }> {
  const { manager } = app.db;
  await platformOfCourse(app, courseId);
  const siteId = (await manager.findOneByOrFail(Course, { id: courseId })).siteId!;
  const stored = await manager.findOneBy(CanvasKey, { siteId });
  const clientSecret = stored && (await unseal<string>(app, "canvas key", stored.sealedSecret));
  if (!stored || !clientSecret) {
    throw new UserError("NO_CANVAS_KEY", "Ask the admin of Itemwise to add this school's Canvas API key.");
  }
  const lmsId = (await manager.findOneBy(LmsCourse, { courseId }))?.lmsId;
  if (!lmsId) {
    const remedy = "Ask its admin to give the LTI key the custom field canvas_course_id=$Canvas.course.id.";
    throw new UserError("NO_COURSE_ID", `Canvas has not said which course this is. ${remedy}`);
  }
  const { origin, clientId } = stored;
  return { key: { origin, clientId, clientSecret, redirectUri: redirectUriOf(app) }, siteId, lmsId };
}

/** It reads the grant each time, so that disconnecting stops a sync that is under way. */
function accessTokenOf(app: App, courseId: number, key: oauth.DeveloperKey): AccessToken {
  return async (refused) => {
    const grant = await app.db.manager.findOneBy(CanvasGrant, { courseId });
    const tokens = grant && (await unseal<oauth.Tokens>(app, `canvas tokens ${courseId}`, grant.sealedTokens));
    if (!tokens) throw new UserError("NOT_CONNECTED", "This course is not connected to Canvas. Connect it first.");
    if (!refused && tokens.expiresAt - Date.now() > RENEWAL_MARGIN_MS) return tokens.access;
    const unchanged = { courseId, sealedTokens: grant.sealedTokens };
    try {
      const fresh = await oauth.refreshTokens(key, tokens);
      await app.db.manager.update(CanvasGrant, unchanged, { sealedTokens: await sealTokens(app, courseId, fresh) });
      return fresh.access;
    } catch (error) {
      if (!(error instanceof LmsError && /invalid_grant|refresh_token not found/.test(error.detail))) {
        // It says nothing about the call that needed the token.
        return explained(Promise.reject(error));
      }
      await app.db.manager.delete(CanvasGrant, unchanged);
      throw new UserError("NOT_CONNECTED", "The consent to use Canvas has been withdrawn there. Connect again.");
    }
  };
}

function sealTokens(app: App, courseId: number, tokens: oauth.Tokens): Promise<string> {
  return seal(app, `canvas tokens ${courseId}`, tokens);
}

/** A token that Canvas could not be told to revoke is of no use to anyone once we have forgotten it. */
function ignoreLmsError(error: unknown): void {
  if (!(error instanceof LmsError)) throw error;
}
