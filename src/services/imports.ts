import type { Dataset, InputFile } from "../domain/dataset.js";
import { type Notice, UserError } from "../domain/errors.js";
import { Import, type ImportStatus, Job, Upload } from "../entities/index.js";
import { LIMITS } from "../formats/limits.js";
import { AccessError, requirePermission } from "./access.js";
import { restoreWrittenMarks } from "./connections/deliveries.js";
import type { Context } from "./context.js";
import { changeCourse } from "./courses.js";
import { commitImport, previewImport } from "./import/commit.js";
import { revertImport } from "./import/undo.js";
import { enqueue, type JobHandler } from "./jobs.js";
import type { Listing } from "./listing.js";
import { quizzes } from "./quizzes.js";
import { inCourse, requireRow, requireRows, scoped, type Source } from "./scope.js";

export type ImportView = Import & { status: ImportStatus; error: Notice | null };

export interface ImportRequest {
  uploadIds: number[];
  /** The quiz that the files belong to, where they cannot show it. */
  quizId?: number | null;
  /** Whether to go on past the preview. */
  commit?: boolean;
}

const UPLOAD_SLICE_BYTES = 8 << 20;
const FAILED = `it.state IN ('READING', 'COMMITTING') AND job.status = 'FAILED'`;
const EXPIRED = `it.state = 'READY' AND cardinality(it."uploadIds") > (SELECT count(*) FROM upload WHERE id = ANY(it."uploadIds"))`;

export const imports: Source<ImportView> = (ctx) => {
  if (ctx.caller.kind === "CONNECTOR") throw new AccessError("FORBIDDEN", "A connector imports with connectorImport.");
  return scoped(ctx, Import as new () => ImportView)
    .leftJoin(Job, "job", `job.id = it."jobId"`)
    .addSelect(`CASE WHEN ${FAILED} THEN 'FAILED' WHEN ${EXPIRED} THEN 'CANCELLED' ELSE it.state END`, "status")
    .addSelect("job.error", "error");
};

export function listImports(ctx: Context): Listing<ImportView> {
  return { rows: imports(ctx).andWhere(`it."courseId" = parent.id`), descending: true };
}

/** Queues the reading of uploaded files. */
export function createImport(ctx: Context, courseId: number, request: ImportRequest): Promise<ImportView> {
  return changeCourse(ctx, courseId, "QUESTIONS_IMPORT", async () => {
    const { quizId = null, commit = false } = request;
    const uploadIds = [...new Set(request.uploadIds)];
    if (uploadIds.length === 0 || uploadIds.length > LIMITS.files) {
      throw new UserError("INVALID_INPUT", `Give from 1 to ${LIMITS.files} uploads.`, "uploadIds");
    }
    const names = inCourse(scoped(ctx, Upload), courseId).select("it.id", "id").addSelect("it.name", "name");
    const fileNames = (await requireRows(names, uploadIds, "uploadIds")).map(({ name }) => name);
    if (quizId !== null) await requireRow(inCourse(quizzes(ctx), courseId), quizId, "quizId");
    const row = await insertImport(ctx, {
      courseId,
      uploadIds,
      fileNames,
      quizId,
      state: commit ? "COMMITTING" : "READING",
    });
    return queue(ctx, row);
  });
}

/** Queues the storing of a previewed import. Asking again has no effect. */
export function confirmImport(ctx: Context, id: number): Promise<ImportView> {
  return changeImport(ctx, id, async (row) => {
    if (row.status === "COMMITTING" || row.status === "COMMITTED") return row;
    requireStatus(row, "READY", "committed");
    if (row.summary!.holdsStudents) requirePermission(ctx.caller, "RESPONSES_IMPORT");
    await ctx.db.manager.update(Import, id, { state: "COMMITTING" });
    return queue(ctx, row);
  });
}

export function cancelImport(ctx: Context, id: number): Promise<ImportView> {
  return changeImport(ctx, id, async (row) => {
    if (row.status !== "READING" && row.status !== "CANCELLED") requireStatus(row, "READY", "cancelled");
    await ctx.db.manager.update(Import, id, { state: "CANCELLED" });
    await deleteUploads(ctx, row);
    return requireRow(imports(ctx), id);
  });
}

export function undoImport(ctx: Context, id: number, discardMarks: boolean): Promise<ImportView> {
  return changeImport(ctx, id, async (row) => {
    requirePermission(ctx.caller, "QUESTIONS_WRITE");
    if (row.status === "UNDONE") return row;
    requireStatus(row, "COMMITTED", "undone");
    if (row.summary!.holdsStudents) requirePermission(ctx.caller, "STUDENTS_WRITE");
    await revertImport(ctx, row, discardMarks);
    return requireRow(imports(ctx), id);
  });
}

