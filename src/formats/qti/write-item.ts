import type { AcceptedAnswer, Option, QuestionContent } from "../../domain/question.js";
import { titleWithDifficulty } from "../difficulty-tags.js";
import { textToHtml } from "../html/plain-text.js";
import { hasUsableKey, trueFalseOptions, type ExportedQuestion } from "../question-export.js";
import { rounded } from "../question-file.js";
import { parseNumber } from "../table/numbers.js";
import { shorten, type Tally } from "../tally.js";
import { element, type Element } from "../xml/element.js";

export const CHANGES = {
  AS_ESSAY: "Questions without a key that Canvas can mark by were written as essays",
  KEY_SIMPLIFIED:
    "Canvas has no partial credit, penalties, wildcards or case rules of a question's own, so only the fully right answers were kept",
  GAPS_SIMPLIFIED:
    "Canvas gives gaps equal marks, and cannot mix menus, typed gaps and tolerances, so such gaps are typed exactly",
  REFERENCE_HIDDEN: "Canvas has no place for reference answers. They are in the file, but Canvas will not show them",
};

/** Gives the HTML to write, with its images placed in the package. */
export type Html = (text: string | null, html?: string | null) => string;

export function metadataFields(fields: [label: string, entry: string][]): Element {
  const written = fields.map(([label, entry]) =>
    element("qtimetadatafield", {}, element("fieldlabel", {}, label), element("fieldentry", {}, entry)),
  );
  return element("qtimetadata", {}, ...written);
}

/** Writes one question in the shape of Canvas's own exports, which is what its importer relies on. */
export class ItemWriter {
  private readonly content: QuestionContent;
  private readonly name: string;
  private readonly responses: Element[] = [];
  private readonly feedbackRules: Element[] = [];
  private readonly scoreRules: Element[] = [];
  private readonly feedback: Element[] = [];
  private stem: string;
  private lastIdent = 1000;

  constructor(
    private readonly question: ExportedQuestion,
    private readonly html: Html,
    private readonly changes: Tally<keyof typeof CHANGES>,
  ) {
    this.content = question.content;
    this.name = this.content.name || shorten(this.content.text);
    this.stem = html(this.content.text, this.content.html);
  }

  write(ident: string): Element {
    const { explanation, explanationHtml, maxScore, chapter, keywords, referenceAnswers } = this.content;
    if (explanation) this.addFeedback("general_fb", this.html(explanation, explanationHtml), element("other"));
    if (referenceAnswers.length > 0) this.changes.add("REFERENCE_HIDDEN", this.name);
    const labelled = (label: string, entries: string[]): [string, string][] => entries.map((entry) => [label, entry]);
    const fields = metadataFields([
      ["question_type", `${this.key()}_question`],
      ["points_possible", String(maxScore)],
      ...labelled("itemwise_chapter", chapter === null ? [] : [chapter]),
      ...labelled("itemwise_keyword", keywords),
      ...labelled("itemwise_reference_answer", referenceAnswers),
    ]);
    const outcome = element("decvar", { maxvalue: "100", minvalue: "0", varname: "SCORE", vartype: "Decimal" });
    return element(
      "item",
      { ident, title: titleWithDifficulty(this.name, this.question.difficulty) },
      element("itemmetadata", {}, fields),
      element("presentation", {}, material(this.stem, "html"), ...this.responses),
      element("resprocessing", {}, element("outcomes", {}, outcome), ...this.feedbackRules, ...this.scoreRules),
      ...this.feedback,
    );
  }

  /** Writes the responses and rules, and gives Canvas's name for the type. */
  private key(): string {
    const { content } = this;
    if (!hasUsableKey(content)) {
      if (content.type !== "ESSAY") this.changes.add("AS_ESSAY", this.name);
      this.addTypedResponse({});
      this.scoreRules.push(element("respcondition", { continue: "No" }, element("conditionvar", {}, element("other"))));
      return "essay";
    }
    if (content.type === "SHORT_ANSWER") return this.words();
    if (content.type === "NUMERIC") return this.numbers();
    if (content.type === "MATCHING") return this.pairs();
    return content.type === "CLOZE" ? this.gaps() : this.choices();
  }

  private choices(): string {
    const { type, options } = this.content;
    const several = type === "MULTIPLE_CHOICE";
    const idents = this.addChoices("response1", options, { rcardinality: several ? "Multiple" : "Single" });
    const right = idents.filter((_, index) => options[index].correct);
    const expected = (option: Option): number =>
      several ? (option.correct ? 1 : -1) / right.length : Number(option.correct);
    const differs = options.some((option) => Math.abs(option.credit - expected(option)) > 1e-4);
    if (differs || (!several && right.length > 1)) this.changes.add("KEY_SIMPLIFIED", this.name);
    if (several) {
      const tests = idents.map((ident) => (right.includes(ident) ? equals(ident) : element("not", {}, equals(ident))));
      this.addScore([element("and", {}, ...tests)]);
      return "multiple_answers";
    }
    if (right.length > 0) this.addScore([equals(right[0])]);
    return trueFalseOptions(this.content) ? "true_false" : "multiple_choice";
  }

  private words(): string {
    const answers = this.fullyRight(this.content.acceptedAnswers, this.content.caseSensitive);
    this.addTypedResponse({});
    for (const { text, feedback } of answers) {
      if (feedback) this.addFeedback(`${++this.lastIdent}_fb`, textToHtml(feedback), equals(text));
    }
    this.addScore(answers.map(({ text }) => equals(text)));
    return "short_answer";
  }

