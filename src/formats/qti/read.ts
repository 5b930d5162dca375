import { cached } from "../../domain/collections.js";
import type { Dataset } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { wordingHash } from "../../domain/question.js";
import type { Archive } from "../archive/archive.js";
import { splitTitle } from "../difficulty-tags.js";
import { addressPath } from "../html/images.js";
import type { Media } from "../html/rich-text.js";
import { QuestionFile } from "../question-file.js";
import { decodeText } from "../table/decode.js";
import { parseNumber } from "../table/numbers.js";
import { shorten } from "../tally.js";
import { all, descendants, first, isElement, value, type Element } from "../xml/element.js";
import { parseXml } from "../xml/parse.js";
import { rootName } from "../xml/root-name.js";
import { itemType, metadata, readItem } from "./item.js";

const REMEDY = "In Canvas, open Settings, then Export Course Content, and choose Quiz or Course.";

export function readQtiDocument(name: string, text: string): Dataset {
  if (rootName(text) !== "questestinterop") refuseNewerQti(name);
  return new Package(name, () => null).read([parseXml(name, text)]);
}

/** Only the questions are opened. A quiz's settings, which hold its access code, are never kept. */
export async function readQtiPackage(name: string, archive: Archive): Promise<Dataset> {
  const documents: Element[] = [];
  const count = { held: 0 };
  let newer = false;
  for (const path of archive.paths.filter(
    (path) => /\.(xml|qti)$/i.test(path) && !/^(web_resources|__MACOSX)\//.test(path),
  )) {
    const text = await decodeText(archive.read(path)!);
    if (rootName(text) === "questestinterop") documents.push(parseXml(`${name}, ${path}`, text!, undefined, count));
    else newer ||= /assessment-?item/i.test(rootName(text) ?? "");
  }
  if (documents.length === 0 && newer) refuseNewerQti(name);
  const images = new Map<string, Uint8Array | null>();
  const find = (source: string): Uint8Array | null => {
    const path = addressPath(source).replace(/^\$IMS[-_]CC[-_]FILEBASE\$\/?|^(\.\.?\/)+/, "");
    if (/^([a-z]+:|\/)/i.test(path)) return null;
    const inAnyFolder = (): string => archive.paths.find((entry) => entry.endsWith(`/${path}`)) ?? path;
    return cached(
      images,
      path,
      () => archive.read(`web_resources/${path}`) ?? archive.read(path) ?? archive.read(inAnyFolder()),
    );
  };
  return new Package(name, find).read(documents);
}

function refuseNewerQti(name: string): never {
  throw new FileError(name, null, `this is QTI 2 or 3, and Itemwise reads QTI 1.2, which Canvas exports. ${REMEDY}`);
}

/** A cartridge has each quiz twice, once cut down to five types. New Quizzes can leave the full copy empty. */
function fullestCopies(assessments: Element[]): Element[] {
  const rank = (assessment: Element): number => {
    const empty = ["item", "bankentry_item", "sourcebank_ref"].every(
      (name) => descendants(assessment, name).length === 0,
    );
    return empty ? 0 : metadata(assessment, "cc_profile").length > 0 ? 1 : 2;
  };
  const best = new Map<string | Element, Element>();
  for (const assessment of assessments) {
    const key = assessment.attributes.ident ?? assessment;
    if (!best.has(key) || rank(assessment) > rank(best.get(key)!)) best.set(key, assessment);
  }
  return [...best.values()];
}

/** Other tools number their items from 1 in every file; only Canvas's keys mean anything beyond it. */
function aliasesOf(kind: string, ...idents: (string | undefined)[]): string[] {
  return idents.filter((ident) => /[0-9a-f]{32}$/.test(ident ?? "")).map((ident) => `canvas:${kind}:${ident}`);
}

class Package {
  private readonly file: QuestionFile;
  private readonly banks = new Map<string, Element[]>();
  private readonly bankItems = new Map<string, Element>();
  private readonly chapters = new Map<Element | undefined, string>();
  private readonly added = new Map<Element, number | null>();
  private readonly copies = new Map<string, number>();
  private readonly origins = new Set<string>();

  constructor(
    name: string,
    private readonly find: Media["find"],
  ) {
    this.file = new QuestionFile(name);
  }

