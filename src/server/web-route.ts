import compression from "compression";
import express, { type Router } from "express";
import type { App } from "../services/context.js";
import { frameAncestors } from "../services/platforms/platforms.js";
import { WEB_APP } from "./web-app.js";

const PAGE_POLICY = [
  "default-src 'self'",
  "img-src 'self' data: blob:",
  "style-src 'self' 'unsafe-inline'",
  "object-src 'none'",
  "base-uri 'none'",
].join("; ");

/** The built web app. Its links are relative and its routes are in the fragment, so it works under any path. */
export function webRoute(app: App): Router {
  const router = express.Router();
  router.get(["/", /\.html$/], async (_request, response, next) => {
    const ancestors = ["frame-ancestors", "'self'", ...(await frameAncestors(app))].join(" ");
    response.locals.policy = `${PAGE_POLICY}; ${ancestors}`;
    next();
  });
  const files = express.static(WEB_APP, {
    setHeaders(response, path) {
      const policy = response.locals.policy ?? `${PAGE_POLICY}; frame-ancestors 'self'`;
      response.setHeader("Content-Security-Policy", policy);
      // Vite puts a hash of the content in each asset's name.
      const asset = /[\\/]assets[\\/][^\\/]+$/.test(path);
      response.setHeader("Cache-Control", asset ? "public, max-age=31536000, immutable" : "no-cache");
    },
  });
  return router.use(compression(), files);
}
