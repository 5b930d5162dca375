import cors from "cors";
import express, { type ErrorRequestHandler, type Express, type RequestHandler } from "express";
import { UserError } from "../domain/errors.js";
import { canvasCallbackRoute } from "../lti/canvas-route.js";
import { failurePage, ltiRoutes } from "../lti/routes.js";
import { ANONYMOUS } from "../services/access.js";
import type { App } from "../services/context.js";
import type { Config } from "./config.js";
import { publicError } from "./errors.js";
import { filesRoute } from "./files-route.js";
import { factsOf, logRequests } from "./log.js";
import { createMetrics } from "./metrics.js";
import { RateLimited, type RateLimiter } from "./rate-limit.js";
import { readinessRoute } from "./readiness.js";
import { webRoute } from "./web-route.js";

const STATUSES: Record<string, number> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  BODY_TOO_LARGE: 413,
  RATE_LIMITED: 429,
  INTERNAL_SERVER_ERROR: 500,
  DATABASE_UNAVAILABLE: 503,
  DISK_FULL: 507,
};
/** A route that sends a page sets a policy of its own. */
const HEADERS = {
  "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "no-referrer",
};

export function createHttpApp(app: App, graphql: RequestHandler[], config: Config, limiter: RateLimiter): Express {
  const metrics = createMetrics(app, config.metricsToken);
  const limitByAddress: RequestHandler = async (request, _response, next) => {
    await limiter.spend(ANONYMOUS, request.ip);
    next();
  };
  const routes = express.Router();
  routes.get("/healthz", (_request, response) => void response.json({ status: "ok" }));
  routes.get("/readyz", readinessRoute(app));
  routes.get("/metrics", metrics.route);
  // Tokens travel in a header and never in a cookie, so no credentials are allowed.
  const exposedHeaders = ["X-Request-Id", "Retry-After"];
  routes.use(
    ["/graphql", "/files"],
    cors({ origin: config.allowedOrigins, methods: ["GET", "POST"], exposedHeaders, maxAge: 600 }),
  );
  routes.use("/graphql", graphql);
  routes.use("/files", filesRoute(app, limiter));
  routes.use("/lti", limitByAddress, ltiRoutes(app), sayWhenToRetry, failurePage(app));
  routes.get("/canvas/callback", limitByAddress, canvasCallbackRoute(app));
  routes.get(["/", /\.html$/], limitByAddress);
  routes.use(webRoute(app));

  const { pathname, protocol } = new URL(app.url);
  const http = express().disable("x-powered-by").set("trust proxy", config.trustedProxies);
  http.use(logRequests(app.log, pathname, metrics.observe));
  const headers = { ...HEADERS, ...(protocol === "https:" && { "Strict-Transport-Security": "max-age=31536000" }) };
  http.use((_request, response, next) => {
    response.set(headers);
    next();
  });
  // A proxy may or may not strip the public address's path, so both forms are served.
  if (pathname !== "/") http.use(pathname, routes);
  http.use(routes);
  http.use(() => {
    throw new UserError("NOT_FOUND", "There is nothing at this address.");
  });
  http.use(sayWhenToRetry, errorReply(app));
  return http;
}

const sayWhenToRetry: ErrorRequestHandler = (error, _request, response, next) => {
  if (error instanceof RateLimited) response.set("Retry-After", String(error.retrySeconds));
  next(error);
};

/** Every route fails in the shape that GraphQL does. */
function errorReply(app: App): ErrorRequestHandler {
  return (error: Error & { status?: number }, _request, response, _next) => {
    // A download that broke off has no way left to say why.
    if (response.headersSent) {
      app.log.warn({ err: error }, "A download broke off");
      return void response.destroy();
    }
    // Express and its body parsers give a request's own faults a status.
    const status = error.status && error.status < 500 ? error.status : null;
    const { code, message } = status
      ? { code: status === 413 ? "BODY_TOO_LARGE" : "BAD_REQUEST", message: error.message }
      : publicError(error, app.log);
    factsOf(response).code = code;
    response.status(status ?? STATUSES[code] ?? 400).json({ errors: [{ message, extensions: { code } }] });
  };
}
