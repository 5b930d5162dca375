import { groupBy } from "../../domain/collections.js";
import type { Image } from "../../domain/dataset.js";
import type { AcceptedAnswer, Option, QuestionContent } from "../../domain/question.js";
import { difficultyTags } from "../difficulty-tags.js";
import { imageFileName } from "../html/images.js";
import { textToHtml } from "../html/plain-text.js";
import { idNumberOf } from "../moodle-question/bank.js";
import { gapSource } from "../moodle-question/cloze.js";
import { CHAPTER_SEPARATOR, CHAPTER_TAG } from "../moodle-question/question.js";
import {
  byChapter,
  exportedHtml,
  hasUsableKey,
  trueFalseOptions,
  type ExportedQuestion,
  type QuestionExport,
  type WrittenFile,
} from "../question-export.js";
import { shorten, Tally } from "../tally.js";
import { element, type Element } from "../xml/element.js";
import { writeXml } from "../xml/write.js";

const CHANGES = {
  AS_ESSAY: "Questions without a key that Moodle can mark by were written as essays",
  CREDIT_ROUNDED: "Moodle allows only certain shares of a mark, so some were rounded to the nearest",
  TAGS_CHANGED: 'A Moodle tag cannot be "0" or hold <, > or `, so some keywords were changed or left out',
  MARKS_CHANGED: "In Moodle a cloze question is worth whole marks for each gap. Set its marks in the quiz",
};

/** Moodle refuses a whole file that holds any other share of a mark. */
const SHARES = [
  0,
  0.05,
  0.1,
  1 / 9,
  1 / 8,
  1 / 7,
  1 / 6,
  0.2,
  0.25,
  0.3,
  1 / 3,
  0.4,
  0.5,
  0.6,
  2 / 3,
  0.7,
  0.75,
  0.8,
  5 / 6,
  0.9,
  1,
];

export function writeMoodleXml({ name, kind, questions, images }: QuestionExport): WrittenFile {
  const changes = new Tally(CHANGES);
  const imagesByHash = new Map(images.map((image) => [image.hash, image]));
  const groups =
    kind === "TEST"
      ? groupBy(questions, ({ pool }) => (pool ? name + CHAPTER_SEPARATOR + pool.name : name))
      : byChapter(questions);
  const children = [...groups].flatMap(([chapter, members]) => [
    ...(chapter === null ? [] : [category(chapter)]),
    ...members.map((question) => new QuestionWriter(question, imagesByHash, changes).write(kind === "TEST")),
  ]);
  return { bytes: writeXml({ name: "quiz", attributes: {}, children }, { cdata: true }), warnings: changes.notices() };
}

function leaf(name: string, text: string | number | boolean): Element {
  return element(name, {}, String(text));
}

function category(chapter: string): Element {
  // A doubled slash is one inside a name; the spaces keep it apart from those between names.
  const names = chapter
    .split(CHAPTER_SEPARATOR)
    .map((name) => name.replaceAll("/", "//").replace(/^\/|\/$/g, (slash, at) => (at ? `${slash} ` : ` ${slash}`)));
  return element(
    "question",
    { type: "category" },
    element("category", {}, leaf("text", ["$course$", "top", ...names].join("/"))),
  );
}

class QuestionWriter {
  private readonly content: QuestionContent;
  private readonly name: string;

  constructor(
    private readonly question: ExportedQuestion,
    private readonly images: Map<string, Image>,
    private readonly changes: Tally<keyof typeof CHANGES>,
  ) {
    this.content = question.content;
    this.name = question.content.name || shorten(question.content.text);
  }

