import { SaxesParser } from "saxes";
import { FileError } from "../../domain/errors.js";
import { checkLimit } from "../limits.js";
import { element, withoutControls, type Element } from "./element.js";

const CHUNK_BYTES = 1 << 20;

/** By element name. Each such element is handed over once complete and then dropped, so a huge file fits in memory. */
export type Consumers = Map<string, (element: Element) => void>;

/**
 * Gives the root element. Bytes are UTF-8. `file` names the document in messages. Documents that are kept in memory
 * together share one `count`, and so one limit.
 */
export function parseXml(
  file: string,
  source: string | Uint8Array,
  consumers: Consumers = new Map(),
  count = { held: 0 },
): Element {
  const parser = new SaxesParser();
  const open = [element("")];
  const heldBefore: number[] = [];
  let consumed = 0;
  const hold = (): void => checkLimit(file, "xmlElements", ++count.held);
  const refuse = (cause: string): never => {
    throw new FileError(file, `line ${parser.line}`, cause);
  };
  const addText = (text: string): void => void open[open.length - 1].children.push(text);

  parser.on("error", ({ message }) =>
    refuse(`the XML is damaged or cut short (${message.replace(/^\d+:\d+: |\.$/g, "")}). Export the file again.`),
  );
  parser.on("doctype", (doctype) => {
    if (doctype.includes("<!ENTITY")) refuse("it declares XML entities, which are never expanded. Remove its DOCTYPE.");
  });
  parser.on("opentag", ({ name, attributes }) => {
    checkLimit(file, "nesting", open.length);
    heldBefore.push(count.held);
    hold();
    open.push({ name: name.slice(name.indexOf(":") + 1), attributes, children: [], line: parser.line });
  });
  parser.on("text", addText);
  // Each of these three splits the text around it into pieces that take memory too.
  parser.on("cdata", (text) => (hold(), addText(text)));
  parser.on("comment", hold);
  parser.on("processinginstruction", hold);
  parser.on("closetag", () => {
    const closed = open.pop()!;
    const before = heldBefore.pop()!;
    const consume = open.length > 1 ? consumers.get(closed.name) : undefined;
    if (consume === undefined) return void open[open.length - 1].children.push(closed);
    count.held = before;
    checkLimit(file, "rows", ++consumed);
    consume(closed);
  });

  if (typeof source === "string") {
    // Editors leave blank lines above the declaration, which XML forbids. Dropping it keeps the line numbers.
    parser.write(withoutControls(source.replace(/^(\s*)<\?xml[^>]*>/, "$1")));
  } else {
    const decoder = new TextDecoder();
    for (let at = 0; at < source.length; at += CHUNK_BYTES) {
      parser.write(withoutControls(decoder.decode(source.subarray(at, at + CHUNK_BYTES), { stream: true })));
    }
  }
  parser.close();
  return open[0].children.find((node) => typeof node !== "string")!;
}
