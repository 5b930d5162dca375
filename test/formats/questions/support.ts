import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { createTar, parseTar } from "nanotar";
import type { Dataset } from "../../../src/domain/dataset.js";
import type { QuestionContent } from "../../../src/domain/question.js";
import { READERS } from "../../../src/formats/readers.js";
import { SourceFile } from "../../../src/formats/source-file.js";

export type Files = Record<string, string | Uint8Array>;

/** One transparent pixel. */
export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==",
  "base64",
);

export function fixture(name: string): Buffer {
  return readFileSync(new URL(`../../fixtures/moodle/${name}`, import.meta.url));
}

/** Reads one file with whichever reader recognises it, before any joining. */
export async function read(content: string | Uint8Array, name = "upload"): Promise<Dataset & { format: string }> {
  const file = new SourceFile({ name, bytes: Buffer.from(content as Uint8Array) });
  for (const reader of READERS) {
    if (await reader.recognises(file)) return { ...(await reader.read(file)), format: reader.format };
  }
  throw new Error("No reader recognised the file.");
}

export async function contents(content: string | Uint8Array): Promise<QuestionContent[]> {
  return (await read(content)).questions.map((question) => question.content);
}

export function codes({ warnings }: Pick<Dataset, "warnings">): string[] {
  return warnings.map((warning) => warning.code);
}

export function zip(files: Files): Uint8Array {
  return zipSync(
    Object.fromEntries(Object.entries(files).map(([path, data]) => [path, Buffer.from(data as Uint8Array)])),
  );
}

export function tarGz(files: Files): Uint8Array {
  return gzipSync(createTar(Object.entries(files).map(([name, data]) => ({ name, data }))));
}

/** A backup's files, with its XML as text. */
export function unpack(backup: Uint8Array): Files {
  const entries = parseTar(new Uint8Array(gunzipSync(backup))).filter((entry) => entry.data !== undefined);
  return Object.fromEntries(entries.map(({ name, data, text }) => [name, name.endsWith(".xml") ? text : data!]));
}