  private numbers(): string {
    this.addTypedResponse({ fibtype: "Decimal" });
    for (const { text, tolerance, feedback } of this.fullyRight(this.content.acceptedAnswers, false)) {
      const exact = parseNumber(text)!;
      const bound = (name: string, sign: number): Element =>
        element(name, { respident: "response1" }, String(rounded(exact + sign * (tolerance ?? 0), 15)));
      const rule = this.addScore([
        element("or", {}, equals(String(exact)), element("and", {}, bound("vargte", -1), bound("varlte", 1))),
      ]);
      if (feedback) rule.children.push(this.addFeedback(`${++this.lastIdent}_fb`, textToHtml(feedback)));
    }
    return "numerical";
  }

  private pairs(): string {
    const matches = new Map(this.content.pairs.map(({ match }) => [match, String(++this.lastIdent)]));
    const labels = Array.from(matches, ([match, ident]) =>
      element("response_label", { ident }, material(match, "plain")),
    );
    const prompts = this.content.pairs.filter((pair) => pair.prompt !== null);
    for (const { prompt, promptHtml, match } of prompts) {
      const ident = `response_${++this.lastIdent}`;
      this.responses.push(
        element("response_lid", { ident }, this.text(prompt!, promptHtml), element("render_choice", {}, ...labels)),
      );
      this.addScore([equals(matches.get(match)!, ident)], prompts.length);
    }
    return "matching";
  }

  private gaps(): string {
    const gaps = this.content.gaps!;
    const menus = gaps.every((gap) => gap.kind === "SINGLE_CHOICE");
    const changed = gaps.some((gap) => gap.weight !== gaps[0].weight || (!menus && gap.kind !== "TEXT"));
    if (changed) this.changes.add("GAPS_SIMPLIFIED", this.name);
    this.stem = this.stem.replace(/\[\[(\d+)\]\]/g, (marker, number) => (gaps[number - 1] ? `[gap${number}]` : marker));
    gaps.forEach(({ kind, answers, caseSensitive }, index) => {
      const full =
        kind === "MULTIPLE_CHOICE"
          ? answers.map((answer) => ({ ...answer, credit: Number(answer.credit > 0) }))
          : answers;
      const shown = menus ? full : this.fullyRight(full, caseSensitive, kind.endsWith("CHOICE"));
      const ident = `response_gap${index + 1}`;
      const idents = this.addChoices(ident, shown, {}, material(`gap${index + 1}`, "plain"));
      this.addScore([equals(idents[shown.findIndex((answer) => answer.credit === 1)], ident)], gaps.length);
    });
    return menus ? "multiple_dropdowns" : "fill_in_multiple_blanks";
  }

  /** As Canvas matches them: literally. A wildcard is dropped, which leaves the shortest answer that it allowed. */
  private fullyRight(answers: AcceptedAnswer[], caseSensitive: boolean, literal = false): AcceptedAnswer[] {
    const wildcard = /(?<!\\)\*/g;
    const lost = answers.some(
      ({ text, credit }) => (credit > 0 && credit < 1) || (credit === 1 && !literal && text.search(wildcard) >= 0),
    );
    if (lost || caseSensitive) this.changes.add("KEY_SIMPLIFIED", this.name);
    return answers
      .filter((answer) => answer.credit >= 1 && (literal || answer.text !== "*"))
      .map((answer) =>
        literal ? answer : { ...answer, text: answer.text.replace(wildcard, "").replaceAll("\\*", "*").trim() },
      );
  }

  private text(text: string, html?: string | null): Element {
    return html || text.includes("\n") ? material(this.html(text, html), "html") : material(text, "plain");
  }

  private addChoices(
    response: string,
    choices: { text: string; html?: string | null; feedback?: string }[],
    attributes: Record<string, string>,
    ...heading: Element[]
  ): string[] {
    const labels = choices.map(({ text, html, feedback }) => {
      const ident = String(++this.lastIdent);
      if (feedback) this.addFeedback(`${ident}_fb`, textToHtml(feedback), equals(ident, response));
      return element("response_label", { ident }, this.text(text, html));
    });
    this.responses.push(
      element("response_lid", { ident: response, ...attributes }, ...heading, element("render_choice", {}, ...labels)),
    );
    return labels.map((label) => label.attributes.ident);
  }

  private addTypedResponse(attributes: Record<string, string>): void {
    const field = element("render_fib", attributes, element("response_label", { ident: "answer1", rshuffle: "No" }));
    this.responses.push(element("response_str", { ident: "response1", rcardinality: "Single" }, field));
  }

  /** Gives all the marks, or one of `parts` equal shares. */
  private addScore(tests: Element[], parts?: number): Element {
    const score = element(
      "setvar",
      { action: parts ? "Add" : "Set", varname: "SCORE" },
      parts ? (100 / parts).toFixed(2) : "100",
    );
    const rule = element(
      "respcondition",
      parts ? {} : { continue: "No" },
      element("conditionvar", {}, ...tests),
      score,
    );
    this.scoreRules.push(rule);
    return rule;
  }

  private addFeedback(ident: string, html: string, test?: Element): Element {
    const link = element("displayfeedback", { feedbacktype: "Response", linkrefid: ident });
    this.feedback.push(element("itemfeedback", { ident }, element("flow_mat", {}, material(html, "html"))));
    if (test)
      this.feedbackRules.push(element("respcondition", { continue: "Yes" }, element("conditionvar", {}, test), link));
    return link;
  }
}

function material(text: string, type: "plain" | "html"): Element {
  return element("material", {}, element("mattext", { texttype: `text/${type}` }, text));
}

function equals(value: string, response = "response1"): Element {
  return element("varequal", { respident: response }, value);
}
