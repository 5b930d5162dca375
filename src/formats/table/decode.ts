import { isUtf8 } from "node:buffer";

/** Null for a binary file, which is one that holds a NUL once decoded. */
export async function decodeText(bytes: Uint8Array): Promise<string | null> {
  const sample = bytes.subarray(0, 65_536);
  const encoding = isUtf8(bytes) ? "utf-8" : (await import("chardet")).detect(sample);
  if (encoding === null) return null;
  const { default: iconv } = await import("iconv-lite");
  if (!iconv.encodingExists(encoding) || iconv.decode(sample, encoding).includes("\0")) return null;
  return iconv.decode(bytes, encoding);
}
