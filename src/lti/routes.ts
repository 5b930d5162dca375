import { randomBytes } from "node:crypto";
import express, { type ErrorRequestHandler, type Router } from "express";
import { UserError } from "../domain/errors.js";
import { canvasConfiguration } from "../lms/tool-configuration.js";
import type { App } from "../services/context.js";
import { publishedKeys } from "../services/platforms/tool-keys.js";
import { asUserError } from "../services/validation.js";
import { launchRoute, loginRoute } from "./launch-routes.js";
import { markup, sendPage, withCode } from "./page.js";
import { registrationRoute } from "./registration-route.js";

const STATUSES: Partial<Record<string, number>> = {
  NO_COURSE: 200,
  INVALID_LAUNCH: 401,
  LAUNCH_EXPIRED: 401,
  LAUNCH_REPLAYED: 401,
  LOGIN_EXPIRED: 401,
  BROWSER_MISMATCH: 401,
  PLATFORM_DISABLED: 403,
  UNKNOWN_DEPLOYMENT: 403,
  NOT_AN_INSTRUCTOR: 403,
  LINK_NEEDED: 403,
  LINK_EXPIRED: 403,
  UNKNOWN_ACTIVITY: 404,
  ALREADY_REGISTERED: 409,
  RATE_LIMITED: 429,
  INTERNAL_SERVER_ERROR: 500,
  LMS_UNREACHABLE: 503,
};

/** What an LMS asks of us, under `/lti`. */
export function ltiRoutes(app: App): Router {
  const router = express.Router();
  router.use((_request, response, next) => {
    response.set("Cache-Control", "no-store");
    next();
  });
  // A much-copied Canvas course sends up to a thousand ids of its history.
  router.use(express.urlencoded({ limit: "1mb" }));
  router.get("/jwks", async (_request, response) => void response.json(await publishedKeys(app)));
  router.get("/canvas.json", (request, response) => {
    response.json(canvasConfiguration(app.url, request.query.anonymous === undefined));
  });
  router.get("/register{/:code}", registrationRoute(app));
  router.all("/login", loginRoute(app));
  router.all("/launch", launchRoute(app));
  return router;
}

/** The log never gets the request itself, which holds tokens, names and the LMS's session key. */
export function failurePage(app: App): ErrorRequestHandler {
  return (error: Error & { status?: number }, request, response, _next) => {
    const reference = randomBytes(4).toString("hex").toUpperCase();
    const unreadable = error.status !== undefined && error.status < 500;
    const known = unreadable
      ? new UserError("NOT_A_LAUNCH", "The request cannot be read. Open Itemwise from your course.")
      : asUserError(error);
    const { code, message } = known ?? {
      code: "INTERNAL_SERVER_ERROR",
      message: "Something went wrong on the Itemwise server. Try again, and if it goes on, tell the admin.",
    };
    const { issuer, clientId } = Object.assign(response.locals, { code });
    // A message can quote the request or the LMS.
    if (known) app.log.warn({ reference, code, issuer, clientId }, "An LTI request was refused");
    else app.log.error({ reference, err: error, issuer, clientId }, "An LTI request failed");

    const failed = request.path.startsWith("/register")
      ? "Itemwise is not registered yet"
      : "Itemwise could not be opened";
    const title = code === "NO_COURSE" ? "Open Itemwise from a course" : failed;
    sendPage(response, STATUSES[code] ?? 400, {
      title,
      // It has nothing to click, and an LMS that is not registered must be able to show why it was refused.
      framedBy: "anyone",
      body: markup`<h1>${title}</h1><p>${withCode(message)}</p>
<p><small>If you ask for help, give the reference <code>${reference}</code> (${code}).</small></p>`,
    });
  };
}
