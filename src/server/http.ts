import cors from "cors";
import express, { type ErrorRequestHandler, type Express, type RequestHandler } from "express";
import { UserError } from "../domain/errors.js";
import { canvasCallbackRoute } from "../lti/canvas-route.js";
import { ltiRoutes } from "../lti/routes.js";
import type { App } from "../services/context.js";
import { publicError } from "./errors.js";
import { filesRoute } from "./files-route.js";
import { webRoute } from "./web-route.js";

const STATUSES: Record<string, number> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  INTERNAL_SERVER_ERROR: 500,
};

export function createHttpApp(app: App, graphql: RequestHandler[], allowedOrigins: string[]): Express {
  const routes = express.Router();
  routes.get("/healthz", (_request, response) => void response.json({ status: "ok" }));
  routes.get("/readyz", async (_request, response) => {
    const database = await app.db.query("SELECT 1").then(
      () => true,
      () => false,
    );
    response.status(database ? 200 : 503).json({ database, encoder: app.inference.status().state });
  });
  // Tokens travel in a header and never in a cookie, so no credentials are allowed.
  routes.use(["/graphql", "/files"], cors({ origin: allowedOrigins, methods: ["GET", "POST"], maxAge: 600 }));
  routes.use("/graphql", graphql);
  routes.use("/files", filesRoute(app));
  routes.use("/lti", ltiRoutes(app));
  routes.get("/canvas/callback", canvasCallbackRoute(app));
  routes.use(webRoute(app));

  const http = express().disable("x-powered-by");
  http.use((_request, response, next) => {
    response.set({ "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer" });
    next();
  });
  // A proxy may or may not strip the public address's path, so both forms are served.
  const { pathname } = new URL(app.url);
  if (pathname !== "/") http.use(pathname, routes);
  http.use(routes);
  http.use(() => {
    throw new UserError("NOT_FOUND", "There is nothing at this address.");
  });
  http.use(errorReply(app));
  return http;
}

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
    const { code, message } = status ? { code: "BAD_REQUEST", message: error.message } : publicError(error, app.log);
    response.status(status ?? STATUSES[code] ?? 400).json({ errors: [{ message, extensions: { code } }] });
  };
}
