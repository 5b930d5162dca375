import { isUtf8 } from "node:buffer";

/** Zip and gzip, which are common here and need no detector loaded to be known for binary. */
const ARCHIVE = /^(504b0304|1f8b08)/;

/** Null for a binary file, which is one that holds a NUL once decoded. */
export async function decodeText(bytes: Uint8Array): Promise<string | null> {
  if (ARCHIVE.test(Buffer.from(bytes.subarray(0, 4)).toString("hex"))) return null;
  const sample = bytes.subarray(0, 65_536);
  if (isUtf8(bytes)) return sample.includes(0) ? null : new TextDecoder().decode(bytes);
  const encoding = (await import("chardet")).detect(sample);
  if (encoding === null) return null;
  const { default: iconv } = await import("iconv-lite");
  if (!iconv.encodingExists(encoding) || iconv.decode(sample, encoding).includes("\0")) return null;
  return iconv.decode(bytes, encoding);
}
