import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { createTar, parseTar } from "nanotar";
import type { Client } from "../support/client.js";
import { temporaryFolder } from "../support/database.js";

/** A folder for each version. None is ever changed or removed. */
export const FIXTURES = join(import.meta.dirname, "../fixtures/databases");
export const VERSIONS = readdirSync(FIXTURES);
export const FILES = { folder: "data-folder.tar.br", backup: "itemwise.backup", facts: "facts.json" };

/** What the version that wrote a fixture said of it. The secret and the token open nothing else. */
export interface Facts {
  secret: string;
  token: string;
  publishedKeys: object;
  replies: { query: string; data: object }[];
}

export function factsOf(version: string): Facts {
  return JSON.parse(readFileSync(join(FIXTURES, version, FILES.facts), "utf8"));
}

/** Puts a fixture's questions to a server that holds its data. */
export async function currentFacts(
  admin: Client,
  { secret, replies }: Pick<Facts, "secret" | "replies">,
): Promise<Facts> {
  const answered = [];
  for (const { query } of replies) answered.push({ query, data: await admin.query(query) });
  const publishedKeys = (await (await fetch(`${admin.url}/lti/jwks`)).json()) as object;
  return { secret, token: admin.token!, publishedKeys, replies: answered };
}

export function packFolder(dataDir: string): Buffer {
  const entries = readdirSync(dataDir, { recursive: true, encoding: "utf8" }).map((name) => {
    const path = join(dataDir, name);
    return { name, data: statSync(path).isFile() ? readFileSync(path) : undefined };
  });
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
  return brotliCompressSync(createTar(entries), { params });
}

/** A copy of a fixture's data folder. */
export function unpackFolder(version: string): string {
  const dataDir = temporaryFolder();
  const tar = new Uint8Array(brotliDecompressSync(readFileSync(join(FIXTURES, version, FILES.folder))));
  for (const { name, type, data } of parseTar(tar)) {
    const path = join(dataDir, name);
    mkdirSync(type === "directory" ? path : dirname(path), { recursive: true });
    if (type !== "directory") writeFileSync(path, data ?? "");
  }
  return dataDir;
}
