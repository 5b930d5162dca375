import type { Image } from "../../domain/dataset.js";
import { IMAGE_SCHEME } from "../../domain/question.js";
import { element, isElement, textOf, withoutControls, type Element, type Node } from "../xml/element.js";
import { addressPath, imageOf, unescapeAddress } from "./images.js";
import { mathmlToTex } from "./mathml.js";
import { plainText } from "./plain-text.js";
import { sanitise } from "./sanitise.js";
import { tidy } from "./tidy.js";
import { parseHtml, serialise } from "./tree.js";

export interface RichText {
  /** Formulas are TeX between `\(` and `\)`, or as the author marked them. */
  text: string;
  /** Sanitised; null where the plain text says it all. */
  html: string | null;
}

export interface Media {
  /** The bytes that came with the HTML for this `src`. Never fetches. */
  find?(source: string): Uint8Array | null;
  /** Takes each image that the result refers to. Without it, only images that are already stored survive. */
  keep?(image: Image): void;
  /** Told of each image, recording or frame that is replaced by its name. */
  lose?(): void;
}

const STORED_IMAGE = new RegExp(`^${IMAGE_SCHEME}[0-9a-f]{64}$`);
const UNSEEN = /^(script|style|head|title|template|noscript|textarea|select|xmp|noembed|noframes)$/;
const EMBEDDED = /^(audio|video|iframe|object|embed|svg|canvas)$/;
/** Without attributes, these say nothing that plain text cannot. */
const UNFORMATTED = /^(p|div|br|span|font|html|body)$/;

/** Turns anybody's HTML into plain text and safe HTML. */
export function richText(source: string, media: Media = {}): RichText {
  // Most options, and many stems, are one bare paragraph, which needs no parser.
  const bare = /^(?:<p>([^<&\t\r\n\f]*)<\/p>|([^<&\t\r\n\f]*))$/.exec(source);
  if (bare) return { text: tidy((bare[1] ?? bare[2]).replace(/ {2,}/g, " ")), html: null };
  const nodes = rewrite(parseHtml(withoutControls(source)), media);
  const text = plainText(nodes);
  if (isPlain(nodes)) return { text, html: null };
  const html = sanitise(serialise(nodes)).trim();
  return { text, html: text === "" || isPlain(parseHtml(html)) ? null : html };
}

function isPlain(nodes: Node[]): boolean {
  return nodes
    .filter(isElement)
    .every(
      (node) => UNFORMATTED.test(node.name) && Object.keys(node.attributes).length === 0 && isPlain(node.children),
    );
}

function rewrite(nodes: Node[], media: Media): Node[] {
  return nodes.flatMap((node): Node | Node[] => {
    if (!isElement(node)) return node;
    const { name } = node;
    const { dir, ...attributes } = node.attributes;
    const formula = formulaOf(node);
    if (formula !== null) return formula === "" ? [] : `\\(${formula}\\)`;
    // Canvas repeats each equation image as hidden MathML.
    if (UNSEEN.test(name) || attributes.class?.includes("hidden-readable")) return [];
    if (name === "img") return image(node, media);
    if (EMBEDDED.test(name)) {
      media.lose?.();
      return `[${name === "audio" || name === "video" ? name : "embedded content"}]`;
    }
    const children = rewrite(node.children, media);
    if (name === "a") {
      const { href = "" } = attributes;
      const external = /^(https?:\/\/|mailto:)/i.test(href);
      return external ? { name, attributes: { href, rel: "noopener noreferrer" }, children } : children;
    }
    // Moodle's editor writes dir="ltr" on every paragraph.
    return { name, attributes: dir === "rtl" ? { ...attributes, dir } : attributes, children };
  });
}

function formulaOf(node: Element): string | null {
  const { name, attributes } = node;
  if (/^(\w+:)?math$/.test(name)) return mathmlToTex(node);
  if (name === "script" && attributes.type?.startsWith("math/tex")) return textOf(node).trim();
  if (name !== "img") return null;
  const address = /\/equation_images\/([^?]*)/.exec(attributes.src ?? "")?.[1];
  if (address === undefined && !/\b(equation_image|texrender)\b/.test(attributes.class ?? "")) return null;
  const described = attributes["data-equation-content"] || attributes.title || attributes.alt?.replace(/^LaTeX: /, "");
  // Canvas escapes the TeX in the address twice.
  return (described || unescapeAddress(unescapeAddress(address ?? ""))).trim();
}

function image({ attributes }: Element, media: Media): Node {
  const source = attributes.src?.trim() ?? "";
  if (STORED_IMAGE.test(source)) return element("img", { ...attributes, src: source });
  const inline = /^data:([^,]*),/i.exec(source);
  const bytes = inline ? dataBytes(inline[1], source.slice(inline[0].length)) : media.find?.(source);
  const found = bytes && imageOf(bytes);
  if (found && media.keep) {
    media.keep(found);
    return element("img", { ...attributes, src: IMAGE_SCHEME + found.hash });
  }
  media.lose?.();
  // The file's name keeps apart questions that differ only in their picture.
  const fileName = inline
    ? ""
    : addressPath(source)
        .replace(/\/(preview|download)$/, "")
        .split("/")
        .at(-1);
  return `[${attributes.alt?.trim() || fileName || "image"}]`;
}

function dataBytes(header: string, data: string): Uint8Array {
  return Buffer.from(unescapeAddress(data), /;base64$/i.test(header) ? "base64" : "utf8");
}
