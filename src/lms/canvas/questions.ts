import { z } from "zod";
import { groupBy } from "../../domain/collections.js";
import { splitTitle } from "../../formats/difficulty-tags.js";
import { readItem } from "../../formats/qti/item.js";
import type { QuestionFile } from "../../formats/question-file.js";
import { shorten } from "../../formats/tally.js";
import { element, escapeMarkup, type Element, type Node } from "../../formats/xml/element.js";
import { idSchema } from "../person.js";

export const optionalText = z.union([z.string(), z.number().transform(String)]).catch("");
export const optionalNumber = z
  .union([z.number(), z.string().trim().min(1).transform(Number).pipe(z.number())])
  .nullable()
  .catch(null);

export const answerSchema = z.object({
  id: optionalText,
  text: optionalText,
  html: optionalText,
  weight: optionalNumber,
  comments: optionalText,
  comments_html: optionalText,
  blank_id: optionalText,
  /** New Quizzes mixes typed gaps and menus in one question. */
  answer_type: optionalText,
  left: optionalText,
  left_html: optionalText,
  match_id: optionalText,
  numerical_answer_type: optionalText,
  exact: optionalNumber,
  margin: optionalNumber,
  approximate: optionalNumber,
  precision: optionalNumber,
  start: optionalNumber,
  end: optionalNumber,
});
export type Answer = z.output<typeof answerSchema>;

/** A question as the Classic Quizzes API gives it. */
export const questionSchema = z.object({
  id: idSchema,
  quiz_group_id: idSchema.nullable().catch(null),
  question_name: optionalText,
  question_type: z.string(),
  question_text: optionalText,
  points_possible: optionalNumber,
  neutral_comments: optionalText,
  neutral_comments_html: optionalText,
  answers: z.array(answerSchema).catch([]),
  matches: z.array(z.object({ match_id: optionalText, text: optionalText })).catch([]),
});
export type CanvasQuestion = z.output<typeof questionSchema>;

/** Adds a question by way of the item that Canvas would export for it, so that it reads just as in a QTI file. */
export function addCanvasQuestion(file: QuestionFile, question: CanvasQuestion, alias: string): number {
  const { name, known } = splitTitle(question.question_name);
  let lost = false;
  const media = { ...file.media(name), lose: () => (lost = true) };
  const content = file.at(`question ${question.id}`, () => readItem(asItem(question), media));
  content.name = /^(question)?$/i.test(name) ? shorten(content.text) || "Question" : name;
  // Images stay in Canvas. An export, which has them, then replaces the question without counting as a rewrite.
  return file.addQuestion({ id: content.name, aliases: [alias], content, known, provisional: lost });
}

export function htmlOf({ html, text }: Pick<Answer, "html" | "text">): string {
  return html || escapeMarkup(text);
}

const tag = (name: string, ...children: Node[]): Element => element(name, {}, ...children);
const material = (html: string): Element => tag("material", element("mattext", { texttype: "text/html" }, html));
const equals = (respident: string, value: string): Element => element("varequal", { respident }, value);

function asItem(question: CanvasQuestion): Element {
  const fields = { question_type: question.question_type, points_possible: String(question.points_possible ?? 0) };
  const metadata = Object.entries(fields).map(([label, entry]) =>
    tag("qtimetadatafield", tag("fieldlabel", label), tag("fieldentry", entry)),
  );
  const feedback = (ident: string, html: string, text: string): Element =>
    element("itemfeedback", { ident }, material(htmlOf({ html, text })));
  const { responses, test } = interactionOf(question);
  const rules = question.answers.map((answer, at) =>
    tag(
      "respcondition",
      tag("conditionvar", ...test(answer)),
      tag("setvar", String(question.question_type === "matching_question" ? 100 : (answer.weight ?? 100))),
      element("displayfeedback", { linkrefid: `${at}_fb` }),
    ),
  );
  return tag(
    "item",
    tag("itemmetadata", tag("qtimetadata", ...metadata)),
    tag("presentation", material(question.question_text), ...responses),
    tag("resprocessing", ...rules),
    feedback("general_fb", question.neutral_comments_html, question.neutral_comments),
    ...question.answers.map((answer, at) => feedback(`${at}_fb`, answer.comments_html, answer.comments)),
  );
}

/** What a student picks from, and the condition under which they have given an answer. */
function interactionOf({ question_type: type, answers, matches }: CanvasQuestion): {
  responses: Element[];
  test: (answer: Answer) => Element[];
} {
  const menu = (
    ident: string,
    prompt: string,
    choices: Pick<Answer, "id" | "html" | "text" | "answer_type">[],
  ): Element => {
    const labels = choices.map(({ id, answer_type, ...choice }) =>
      element("response_label", { ident: id, ...(answer_type && { answer_type }) }, material(htmlOf(choice))),
    );
    return element("response_lid", { ident }, material(prompt), tag("render_choice", ...labels));
  };
  if (type === "short_answer_question") return { responses: [], test: ({ text }) => [equals("response", text)] };
  if (type === "numerical_question") return { responses: [], test: bounds };
  if (type === "matching_question") {
    const choices = matches.map(({ match_id, text }) => ({ id: match_id, text, html: "", answer_type: "" }));
    return {
      responses: answers.map(({ id, left, left_html }) => menu(id, htmlOf({ html: left_html, text: left }), choices)),
      test: ({ id, match_id }) => [equals(id, match_id)],
    };
  }
  const identOf = ({ blank_id }: Answer): string => `response_${blank_id}`;
  return {
    responses: [...groupBy(answers, identOf)].map(([ident, own]) => menu(ident, "", own)),
    test: (answer) => [equals(identOf(answer), answer.id)],
  };
}

function bounds({ numerical_answer_type: type, exact, margin, approximate, precision, start, end }: Answer): Element[] {
  if (type === "precision_answer" && approximate !== null) {
    exact = approximate;
    margin = 10 ** (Math.floor(Math.log10(Math.abs(approximate) || 1)) + 1 - (precision ?? 10)) / 2;
  }
  if (type !== "range_answer" && exact !== null) [start, end] = [exact - (margin ?? 0), exact + (margin ?? 0)];
  return start === null || end === null ? [] : [tag("vargte", String(start)), tag("varlte", String(end))];
}
