import { cached } from "../../domain/collections.js";
import { FileError } from "../../domain/errors.js";
import type { Archive } from "../archive/archive.js";
import { value, type Element } from "../xml/element.js";
import { parseXml, type Consumers } from "../xml/parse.js";

/** A backup's field, where SQL's NULL reads as empty. */
export function field(parent: Element | undefined, path: string): string {
  const text = value(parent, path);
  return text === "$@NULL@$" ? "" : text;
}

/** The documents and attached files of a backup. */
export class Backup {
  private hashes?: Map<string, string>;
  private readonly attachments = new Map<string, Uint8Array | null>();

  constructor(
    readonly name: string,
    private readonly archive: Archive,
  ) {}

  has(path: string): boolean {
    return this.archive.paths.includes(path);
  }

  xml(path: string, consumers?: Consumers): Element {
    const bytes = this.archive.read(path);
    if (bytes === null) throw new FileError(this.name, null, `the backup lacks ${path}. Make the backup again.`);
    return parseXml(`${this.name}, ${path}`, bytes, consumers);
  }

  /** Visits the elements of one name in a document that a backup may lack. */
  each(path: string, name: string, visit: (element: Element) => void): void {
    if (this.has(path)) this.xml(path, new Map([[name, visit]]));
  }

  /** `area` is a component, a file area and an item: "question/questiontext/12". */
  attachment(area: string, path: string): Uint8Array | null {
    const hash = (this.hashes ??= this.indexFiles()).get(area + path);
    return hash === undefined
      ? null
      : cached(this.attachments, hash, () => this.archive.read(`files/${hash.slice(0, 2)}/${hash}`));
  }

  private indexFiles(): Map<string, string> {
    const hashes = new Map<string, string>();
    this.each("files.xml", "file", (file) => {
      const area = ["component", "filearea", "itemid"].map((name) => field(file, name)).join("/");
      hashes.set(area + field(file, "filepath") + field(file, "filename"), field(file, "contenthash"));
    });
    return hashes;
  }
}
