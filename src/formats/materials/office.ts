import { posix } from "node:path";
import { FileError } from "../../domain/errors.js";
import type { Archive } from "../archive/archive.js";
import { checkLimit } from "../limits.js";
import { all, descendants, type Element, isElement, textOf } from "../xml/element.js";
import { parseXml } from "../xml/parse.js";

const PAGE_BREAK = "\f";
/** Slide numbers and dates, the copy of a drawing for older programs, text that was moved away, and tab stops. */
const NOT_READ = ["fld", "Fallback", "moveFrom", "tabs", "tabLst"];

/** In the order of the show, each with its speaker's notes. A hidden slide keeps its number, but nobody saw its text. */
export function slidePages(file: string, archive: Archive): string[] {
  const show = "ppt/presentation.xml";
  const targets = relationships(file, archive, show);
  const slides = all(part(file, archive, show), "sldIdLst/sldId");
  checkLimit(file, "pages", slides.length);
  return slides.map(({ attributes }, index) => {
    const id = Object.entries(attributes).find(([name]) => name.endsWith(":id"))?.[1];
    const path = targets.find((target) => target.id === id)?.path;
    if (!path) throw new FileError(file, `slide ${index + 1}`, "the slide is missing. Save the file again.");
    const slide = part(file, archive, path);
    if (["0", "false"].includes(slide.attributes.show)) return "";
    const notes = relationships(file, archive, path).filter(({ type }) => type.endsWith("/notesSlide"));
    return [slide, ...notes.map((each) => part(file, archive, each.path))].map(runningText).join("\n");
  });
}

/** A document holds no layout, so its pages are those that its editor marked when it was last saved. */
export function documentPages(file: string, archive: Archive): string[] {
  const path = archive.paths.find((each) => /^word\/document\d*\.xml$/.test(each))!;
  const pages = runningText(part(file, archive, path)).split(PAGE_BREAK);
  // Word marks the top of a page even where a typed break has just begun it.
  return pages.filter((page, at) => at === 0 || /\S/.test(page));
}

function runningText(element: Element): string {
  const { name, attributes, children } = element;
  if (NOT_READ.includes(name)) return "";
  if (name === "t") return textOf(element);
  if (name === "lastRenderedPageBreak") return PAGE_BREAK;
  if (name === "pageBreakBefore") return ["0", "false"].includes(attributes["w:val"]) ? "" : PAGE_BREAK;
  if (name === "br" || name === "cr") return attributes["w:type"] === "page" ? PAGE_BREAK : "\n";
  if (name === "tab") return " ";
  if (name === "noBreakHyphen") return "-";
  const text = children.filter(isElement).map(runningText).join("");
  return name === "p" ? `${text}\n` : text;
}

function part(file: string, archive: Archive, path: string): Element {
  const bytes = archive.read(path);
  if (!bytes) throw new FileError(file, path, "this part is missing. Save the file again.");
  return parseXml(`${file} (${path})`, bytes);
}

function relationships(file: string, archive: Archive, path: string): { id: string; type: string; path: string }[] {
  const { dir, base } = posix.parse(path);
  const list = `${dir}/_rels/${base}.rels`;
  if (!archive.paths.includes(list)) return [];
  return descendants(part(file, archive, list), "Relationship").map(({ attributes }) => ({
    id: attributes.Id,
    type: attributes.Type ?? "",
    path: posix.resolve("/", dir, attributes.Target ?? "").slice(1),
  }));
}
