import type { InputFile } from "../domain/dataset.js";
import { decodeText } from "./table/decode.js";
import type { Table } from "./table/table.js";

/** A file with the views of it that several readers want, each worked out once, when first asked for. */
export class SourceFile implements InputFile {
  readonly name: string;
  readonly bytes: Uint8Array;
  #text?: Promise<string | null>;
  #tables?: Promise<Table[]>;

  constructor({ name, bytes }: InputFile) {
    this.name = name;
    this.bytes = bytes;
  }

  /** Without a byte order mark, line ends as they are. Null for a binary file. */
  text(): Promise<string | null> {
    return (this.#text ??= decodeText(this.bytes));
  }

  /** The rows of delimited text, or of a workbook's first sheet. Null for any other binary file. */
  async table(): Promise<Table | null> {
    return (await this.tables())[0] ?? null;
  }

  /** Each sheet of a workbook that has several, as a file of its own; otherwise this file. */
  async sheets(): Promise<SourceFile[]> {
    const tables = (await this.text()) === null ? await this.tables() : [];
    if (tables.length < 2) return [this];
    return tables.map((table) => {
      const sheet = new SourceFile({ name: table.name, bytes: new Uint8Array() });
      sheet.#text = Promise.resolve(null);
      sheet.#tables = Promise.resolve([table]);
      return sheet;
    });
  }

  private tables(): Promise<Table[]> {
    return (this.#tables ??= this.text().then(async (text) =>
      text === null
        ? (await import("./table/spreadsheet.js")).spreadsheetTables(this)
        : [(await import("./table/delimited.js")).delimitedTable(this.name, text)],
    ));
  }
}
