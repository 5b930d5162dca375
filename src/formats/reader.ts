import type { Dataset } from "../domain/dataset.js";
import type { SourceFile } from "./source-file.js";

/** One kind of file. To add one, list it in readers.ts. */
export interface Reader {
  /** What users call it: "Moodle Grades report". */
  format: string;
  /** Judges by content, never by name. It runs on every file, so it is cheap and loads no heavy library. */
  recognises(file: SourceFile): boolean | Promise<boolean>;
  /** What this file alone says, with a warning for whatever is left out. Throws `FileError` to refuse it. */
  read(file: SourceFile): Dataset | Promise<Dataset>;
}
