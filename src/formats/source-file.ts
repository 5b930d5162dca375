import type { InputFile } from "../domain/dataset.js";
import { decodeText } from "./table/decode.js";
import type { Table } from "./table/table.js";

/** A file with the views of it that several readers want, each worked out once, when first asked for. */
export class SourceFile implements InputFile {
  readonly name: string;
  readonly bytes: Uint8Array;
  #text?: Promise<string | null>;
  #table?: Promise<Table | null>;

  constructor({ name, bytes }: InputFile) {
    this.name = name;
    this.bytes = bytes;
  }

  /** Without a byte order mark, line ends as they are. Null for a binary file. */
  text(): Promise<string | null> {
    return (this.#text ??= decodeText(this.bytes));
  }

  /** The rows of delimited text, xlsx or ods. Null for any other binary file. */
  table(): Promise<Table | null> {
    return (this.#table ??= this.openTable());
  }

  private async openTable(): Promise<Table | null> {
    const text = await this.text();
    if (text !== null) return (await import("./table/delimited.js")).delimitedTable(this.name, text);
    return (await import("./table/spreadsheet.js")).spreadsheetTable(this);
  }
}
