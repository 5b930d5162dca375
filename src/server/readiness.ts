import type { RequestHandler } from "express";
import type { App } from "../services/context.js";

/** A probe gives up long before the database's pool would. */
const PATIENCE_MS = 3000;

export function succeedsSoon(work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, PATIENCE_MS, false);
    void work
      .then(
        () => resolve(true),
        () => resolve(false),
      )
      .finally(() => clearTimeout(timer));
  });
}

/** The encoder is reported but not required, since everything works without it. */
export function readinessRoute(app: App): RequestHandler {
  return async (_request, response) => {
    const database = await succeedsSoon(app.db.query("SELECT 1"));
    response.set("Cache-Control", "no-store");
    response.status(database ? 200 : 503).json({ database, encoder: app.inference.status().state });
  };
}
