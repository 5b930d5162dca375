import {
  questionContent,
  type AcceptedAnswer,
  type Gap,
  type MatchingPair,
  type Option,
  type QuestionContent,
} from "../../domain/question.js";
import { inlineHtml } from "../html/plain-text.js";
import { richText, type Media, type RichText } from "../html/rich-text.js";
import { serialise } from "../html/tree.js";
import { fromRange, limited, rounded } from "../question-file.js";
import { parseNumber } from "../table/numbers.js";
import { all, descendants, element, first, isElement, textOf, value, type Element } from "../xml/element.js";
import { rulesOf, type Rule } from "./scoring.js";

const CARTRIDGE_TYPES = new Map([
  ["multiple_choice", "multiple_choice"],
  ["multiple_response", "multiple_answers"],
  ["true_false", "true_false"],
  ["fib", "short_answer"],
  ["essay", "essay"],
]);

export function metadata(owner: Element, label: string): string[] {
  return all(first(owner, "itemmetadata") ?? owner, "qtimetadata/qtimetadatafield")
    .filter((field) => value(field, "fieldlabel") === label)
    .map((field) => value(field, "fieldentry"));
}

/** Canvas's name for the item's type, without "_question". A file from another tool is judged by its structure. */
export function itemType(item: Element): string {
  const [stated] = metadata(item, "question_type");
  if (stated) return stated.replace(/_question$/, "");
  const profile = CARTRIDGE_TYPES.get(metadata(item, "cc_profile")[0]?.split(".")[1]);
  if (profile) return profile;
  const choices = descendants(item, "response_lid");
  if (choices.length > 1) return "matching";
  if (choices.length === 1)
    return choices[0].attributes.rcardinality === "Multiple" ? "multiple_answers" : "multiple_choice";
  if (descendants(item, "response_num").length > 0) return "numerical";
  if (descendants(item, "response_str").length === 0) return "unknown";
  return descendants(item, "varequal").length > 0 ? "short_answer" : "essay";
}

/** Everything but the name and the chapter. */
export function readItem(item: Element, media: Media): QuestionContent {
  return new ItemReader(item, media).read();
}

/** The HTML of an element's own material, without that of the responses inside it. */
function materialOf(owner: Element | undefined): string {
  return (owner?.children ?? [])
    .filter(isElement)
    .map((child) => {
      const { name, attributes, children } = child;
      if (name === "matimage")
        return serialise([element("img", { src: attributes.uri ?? `data:;base64,${textOf(child)}` })]);
      if (name === "matbreak") return "<br>";
      if (name !== "mattext")
        return /^(material|flow|flow_mat|solution|solutionmaterial)$/.test(name) ? materialOf(child) : "";
      if (children.some(isElement)) return serialise(children);
      return /html/i.test(attributes.texttype ?? "") ? textOf(child) : inlineHtml(textOf(child).trim());
    })
    .join(" ");
}

class ItemReader {
  private readonly rules: Rule[];
  private readonly responses: Element[];
  private stem: string;

  constructor(
    private readonly item: Element,
    private readonly media: Media,
  ) {
    this.rules = rulesOf(item);
    this.responses = limited(descendants(first(item, "presentation"), "response_lid"));
    this.stem = materialOf(first(item, "presentation"));
  }

  read(): QuestionContent {
    const { item } = this;
    const key = this.key();
    const explanation = this.feedback("general_fb");
    const points = parseNumber(metadata(item, "points_possible")[0] ?? metadata(item, "cc_weighting")[0] ?? "") ?? 0;
    const solution = this.feedback("solution").text;
    return questionContent({
      ...richText(this.stem, this.media),
      ...key,
      explanation: explanation.text || null,
      ...(explanation.html && { explanationHtml: explanation.html }),
      maxScore: points > 0 ? points : 1,
      referenceAnswers: [...metadata(item, "itemwise_reference_answer"), solution].filter(Boolean),
      keywords: metadata(item, "itemwise_keyword"),
    });
  }

  private key(): Partial<QuestionContent> {
    switch (itemType(this.item)) {
      case "multiple_choice":
        return { type: "SINGLE_CHOICE", options: this.options(true) };
      case "true_false":
        return { type: "TRUE_FALSE", options: this.options(true) };
      case "multiple_answers":
        return { type: "MULTIPLE_CHOICE", options: this.options(false) };
      case "short_answer":
        return { type: "SHORT_ANSWER", acceptedAnswers: this.words() };
      case "numerical":
        return { type: "NUMERIC", acceptedAnswers: this.numbers() };
      case "essay":
        return { type: "ESSAY" };
      case "matching":
        return { type: "MATCHING", pairs: this.pairs() };
      case "fill_in_multiple_blanks":
        return { type: "CLOZE", gaps: this.gaps(true) };
      case "multiple_dropdowns":
        return { type: "CLOZE", gaps: this.gaps(false) };
      default:
        return { type: "OTHER" };
    }
  }