  read(documents: Element[]): Dataset {
    const top = (name: string): Element[] => documents.flatMap((document) => all(document, name));
    for (const bank of top("objectbank")) {
      const items = descendants(bank, "item");
      this.banks.set(bank.attributes.ident, items);
      for (const item of items) {
        this.bankItems.set(item.attributes.ident, item);
        this.chapters.set(item, metadata(bank, "bank_title")[0] ?? bank.attributes.title);
      }
    }
    for (const assessment of fullestCopies(top("assessment"))) {
      const { title, ident } = assessment.attributes;
      const quiz = this.file.addQuiz({
        name: title || this.file.name,
        source: "CANVAS",
        aliases: aliasesOf("quiz", ident),
      });
      this.addSection(quiz, assessment);
    }
    const loose = [...top("item"), ...top("section").flatMap((section) => descendants(section, "item"))];
    for (const item of [...loose, ...[...this.banks.values()].flat()]) {
      // A quiz's copy stands for its original, which would otherwise linger as a question that nobody answers.
      if (!this.origins.has(item.attributes.ident)) this.question(item);
    }
    return this.file.finish(REMEDY);
  }

  private addSection(quiz: number, section: Element): void {
    for (const child of section.children.filter(isElement)) {
      const { item_ref, linkrefid, points_possible = "" } = child.attributes;
      const selection = first(child, "selection_ordering/selection");
      if (child.name === "item") this.addSlots(quiz, [child], 1, null);
      else if (child.name === "bankentry_item" || child.name === "itemref") {
        const item = this.bankItems.get(item_ref ?? linkrefid);
        this.addSlots(quiz, item ? [item] : [], 1, parseNumber(points_possible));
      } else if (child.name === "section" && selection === undefined) this.addSection(quiz, child);
      else if (child.name === "section") {
        const pool = [...descendants(child, "item"), ...(this.banks.get(value(selection, "sourcebank_ref")) ?? [])];
        if (pool.length === 0 && first(selection, "sourcebank_ref") === undefined) continue;
        const points = parseNumber(value(selection, "selection_extension/points_per_item"));
        this.addSlots(quiz, pool, parseNumber(value(selection, "selection_number")) ?? pool.length, points);
      }
    }
  }

  private addSlots(quiz: number, pool: Element[], picks: number, points: number | null): void {
    const { name, items } = this.file.quizzes[quiz];
    if (pool.length === 0) return this.file.note("POOL_MISSING", name);
    const questions = [...new Set(pool.flatMap((item) => this.question(item) ?? []))];
    const slots =
      picks >= questions.length
        ? questions.map((question) => [question])
        : Array.from({ length: picks }, () => questions);
    for (const members of slots) {
      const slot = (items.at(-1)?.slot ?? 0) + 1;
      const own = pool.length === 1 ? parseNumber(metadata(pool[0], "points_possible")[0] ?? "") : null;
      for (const question of members) this.file.addItem(quiz, { question, slot, maxScore: points ?? own ?? undefined });
    }
  }

  /** The item's index among the questions; null for a text-only item. */
  private question(item: Element): number | null {
    if (!this.added.has(item)) {
      this.added.set(
        item,
        this.file.at(`item "${item.attributes.title ?? ""}" on line ${item.line}`, () => this.add(item)),
      );
    }
    return this.added.get(item)!;
  }

  private add(item: Element): number | null {
    const { ident, title = "" } = item.attributes;
    const { name, known } = splitTitle(title);
    if (itemType(item) === "text_only") {
      this.file.note("TEXT_ONLY", name || "untitled");
      return null;
    }
    let lost = false;
    const content = readItem(item, { ...this.file.media(name, this.find), lose: () => (lost = true) });
    content.name = /^(question)?$/i.test(name) ? shorten(content.text) || "Question" : name;
    if (lost) this.file.note("MEDIA_MISSING", content.name);
    if (content.type === "OTHER") this.file.note("OTHER_TYPE", content.name);

    const origin = metadata(item, "assessment_question_identifierref")[0] || ident;
    if (origin !== ident) this.origins.add(origin);
    content.chapter = metadata(item, "itemwise_chapter")[0] || this.chapters.get(this.bankItems.get(origin)) || null;
    const aliases = aliasesOf("item", ident, origin);
    const copy = `${origin} ${wordingHash(content)}`;
    if (origin === undefined || !this.copies.has(copy)) {
      this.copies.set(copy, this.file.addQuestion({ id: content.name, aliases, content, known }));
    } else {
      const question = this.file.questions[this.copies.get(copy)!];
      if (origin !== ident) question.aliases.push(...aliasesOf("item", ident));
    }
    return this.copies.get(copy)!;
  }
}
