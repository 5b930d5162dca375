import { marked, type Token } from "marked";
import { plainText } from "../html/plain-text.js";
import { parseHtml } from "../html/tree.js";

/** Plain text breaks into pages at form feeds. Markdown does at rules, as slide tools do, or else at its main headings. */
export function textPages(name: string, text: string): string[] {
  if (!/\.(md|markdown)$/i.test(name)) return text.split("\f");
  const blocks = marked.lexer(text.replace(/^---\r?\n(?:[\w-]+:.*\r?\n(?:[ \t].*\r?\n)*)+---\r?\n/, ""));
  const ruled = blocks.some(({ type }) => type === "hr");
  const pages: Token[][] = [[]];
  for (const block of blocks) {
    const begun = pages.at(-1)!.some(({ type }) => type !== "space");
    if (ruled ? block.type === "hr" : begun && block.type === "heading" && block.depth <= 2) pages.push([]);
    if (block.type !== "hr") pages.at(-1)!.push(block);
  }
  return pages.map((page) => plainText(parseHtml(marked.parser(page))));
}
