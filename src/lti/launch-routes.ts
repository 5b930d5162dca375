import { timingSafeEqual } from "node:crypto";
import type { CookieOptions, Request, RequestHandler } from "express";
import { z } from "zod";
import { UserError } from "../domain/errors.js";
import { toolUrls } from "../lms/tool-configuration.js";
import { globalId } from "../resolvers/support/ids.js";
import type { App } from "../services/context.js";
import { completeLaunch, type Landing } from "../services/platforms/launch.js";
import { type Login, resumeLogin, startLogin } from "../services/platforms/login.js";
import { loginAncestors } from "../services/platforms/platforms.js";
import { LOGIN_SECONDS } from "../services/platforms/protocol.js";
import { handBackPage, loginPage, proofPage, type Storage } from "./browser-pages.js";
import { sendPage } from "./page.js";

/** The one kind of page that a login may ask to land on. */
const QUESTION_ROUTE = /\/#(\/courses\/[\w-]{1,40}\/questions\/[\w-]{1,40})$/;

const identifier = z.string().regex(/^\P{Cc}{1,500}$/u);
const optionalText = z.string().optional();
const loginSchema = z.object({
  iss: identifier,
  client_id: identifier.optional(),
  login_hint: z.string().min(1),
  lti_message_hint: optionalText,
  lti_deployment_id: optionalText,
  target_link_uri: optionalText,
  lti_storage_target: optionalText,
});
const launchSchema = z.object({
  id_token: z.string(),
  state: z.string(),
  lti_storage_target: optionalText,
  proof: optionalText,
});

export function loginRoute(app: App): RequestHandler {
  return async (request, response) => {
    const { lti_storage_target, ...hints } = read(loginSchema, { ...request.query, ...request.body });
    Object.assign(response.locals, { issuer: hints.iss, clientId: hints.client_id });
    const login = await startLogin(app, hints, QUESTION_ROUTE.exec(hints.target_link_uri ?? "")?.[1]);
    // The page's script looks for the cookie, to learn whether the browser took it.
    response.cookie(cookieName(login), login.proof, { ...cookieOptions(app), maxAge: LOGIN_SECONDS * 1000 });
    if (!mayBeFramed(request)) return response.redirect(login.authenticationUrl);
    const storage = storageOf(login, lti_storage_target);
    const page = loginPage({ ...login, loginUrl: toolUrls(app.url).loginUrl, storage, request: hints });
    sendPage(response, 200, { ...page, framedBy: loginAncestors(login.platform) });
  };
}

export function launchRoute(app: App): RequestHandler {
  return async (request, response) => {
    refuseIfDeclined(request.body);
    const { lti_storage_target, proof, ...message } = read(launchSchema, request.body);
    const login = await resumeLogin(app, message.state);
    Object.assign(response.locals, { issuer: login.platform.issuer, clientId: login.platform.clientId });

    // Any site could post its own launch with its own proof, so a posted proof counts only from our page.
    const posted = request.headers.origin === new URL(app.url).origin ? proof : undefined;
    if (![cookieValue(request, cookieName(login)), posted].some((shown) => matches(shown, login.proof))) {
      if (lti_storage_target && proof === undefined) {
        const page = proofPage(toolUrls(app.url).launchUrl, message, storageOf(login, lti_storage_target));
        return sendPage(response, 200, { ...page, framedBy: loginAncestors(login.platform) });
      }
      throw new UserError(
        "BROWSER_MISMATCH",
        "This launch has been used, began in another browser, or your browser dropped its cookie. Open Itemwise again " +
          "from your course. If that fails too, allow cookies for this site, or ask your instructor to have the link open in a new window.",
      );
    }

    response.clearCookie(cookieName(login), cookieOptions(app));
    const landing = await completeLaunch(app, login, message.id_token);
    const fragment = {
      "sign-in": landing.code,
      to: routeOf(landing, login.route),
      ...(landing.locale && { locale: landing.locale }),
    };
    const url = `${app.url}/#${new URLSearchParams(fragment)}`;
    if (landing.ticket && request.headers["sec-fetch-dest"] === "document") sendPage(response, 200, handBackPage(url));
    else response.redirect(303, url);
  };
}

function routeOf({ courseId, staff, activityId, ticket }: Landing, asked: string | undefined): string {
  const activity = activityId && globalId("Activity", activityId);
  if (!staff) return activity ? `/my/${activity}` : "/my";
  const course = `/courses/${globalId("Course", courseId)}`;
  if (ticket) return `${course}/link/${ticket}`;
  if (asked?.startsWith(`${course}/`)) return asked;
  return activity ? `${course}/activities/${activity}` : course;
}

function read<T>(schema: z.ZodType<T>, fields: unknown): T {
  const result = schema.safeParse(fields ?? {});
  if (result.success) return result.data;
  const field = result.error.issues[0].path.join();
  throw new UserError(
    "NOT_A_LAUNCH",
    `This address is for an LMS, and the request has no valid ${field}. Open Itemwise from your course.`,
  );
}

function refuseIfDeclined(body: unknown): void {
  const { data } = z.object({ error: z.string().regex(/^\w{1,50}$/) }).safeParse(body);
  if (!data) return;
  throw new UserError(
    "LMS_DECLINED",
    `The LMS declined to sign you in (${data.error}). Sign in to it again, then open Itemwise from your course. If ` +
      "that fails too, ask the admin to compare the tool's client id in the LMS and in Itemwise.",
  );
}

/** Older browsers do not say where a page will be shown. */
function mayBeFramed({ headers }: Request): boolean {
  return headers["sec-fetch-dest"] !== "document" && Boolean(headers.accept?.includes("text/html"));
}

/** Each login has a cookie of its own, so that two tabs can launch at once. */
function cookieName({ nonce }: Login): string {
  return `itemwise-login-${nonce}`;
}

function cookieOptions(app: App): CookieOptions {
  return { path: new URL(`${app.url}/lti`).pathname, sameSite: "none", secure: true, partitioned: true };
}

function cookieValue(request: Request, name: string): string | undefined {
  const cookies = request.headers.cookie?.split(/; */) ?? [];
  return cookies.find((cookie) => cookie.startsWith(`${name}=`))?.slice(name.length + 1);
}

function matches(shown: string | undefined, proof: string): boolean {
  const [given, expected] = [Buffer.from(shown ?? ""), Buffer.from(proof)];
  return given.length === expected.length && timingSafeEqual(given, expected);
}

function storageOf(login: Login, target: string | undefined): Storage {
  return { target, origin: new URL(login.platform.authorizationUrl).origin, key: cookieName(login) };
}
