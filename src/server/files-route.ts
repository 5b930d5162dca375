import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import express, { type Router } from "express";
import { FileError, UserError } from "../domain/errors.js";
import { checkLimit, LIMITS } from "../formats/limits.js";
import { globalId, localId } from "../resolvers/support/ids.js";
import { ANONYMOUS, requireSignedIn } from "../services/access.js";
import { contextOf } from "../services/authentication.js";
import type { App } from "../services/context.js";
import { requireCourse } from "../services/courses.js";
import { linkedData } from "../services/data-export.js";
import { linkedExport } from "../services/export-links.js";
import { linkedImage, storeUpload } from "../services/files.js";
import { factsOf } from "./log.js";
import type { RateLimiter } from "./rate-limit.js";

/** How many requests each counts as. Images count as none, since one page of a quiz can hold many. */
const COUNTS = { upload: 10, download: 10 };

const readBody = promisify(express.raw({ type: () => true, limit: LIMITS.fileBytes }));

export function filesRoute(app: App, limiter: RateLimiter): Router {
  const router = express.Router();

  router.post("/", async (request, response) => {
    const ctx = (factsOf(response).ctx = await contextOf(app, request.headers.authorization));
    await limiter.spend(ctx.caller, request.ip, COUNTS.upload);
    requireSignedIn(ctx.caller);
    const { courseId, name } = request.query;
    if (typeof courseId !== "string" || typeof name !== "string" || name === "" || name.length > 300) {
      throw new UserError("BAD_USER_INPUT", "Send the file as the body of POST /files?courseId=<id>&name=<file name>.");
    }
    // Checked before the body is read, so that only those who may import can make the server hold a file.
    const course = await requireCourse(ctx, localId("Course", courseId, "courseId"), "QUESTIONS_IMPORT");
    checkLimit(name, "fileBytes", Number(request.headers["content-length"] ?? 0));
    await readBody(request, response);
    const bytes = request.body as Buffer | undefined;
    if (!bytes?.length) throw new FileError(name, null, "the file is empty.");
    response.status(201).json({ id: globalId("Upload", await storeUpload(ctx, course.id, name, bytes)) });
  });

  router.get("/images/:link", async (request, response) => {
    const image = await linkedImage(app, request.params.link);
    if (!image) throw new UserError("NOT_FOUND", "This link has expired. Load the page again.");
    // An SVG opened by itself is a page, and must run no script as ours.
    response.set(
      "Content-Security-Policy",
      "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    );
    response.set("Cache-Control", "private, max-age=3600").type(image.mediaType).send(image.bytes);
  });

  router.get("/exports/:link/:name", async (request, response) => {
    await limiter.spend(ANONYMOUS, request.ip, COUNTS.download);
    const file = await linkedExport(app, request.params.link);
    if (!file) throw new UserError("NOT_FOUND", "This link has expired. Export the file again.");
    response.set({ "Content-Security-Policy": "sandbox; default-src 'none'", "Cache-Control": "no-store" });
    response.attachment(file.fileName).type(file.mediaType).send(Buffer.from(file.bytes));
  });

  router.get("/data/:link/:name", async (request, response) => {
    await limiter.spend(ANONYMOUS, request.ip, COUNTS.download);
    const file = await linkedData(app, request.params.link);
    if (!file) throw new UserError("NOT_FOUND", "This link has expired. Export the data again.");
    response.set("Cache-Control", "no-store").attachment(file.fileName);
    await pipeline(file.json, response);
  });
  return router;
}
