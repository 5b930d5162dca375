import type { Dataset } from "../domain/dataset.js";
import type { SourceFile } from "./source-file.js";
import type { Table } from "./table/table.js";

/** One kind of file. To add one, list it in readers.ts. */
export interface Reader {
  /** What users call it: "Moodle Grades report". */
  format: string;
  /** Judges by content, never by name. It runs on every file, so it is cheap and loads no heavy library. */
  recognises(file: SourceFile): boolean | Promise<boolean>;
  /**
   * What this file says, with a warning for whatever is left out. Throws `FileError` to refuse it. `files` is all that
   * came with it, for a file that means nothing alone.
   */
  read(file: SourceFile, files?: SourceFile[]): Dataset | Promise<Dataset>;
}

/** A reader of tables in which `findLayout` can tell, from the first rows, what each column holds. */
export function tableReader<Layout>(
  format: string,
  findLayout: (table: Table) => Layout | null,
  read: (table: Table, layout: Layout, files: SourceFile[]) => Dataset | Promise<Dataset>,
): Reader {
  return {
    format,
    async recognises(file) {
      const table = await file.table();
      return table !== null && findLayout(table) !== null;
    },
    async read(file, files = [file]) {
      const table = (await file.table())!;
      return read(table, findLayout(table)!, files);
    },
  };
}