  /** In a test, the category is the test, so the chapter becomes a tag. */
  write(inTest: boolean): Element {
    const { content, question } = this;
    const { type, stem = content.html, parts } = this.body();
    // A tag that PHP takes for false aborts Moodle's whole import.
    const wanted = [...content.keywords, ...(inTest && content.chapter ? [CHAPTER_TAG + content.chapter] : [])];
    const keywords = wanted
      .map((word) => word.replace(/[<>`]/g, "").trim())
      .filter((word) => word !== "" && word !== "0");
    if (keywords.join() !== wanted.join()) this.changes.add("TAGS_CHANGED", this.name);
    const tags = [...keywords, ...difficultyTags(question.difficulty)];
    return element(
      "question",
      { type },
      element("name", {}, leaf("text", this.name)),
      this.html("questiontext", content.text, stem),
      this.html("generalfeedback", content.explanation, content.explanationHtml),
      leaf("defaultgrade", content.maxScore),
      leaf("idnumber", idNumberOf(question.aliases)),
      ...parts,
      // Only essays show this in Moodle; other types carry it for the way back.
      this.html("graderinfo", null, content.referenceAnswers.map(textToHtml).join("<hr>")),
      ...(tags.length > 0 ? [element("tags", {}, ...tags.map((tag) => element("tag", {}, leaf("text", tag))))] : []),
    );
  }

  private body(): { type: string; stem?: string; parts: Element[] } {
    const { content } = this;
    const { options, acceptedAnswers } = content;
    if (!hasUsableKey(content)) return { type: "essay", parts: this.essay() };
    const trueFalse = trueFalseOptions(content);
    if (trueFalse !== null) {
      const parts = trueFalse.map((index, at) =>
        this.answer(at ? "false" : "true", { ...options[index], credit: Number(options[index].correct) }),
      );
      return { type: "truefalse", parts };
    }
    switch (content.type) {
      case "SHORT_ANSWER":
        return {
          type: "shortanswer",
          parts: [
            leaf("usecase", Number(content.caseSensitive)),
            ...acceptedAnswers.map((answer) => this.answer(answer.text, answer)),
          ],
        };
      case "NUMERIC":
        return {
          type: "numerical",
          parts: acceptedAnswers.map((answer) =>
            this.answer(answer.text, answer, leaf("tolerance", answer.tolerance ?? 0)),
          ),
        };
      case "MATCHING": {
        const pairs = content.pairs.map(({ prompt, promptHtml, match }) =>
          this.html("subquestion", prompt, promptHtml, element("answer", {}, leaf("text", match))),
        );
        return { type: "matching", parts: [leaf("shuffleanswers", true), ...pairs] };
      }
      case "CLOZE":
        return { type: "cloze", stem: this.cloze(), parts: [] };
      default: {
        // "All of the above" must stay where it is.
        const ordered = options.some(({ text }) => /\b(above|below)\b|\b[A-E] (and|or|&) [A-E]\b/.test(text));
        const settings = [
          leaf("single", content.type !== "MULTIPLE_CHOICE"),
          leaf("shuffleanswers", !ordered),
          leaf("answernumbering", "abc"),
        ];
        return { type: "multichoice", parts: [...settings, ...options.map((option) => this.option(option))] };
      }
    }
  }

  private essay(): Element[] {
    if (this.content.type !== "ESSAY") this.changes.add("AS_ESSAY", this.name);
    return [
      leaf("responseformat", "editor"),
      leaf("responserequired", 1),
      leaf("responsefieldlines", 10),
      leaf("attachments", 0),
    ];
  }

  private cloze(): string {
    const { text, html, gaps = [], maxScore } = this.content;
    const total = gaps.reduce((sum, gap) => sum + gap.weight, 0);
    const marks = gaps.map((gap) => (gap.weight * maxScore) / total);
    const whole = marks.every((mark) => mark >= 1 && Math.abs(mark - Math.round(mark)) < 1e-6);
    if (!whole) this.changes.add("MARKS_CHANGED", this.name);
    return (html ?? textToHtml(text)).replace(/\[\[(\d+)\]\]/g, (marker, number) => {
      const gap = gaps[number - 1];
      return gap ? gapSource(gap, Math.max(1, Math.round(whole ? marks[number - 1] : gap.weight))) : marker;
    });
  }

  private option({ text, html, credit, feedback }: Option): Element {
    const answer = this.html("answer", text, html, this.html("feedback", feedback ?? null));
    answer.attributes.fraction = this.fraction(credit);
    return answer;
  }

  private answer(
    text: string,
    { credit, feedback }: Pick<AcceptedAnswer, "credit" | "feedback">,
    ...rest: Element[]
  ): Element {
    const attributes = { fraction: this.fraction(credit), format: "moodle_auto_format" };
    return element("answer", attributes, leaf("text", text), this.html("feedback", feedback ?? null), ...rest);
  }

  private fraction(credit: number): string {
    const distance = (share: number): number => Math.abs(share - Math.abs(credit));
    const nearest = SHARES.reduce((best, share) => (distance(share) < distance(best) ? share : best));
    if (distance(nearest) > 1e-4) this.changes.add("CREDIT_ROUNDED", this.name);
    return String(Number((Math.sign(credit) * nearest * 100).toFixed(5)) + 0);
  }

  private html(name: string, text: string | null, html?: string | null, ...rest: Element[]): Element {
    const files = new Map<string, Element>();
    const source = exportedHtml(text, html, this.images, (image) => {
      const attributes = { name: imageFileName(image), path: "/", encoding: "base64" };
      files.set(image.hash, element("file", attributes, Buffer.from(image.bytes).toString("base64")));
      return `@@PLUGINFILE@@/${attributes.name}`;
    });
    return element(name, { format: "html" }, leaf("text", source), ...files.values(), ...rest);
  }
}
