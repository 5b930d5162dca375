import type { Dataset, InputFile } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { NoQuestionsError } from "../question-file.js";
import { SourceFile } from "../source-file.js";
import { moodleBackupReader } from "./reader.js";

/** What the Moodle plugin sends is laid out as a backup. Null where it holds only text items and hidden questions. */
export async function readMoodlePackage(input: InputFile): Promise<Dataset | null> {
  const file = new SourceFile(input);
  if (!(await moodleBackupReader.recognises(file))) {
    throw new FileError(file.name, null, "this is not a package from the Moodle plugin.");
  }
  try {
    return await moodleBackupReader.read(file, [file]);
  } catch (error) {
    if (error instanceof NoQuestionsError) return null;
    throw error;
  }
}