  private render(owner: Element | undefined): RichText {
    return richText(materialOf(owner), this.media);
  }

  private feedback(ident: string | undefined): RichText {
    return this.render(all(this.item, "itemfeedback").find(({ attributes }) => attributes.ident === ident));
  }

  /** What a student is told who gives just this answer. */
  private feedbackOn(rules: Rule[]): { feedback?: string } {
    const ident = rules.flatMap((rule) => rule.feedback).find((name) => !/^(general|correct)_/.test(name));
    const feedback = ident === undefined ? "" : this.feedback(ident).text;
    return feedback === "" ? {} : { feedback };
  }

  private labels(response: Element | undefined): (Option & { source: Element })[] {
    const alone = this.responses.length === 1;
    return limited(descendants(response, "response_label")).map((source) => {
      const rules = this.rules.filter(({ values }) =>
        values.some(
          (test) => test.value === source.attributes.ident && (alone || test.response === response!.attributes.ident),
        ),
      );
      const credit = rounded(
        rules.reduce((most, rule) => Math.max(most, rule.credit), 0),
        7,
      );
      const feedback = this.feedbackOn(rules.filter((rule) => rule.values.length === 1));
      return { ...this.render(source), correct: credit > 0, credit, ...feedback, source };
    });
  }

  private options(single: boolean): Option[] {
    // Canvas's editor starts with empty options, and exports those that were never filled in.
    const labels = this.labels(this.responses[0]).filter((label) => label.text !== "" || label.correct);
    const share = rounded(1 / (labels.filter((label) => label.correct).length || 1), 7);
    // Canvas adds a share for each right option ticked, and takes one away for each wrong one.
    return labels.map(({ source, ...option }) =>
      single ? { ...option, correct: option.credit === 1 } : { ...option, credit: option.correct ? share : -share },
    );
  }

  private words(): AcceptedAnswer[] {
    const scoring = this.rules.filter((rule) => rule.credit > 0);
    return scoring
      .flatMap(({ values, credit }) =>
        values.map(({ value: text }) => {
          const own = this.rules.filter(({ values }) => values.length === 1 && values[0].value === text);
          // In a key, a bare star would stand for any text.
          return { text: text.replaceAll("*", "\\*"), credit, tolerance: null, ...this.feedbackOn(own) };
        }),
      )
      .filter((answer) => answer.text !== "");
  }

  private numbers(): AcceptedAnswer[] {
    return this.rules.flatMap((rule) => {
      const exact = parseNumber(rule.values[0]?.value ?? "");
      const range = rule.range ?? (exact === null ? null : [exact, exact]);
      if (rule.credit <= 0 || range === null) return [];
      return [{ ...fromRange(range[0], range[1]), credit: rule.credit, ...this.feedbackOn([rule]) }];
    });
  }

  private pairs(): MatchingPair[] {
    const unused = new Set(this.labels(this.responses[0]).map((label) => label.text));
    const pairs = this.responses.flatMap((response): MatchingPair[] => {
      const { text, html } = this.render(response);
      const match = this.labels(response).find((label) => label.correct)?.text ?? "";
      if (text === "") return [];
      unused.delete(match);
      return [{ prompt: text, ...(html && { promptHtml: html }), match }];
    });
    return [...pairs, ...[...unused].filter(Boolean).map((match) => ({ prompt: null, match }))];
  }

  /** Also turns each `[name]` in the stem into the gap's number. */
  private gaps(typedByDefault: boolean): Gap[] {
    const gaps: Gap[] = [];
    const markers = new Map<string, string>();
    this.stem = this.stem.replace(/\[([^[\]]{1,200})\]/g, (marker, name: string) => {
      const response = this.responses.find(({ attributes }) => attributes.ident === `response_${name}`);
      if (response === undefined || markers.has(name)) return markers.get(name) ?? marker;
      const labels = this.labels(response);
      // New Quizzes mixes typed gaps, menus and word banks in one type.
      const entry = labels[0]?.source.attributes.answer_type;
      const typed = entry === undefined ? typedByDefault : entry === "openEntry";
      const answers = labels.map(({ text, correct, feedback }) => ({
        text: typed ? text.replaceAll("*", "\\*") : text,
        credit: typed || correct ? 1 : 0,
        tolerance: null,
        ...(feedback && { feedback }),
      }));
      markers.set(
        name,
        `[[${gaps.push({ kind: typed ? "TEXT" : "SINGLE_CHOICE", weight: 1, caseSensitive: false, answers })}]]`,
      );
      return markers.get(name)!;
    });
    return gaps;
  }
}
