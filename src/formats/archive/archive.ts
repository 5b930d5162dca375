import { gunzipSync } from "node:zlib";
import type { InputFile } from "../../domain/dataset.js";
import { FileError, UserError } from "../../domain/errors.js";
import { checkLimit } from "../limits.js";

/** Held in memory: nothing is written to disk, and an archive inside it is never opened. */
export interface Archive {
  paths: string[];
  read(path: string): Uint8Array | null;
}

type Entries = Map<string, () => Uint8Array>;

const opened = new WeakMap<InputFile, Promise<Archive | null>>();

/** Opens a zip or a gzipped tar, once for each file. Null for anything else. */
export function openArchive(file: InputFile): Promise<Archive | null> {
  if (!opened.has(file)) opened.set(file, open(file));
  return opened.get(file)!;
}

/** The folder that holds `name`, as an archive of its own: people unpack an export and zip its folder again. */
export function folderWith(archive: Archive | null, name: string): Archive | null {
  if (archive === null || archive.paths.includes(name)) return archive;
  const folder = archive.paths.find((path) => path.endsWith(`/${name}`))?.slice(0, -name.length);
  if (folder === undefined) return null;
  return {
    paths: archive.paths.filter((path) => path.startsWith(folder)).map((path) => path.slice(folder.length)),
    read: (path) => archive.read(folder + path),
  };
}

async function open({ name, bytes }: InputFile): Promise<Archive | null> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const signature = buffer.toString("hex", 0, 4);
  const list = signature === "504b0304" ? zipEntries : signature.startsWith("1f8b08") ? tarEntries : null;
  if (list === null) return null;
  const damaged = (error: unknown): never => {
    if (error instanceof UserError) throw error;
    throw new FileError(name, null, "the archive is damaged, cut short or encrypted. Download it again.");
  };
  const entries = await list(name, buffer).catch(damaged);
  return {
    paths: [...entries.keys()],
    read(path) {
      try {
        return entries.get(path)?.() ?? null;
      } catch (error) {
        return damaged(error);
      }
    },
  };
}

// In both kinds, the stated size is checked first, and inflating then stops at that size.

async function zipEntries(file: string, buffer: Buffer): Promise<Entries> {
  const { default: AdmZip } = await import("adm-zip");
  const zip = new AdmZip(buffer, { noSort: true });
  checkLimit(file, "archiveEntries", zip.getEntryCount());
  const entries = zip.getEntries().filter((entry) => !entry.isDirectory);
  checkLimit(
    file,
    "unpackedBytes",
    entries.reduce((sum, entry) => sum + entry.header.size, 0),
  );
  return new Map(entries.map((entry) => [entryPath(entry.entryName), () => entry.getData()]));
}

async function tarEntries(file: string, buffer: Buffer): Promise<Entries> {
  const { parseTar } = await import("nanotar");
  const size = buffer.readUInt32LE(buffer.length - 4);
  try {
    checkLimit(file, "unpackedBytes", size);
  } catch (error) {
    // A download that was cut short ends in arbitrary bytes, which read as a huge size.
    throw new UserError(
      "INVALID_FILE",
      `${(error as Error).message} If it is not that large, its download was cut short.`,
    );
  }
  const tar = gunzipSync(buffer, { maxOutputLength: size, chunkSize: Math.max(size, 64) });
  if (tar.toString("latin1", 257, 262) !== "ustar") return new Map();
  let count = 0;
  const entries = parseTar(tar.byteOffset === 0 && tar.length === tar.buffer.byteLength ? tar : new Uint8Array(tar), {
    filter(entry) {
      checkLimit(file, "archiveEntries", ++count);
      return entry.type === "file";
    },
  });
  return new Map(entries.map(({ name, data }) => [entryPath(name), () => data ?? new Uint8Array()]));
}

function entryPath(name: string): string {
  return name.replaceAll("\\", "/").replace(/^\.\//, "");
}
