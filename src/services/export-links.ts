import { EXPORT_FORMATS } from "../formats/export-formats.js";
import { recordReads, watched } from "./access-log.js";
import { makerOfLink } from "./authentication.js";
import type { App, Context } from "./context.js";
import { buildExport, exportName, type ExportRequest } from "./exports.js";
import type { Download } from "./files.js";

export const LINK_MS = 10 * 60_000;

export interface ExportLink {
  url: string;
  fileName: string;
  mediaType: string;
  expiresAt: Date;
}

/** The link holds the request and who made it. The file is made when it is fetched, and is never stored. */
interface Claims extends Omit<ExportRequest, "questionIds"> {
  /** In base 36, to keep the link short. */
  chosen: string | null;
  fileName: string;
  tokenId: number | null;
}

export async function createExportLink(ctx: Context, request: ExportRequest): Promise<ExportLink> {
  const { questionIds, ...rest } = request;
  const { extension, mediaType } = EXPORT_FORMATS[request.format];
  const words = (await exportName(ctx, request)).match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["itemwise"];
  const fileName = [...words.join("-")].slice(0, 60).join("") + extension;
  const claims: Claims = {
    ...rest,
    chosen: questionIds?.map((id) => id.toString(36)).join() ?? null,
    fileName,
    tokenId: ctx.caller.token?.id ?? null,
  };
  const expiresAt = new Date(Date.now() + LINK_MS);
  const link = await ctx.keys.sign("export", claims, expiresAt);
  return { url: `${ctx.url}/files/exports/${link}/${encodeURIComponent(fileName)}`, fileName, mediaType, expiresAt };
}

/** Null for a link that is forged or expired, or whose token has since been revoked. */
export async function linkedExport(app: App, link: string): Promise<(Download & { fileName: string }) | null> {
  const claims = await app.keys.verify<Claims>("export", link);
  const caller = claims && (await makerOfLink(app, claims));
  if (!caller) return null;
  const { courseId, format, quizId, chosen, name, fileName } = claims;
  const ctx = watched({ ...app, caller });
  const questionIds = chosen?.split(",").map((id) => parseInt(id, 36)) ?? null;
  const { bytes } = await buildExport(ctx, { courseId, format, quizId, questionIds, name });
  await recordReads(ctx, "EXPORTED");
  return { bytes, fileName, mediaType: EXPORT_FORMATS[format].mediaType };
}
