import type { RequestHandler } from "express";
import { UserError } from "../domain/errors.js";
import { finishConnecting } from "../services/connections/canvas-grants.js";
import type { App } from "../services/context.js";
import { markup, sendPage } from "./page.js";

/** Where Canvas sends an instructor after its consent page, in a window of their own. */
export function canvasCallbackRoute(app: App): RequestHandler {
  return async (request, response) => {
    response.set("Cache-Control", "no-store");
    const { state, code, error } = request.query;
    try {
      if (typeof state !== "string" || typeof code !== "string") {
        const remedy =
          error === "access_denied" ? "Nothing has changed." : "Ask its admin to check the API key and its scopes.";
        throw new UserError("NO_CONSENT", `Canvas gave no consent. ${remedy}`);
      }
      await finishConnecting(app, state, code);
    } catch (failure) {
      if (!(failure instanceof UserError)) throw failure;
      const title = "Canvas is not connected";
      return sendPage(response, 400, { title, body: markup`<h1>${title}</h1><p>${failure.message}</p>` });
    }
    const title = "Canvas is connected";
    sendPage(response, 200, {
      title,
      body: markup`<h1>${title}</h1><p>Close this window, and pick your quizzes in Itemwise.</p>`,
      script: "window.close();",
    });
  };
}
