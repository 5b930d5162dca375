import { Parser } from "htmlparser2";
import { UserError } from "../../domain/errors.js";
import { element, escapeMarkup, type Node } from "../xml/element.js";

const MAX_DEPTH = 256;
const VOID_ELEMENTS = new Set(["br", "hr", "img", "col"]);

export function parseHtml(html: string): Node[] {
  const open = [element("")];
  const parser = new Parser({
    onopentag(name, attributes) {
      if (open.length > MAX_DEPTH) {
        throw new UserError("INVALID_HTML", `its HTML is over the limit of ${MAX_DEPTH} levels of nesting.`);
      }
      const opened = element(name, attributes);
      open[open.length - 1].children.push(opened);
      open.push(opened);
    },
    ontext(text) {
      const { children } = open[open.length - 1];
      if (typeof children.at(-1) === "string") children[children.length - 1] += text;
      else children.push(text);
    },
    onclosetag() {
      if (open.length > 1) open.pop();
    },
  });
  parser.end(html);
  return open[0].children;
}

/** Not sanitised. */
export function serialise(nodes: Node[]): string {
  return nodes
    .map((node) => {
      if (typeof node === "string") return escapeMarkup(node);
      const attributes = Object.entries(node.attributes).map(([name, text]) => ` ${name}="${escapeMarkup(text)}"`);
      const rest = VOID_ELEMENTS.has(node.name) ? "" : `${serialise(node.children)}</${node.name}>`;
      return `<${node.name}${attributes.join("")}>${rest}`;
    })
    .join("");
}
