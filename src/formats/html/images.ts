import { createHash } from "node:crypto";
import type { Image } from "../../domain/dataset.js";

const SIGNATURES: [mediaType: string, extension: string, start: RegExp][] = [
  ["image/png", "png", /^\x89PNG/],
  ["image/jpeg", "jpg", /^\xff\xd8\xff/],
  ["image/gif", "gif", /^GIF8[79]a/],
  ["image/webp", "webp", /^RIFF.{4}WEBP/s],
  ["image/avif", "avif", /^.{4}ftypavif/s],
  ["image/bmp", "bmp", /^BM.{4}\0{4}/s],
  // Inert inside <img>. Whatever serves one on its own must forbid scripts and requests.
  ["image/svg+xml", "svg", /^(\xef\xbb\xbf)?\s*<(svg[\s>]|(\?xml|!--|!DOCTYPE svg)[^]*<svg[\s>])/],
];

/** A logo can be in every question of a bank. */
const known = new WeakMap<Uint8Array, Image>();

/** Judged by content, never by what a file claims. Null for anything that a browser would not show as an image. */
export function imageOf(bytes: Uint8Array): Image | null {
  if (known.has(bytes)) return known.get(bytes)!;
  const start = Buffer.from(bytes.subarray(0, 2048)).toString("latin1");
  const mediaType = SIGNATURES.find(([, , signature]) => signature.test(start))?.[0];
  if (mediaType === undefined) return null;
  // A copy, lest one image keep a whole archive in memory.
  const image = { hash: createHash("sha256").update(bytes).digest("hex"), mediaType, bytes: new Uint8Array(bytes) };
  known.set(bytes, image);
  return image;
}

export function imageFileName({ hash, mediaType }: Image): string {
  return `${hash.slice(0, 16)}.${SIGNATURES.find(([type]) => type === mediaType)?.[1] ?? "bin"}`;
}

/** The path that an address names, without its query and its percent escapes. */
export function addressPath(address: string): string {
  return unescapeAddress(address.replace(/[?#][^]*/, ""));
}

export function unescapeAddress(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}
