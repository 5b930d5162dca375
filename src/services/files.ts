import { decodeJwt } from "jose";
import type { Image as ImageData } from "../domain/dataset.js";
import { IMAGE_SCHEME } from "../domain/question.js";
import { Image } from "../entities/index.js";
import type { App, Context } from "./context.js";
import { requireCourse } from "./courses.js";

export interface Download {
  mediaType: string;
  bytes: Uint8Array;
}

const HOUR_MS = 3600_000;
const IMAGE_SOURCE = new RegExp(`(?<=src=")${IMAGE_SCHEME}([0-9a-f]{64})`, "g");
const IMAGE_LINK = /(?<=src=["'])[^"']{0,2000}\/files\/images\/([\w-]+\.[\w-]+\.[\w-]+)/g;

export async function storeUpload(ctx: Context, courseId: number, name: string, bytes: Buffer): Promise<number> {
  await requireCourse(ctx, courseId, "QUESTIONS_IMPORT");
  const [{ id }] = await ctx.db.query<{ id: number }>(
    `INSERT INTO upload ("courseId", name, bytes, "tokenId") VALUES ($1, $2, $3, $4) RETURNING id`,
    [courseId, name, bytes, ctx.caller.token?.id ?? null],
  );
  return id;
}

export async function deleteAbandonedUploads(app: App): Promise<void> {
  await app.db.query(`DELETE FROM upload WHERE "createdAt" < now() - interval '6 hours'`);
}

export async function storeImages(app: App, courseId: number, images: ImageData[]): Promise<void> {
  for (const { hash, mediaType, bytes } of images) {
    await app.db.query(
      `INSERT INTO image ("courseId", hash, "mediaType", bytes) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
      [courseId, hash, mediaType, bytes],
    );
  }
}

/** An `<img>` cannot send a bearer token, so each image gets a signed link. It lasts one to two hours. */
export async function withImageLinks(app: App, courseId: number, html: string | null): Promise<string | null> {
  if (html === null) return null;
  // The same link for a whole hour, so that browsers can cache the image.
  const expiresAt = new Date((Math.floor(Date.now() / HOUR_MS) + 2) * HOUR_MS);
  const links = new Map<string, string>();
  for (const [source, hash] of html.matchAll(IMAGE_SOURCE)) {
    links.set(source, `${app.url}/files/images/${await app.keys.sign("image", { courseId, hash }, expiresAt)}`);
  }
  return html.replace(IMAGE_SOURCE, (source) => links.get(source)!);
}

/**
 * Turns the links in HTML that comes back from an editor into stored images again. Expired links must work too, and a
 * forged one gains nothing, since a hash is only ever looked up in its question's own course.
 */
export function withoutImageLinks(html: string): string {
  return html.replace(IMAGE_LINK, (link, token: string) => {
    try {
      return IMAGE_SCHEME + decodeJwt<{ hash: string }>(token).hash;
    } catch {
      return link;
    }
  });
}

export async function linkedImage(app: App, token: string): Promise<Download | null> {
  const link = await app.keys.verify<{ courseId: number; hash: string }>("image", token);
  return link && app.db.manager.findOneBy(Image, { courseId: link.courseId, hash: link.hash });
}
