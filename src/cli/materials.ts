import { Option } from "commander";
import type { BloomHints } from "../analysis/evidence/bloom.js";
import type { TeachingMaterial } from "../domain/bloom.js";
import type { Dataset, InputFile } from "../domain/dataset.js";
import { UserError } from "../domain/errors.js";
import { readInput } from "./support/input-files.js";

export function materialOption(): Option {
  const description = "slides or notes to look for the answers in; PDF, PPTX, DOCX and Markdown need no flag";
  return new Option("--material <file>", description).argParser((file, files: string[] = []) => [...files, file]);
}

/** Tells the teaching material from the files of questions and responses, and reads both. */
export async function readCourse(
  paths: string[],
  materialPaths: string[] = [],
): Promise<{ dataset: Dataset; materials: TeachingMaterial[] }> {
  const [files, taught, { readFiles }, { isMaterial, readMaterial }] = await Promise.all([
    Promise.all(paths.map(readInput)),
    Promise.all(materialPaths.map(readInput)),
    import("../formats/read-files.js"),
    import("../formats/materials/read-material.js"),
  ]);
  const data: InputFile[] = [];
  for (const file of files) ((await isMaterial(file)) ? taught : data).push(file);
  if (data.length === 0) {
    throw new UserError(
      "NO_FILES",
      `${files[0].name} is teaching material. Give a file of questions or responses with it.`,
    );
  }
  return { dataset: await readFiles(data), materials: await Promise.all(taught.map(readMaterial)) };
}

export async function bloomHintsOf({ questions }: Dataset, materials: TeachingMaterial[]): Promise<BloomHints[]> {
  if (materials.length === 0) return [];
  const { findContexts } = await import("../ml/bloom/context.js");
  const contents = questions.map(({ content }) => content);
  return findContexts(contents, materials).map((context) => ({ context }));
}