/** Imports, at once, what a connection or the demo supplies. `name` is what the list of imports calls it. */
export function importDataset(ctx: Context, courseId: number, name: string, dataset: Dataset): Promise<ImportView> {
  return changeCourse(ctx, courseId, "QUESTIONS_IMPORT", async () => {
    const row = await insertImport(ctx, {
      courseId,
      uploadIds: [],
      fileNames: [name],
      quizId: null,
      state: "COMMITTING",
    });
    await commitImport(ctx, row, { dataset, files: [] });
    return requireRow(imports(ctx), row.id);
  });
}

/** Reads the files, and previews or commits them as the import's state asks. */
export const runImport: JobHandler = async (ctx, { id: jobId, courseId }, report) => {
  const row = await ctx.db.manager.findOneBy(Import, { jobId });
  if (row?.state !== "READING" && row?.state !== "COMMITTING") return;
  const { id, state } = row;
  try {
    await report(0.1, "Reading the files");
    const arrival = await ctx.compute.run("readAndJoin", await loadUploads(ctx, row));
    if (state === "READING") {
      await report(0.6, "Comparing them with the course");
      await ctx.db.manager.update(
        Import,
        { id, state },
        { state: "READY", summary: await previewImport(ctx, row, arrival) },
      );
      return;
    }
    await report(0.3, "Storing them");
    await changeCourse(ctx, courseId, "QUESTIONS_IMPORT", async () => {
      if (!(await ctx.db.manager.existsBy(Import, { id, state }))) return;
      await commitImport(ctx, row, arrival);
      await restoreWrittenMarks(ctx, courseId);
      await deleteUploads(ctx, row);
    });
  } catch (error) {
    if (error instanceof UserError) await deleteUploads(ctx, row);
    throw error;
  }
};

async function insertImport(ctx: Context, fields: Partial<Import>): Promise<Import> {
  const mayHoldStudents = ctx.caller.permissions.has("RESPONSES_IMPORT");
  const [row] = await ctx.db.insert(Import, [{ ...fields, mayHoldStudents, tokenId: ctx.caller.token?.id ?? null }]);
  return row;
}

async function queue(ctx: Context, { id, courseId }: Import): Promise<ImportView> {
  const job = await enqueue(ctx, { courseId, kind: "IMPORT" });
  await ctx.db.manager.update(Import, id, { jobId: job.id });
  return requireRow(imports(ctx), id);
}

async function changeImport(
  ctx: Context,
  id: number,
  change: (row: ImportView) => Promise<ImportView>,
): Promise<ImportView> {
  const { courseId } = await requireRow(imports(ctx), id);
  return changeCourse(ctx, courseId, "QUESTIONS_IMPORT", async () => change(await requireRow(imports(ctx), id)));
}

function requireStatus({ status }: ImportView, needed: ImportStatus, action: string): void {
  if (status === needed) return;
  const advice = status === "CANCELLED" || status === "FAILED" ? " Upload the files again." : "";
  throw new UserError(
    "WRONG_STATUS",
    `This import is ${status.toLowerCase()}, so it cannot be ${action}.${advice}`,
    "id",
  );
}

/** In slices, since the driver holds each reply as text at twice its size. */
async function loadUploads({ db }: Context, { uploadIds, fileNames }: Import): Promise<InputFile[]> {
  const files: InputFile[] = [];
  for (const [index, id] of uploadIds.entries()) {
    const slices: Buffer[] = [];
    do {
      const [row] = await db.query<{ slice: Buffer }>(
        "SELECT substring(bytes FROM $2 FOR $3) AS slice FROM upload WHERE id = $1",
        [id, slices.length * UPLOAD_SLICE_BYTES + 1, UPLOAD_SLICE_BYTES],
      );
      if (!row)
        throw new UserError("UPLOAD_EXPIRED", `${fileNames[index]} is no longer on the server. Upload it again.`);
      slices.push(row.slice);
    } while (slices.at(-1)!.length === UPLOAD_SLICE_BYTES);
    files.push({ name: fileNames[index], bytes: Buffer.concat(slices) });
  }
  return files;
}

async function deleteUploads({ db }: Context, { uploadIds }: Import): Promise<void> {
  await db.query("DELETE FROM upload WHERE id = ANY($1)", [uploadIds]);
}
