import { readFile, stat } from "node:fs/promises";
import { Option } from "commander";
import { ATTEMPT_RULES, type Dataset, type InputFile } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { checkLimit } from "../../formats/limits.js";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file.",
  EISDIR: "this is a folder. Name the files in it.",
  EACCES: "you may not read this file.",
};

export async function readDataset(paths: string[]): Promise<Dataset> {
  const [files, { readFiles }] = await Promise.all([
    Promise.all(paths.map(readInput)),
    import("../../formats/read-files.js"),
  ]);
  return readFiles(files);
}

export async function readInput(name: string): Promise<InputFile> {
  try {
    checkLimit(name, "fileBytes", (await stat(name)).size);
    return { name, bytes: await readFile(name) };
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""];
    throw cause ? new FileError(name, null, cause) : error;
  }
}

/** An option whose value is one of an enum's, typed in lower case. Read it with `toUpperCase()`. */
export function choiceOption(flags: string, description: string, values: readonly string[]): Option {
  const choices = values.map((value) => value.toLowerCase());
  return new Option(flags, description).choices(choices).default(choices[0]);
}

export function attemptsOption(): Option {
  return choiceOption("--attempts <rule>", "which of a student's finished attempts count", ATTEMPT_RULES);
}
