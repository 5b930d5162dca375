import { escapeMarkup, isElement, type Element, type Node } from "../xml/element.js";
import { tidy } from "./tidy.js";

const PARAGRAPHS = /^(p|h[1-6]|blockquote|pre|table|ul|ol|dl|figure|hr)$/;
const LINES = /^(div|li|tr|dt|dd|caption|figcaption|section|article|center)$/;
const SCRIPTS = { sup: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", sub: "₀₁₂₃₄₅₆₇₈₉₊₋" };
const HARD_SPACE = "\u00a0";

/** What a reader sees: a blank line between paragraphs, an image as `[its description]`, x<sup>2</sup> as x². */
export function plainText(nodes: Node[]): string {
  const parts: string[] = [];
  let breaks = 0;
  let space = false;

  function write(text: string): void {
    parts.push(breaks > 0 ? "\n".repeat(Math.min(breaks, 2)) : space ? " " : "", text);
    breaks = 0;
    space = false;
  }

  function writeFlowing(text: string): void {
    const collapsed = text.replace(/[ \t\r\n\f]+/g, " ");
    const words = collapsed.replace(/^ | $/g, "");
    space ||= collapsed.startsWith(" ");
    if (words !== "") write(words);
    space ||= collapsed.endsWith(" ");
  }

  function visitAll(children: Node[], list?: Element): void {
    let number = Number(list?.attributes.start) || 1;
    let translated = false;
    for (const child of children) {
      if (!isElement(child)) {
        translated &&= child.trim() === "";
        writeFlowing(child);
        continue;
      }
      // Moodle shows one of a run of translations.
      const translation = child.attributes.class === "multilang";
      if (!(translation && translated)) visit(child, child.name === "li" && list ? `${number++}.` : "-");
      translated = translation;
    }
  }

  function visit(node: Element, bullet: string): void {
    const { name } = node;
    const around = PARAGRAPHS.test(name) ? 2 : LINES.test(name) ? 1 : 0;
    breaks = Math.max(breaks, around);
    if (name === "br") breaks++;
    else if (name === "img") writeFlowing(`[${node.attributes.alt?.trim() || "image"}]`);
    else if (name === "pre") write(preformatted(node).replace(/^\n+/, "").trimEnd());
    else if (name === "sup" || name === "sub") writeFlowing(script(name, plainText(node.children)));
    else if (name === "li") write(`${bullet} ${plainText(node.children)}`);
    else if (name === "tr") write(node.children.filter(isElement).map(cell).join(" | "));
    else visitAll(node.children, name === "ol" ? node : undefined);
    breaks = Math.max(breaks, around);
  }

  visitAll(nodes);
  return tidy(parts.join(""));
}

/** HTML that shows this text as it is, line breaks and indentation included. */
export function textToHtml(text: string): string {
  const paragraphs = text.split("\n\n").filter((paragraph) => paragraph !== "");
  return paragraphs.map((paragraph) => `<p>${inlineHtml(paragraph)}</p>`).join("");
}

export function inlineHtml(text: string): string {
  return escapeMarkup(text.replaceAll("\t", "    "))
    .replace(/(?<=^| ) /gm, HARD_SPACE)
    .replaceAll("\n", "<br>");
}

function preformatted(node: Node): string {
  if (!isElement(node)) return node;
  return node.name === "br" ? "\n" : node.children.map(preformatted).join("");
}

function cell({ children }: Element): string {
  return plainText(children).replace(/\n+/g, " ");
}

function script(kind: "sup" | "sub", text: string): string {
  if (/^[\d+−-]*$/.test(text)) return text.replace(/./g, (sign) => SCRIPTS[kind].at("0123456789+".indexOf(sign))!);
  if (/^(st|nd|rd|th)$/.test(text)) return text;
  return `${kind === "sup" ? "^" : "_"}${text.length > 1 ? `(${text})` : text}`;
}
