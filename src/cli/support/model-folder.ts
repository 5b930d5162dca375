import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { access, constants, readFile, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { AnalysisSettings } from "../../analysis/analyze.js";
import { FileError, UserError } from "../../domain/errors.js";
import { MODEL_VERSION } from "../../ml/difficulty/model.js";
import { writeAtomically } from "../../ml/runtime/files.js";

const FILE = "difficulty-model.json";

export type SavedModel = Required<Pick<AnalysisSettings, "model" | "trainedOn">>;

/** Finds what would go wrong before the training, which takes minutes. It creates nothing. */
export async function checkFolder(folder: string): Promise<void> {
  let nearest = resolve(folder);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const writable = await access(nearest, constants.W_OK).then(
    () => true,
    () => false,
  );
  if (writable && (await stat(nearest)).isDirectory()) return;
  throw new UserError(
    "BAD_OUT",
    `Cannot save the model in ${folder}: ${nearest} is not a folder that you may write to.`,
  );
}

/** With a checksum, since damage inside the packed weights would otherwise give wrong numbers and no error. */
export function writeModel(folder: string, saved: SavedModel): void {
  writeAtomically(join(folder, FILE), [Buffer.from(JSON.stringify({ checksum: checksumOf(saved), ...saved }))]);
}

export async function readModel(folder: string): Promise<SavedModel> {
  const path = join(folder, FILE);
  const text = await readFile(path, "utf8").catch(() => {
    throw new FileError(
      folder,
      null,
      `it holds no readable ${FILE}. Name a folder that \`itemwise train --out\` wrote.`,
    );
  });
  try {
    const { checksum, ...saved } = JSON.parse(text) as SavedModel & { checksum: string };
    if (checksum === checksumOf(saved) && saved.model.version === MODEL_VERSION) return saved;
  } catch {
    // It is not JSON, or not ours.
  }
  throw new FileError(path, null, "it is damaged, or is from another version. Run `itemwise train` again.");
}

function checksumOf(saved: SavedModel): string {
  return hash("sha256", JSON.stringify(saved));
}
