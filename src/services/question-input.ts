import { z } from "zod";
import type { Image } from "../domain/dataset.js";
import { UserError } from "../domain/errors.js";
import { QUESTION_TYPES, type QuestionContent, questionContent, type QuestionType } from "../domain/question.js";
import { type RichText, richText } from "../formats/html/rich-text.js";
import { withoutImageLinks } from "./files.js";
import { given, validate } from "./validation.js";

const MAX_OPTIONS = 32;
const prose = z.string().trim().max(100_000);
const line = z.string().trim().max(1000);
const filled = prose.min(1, "This cannot be empty.");

const inputSchema = z
  .object({
    type: z.enum(QUESTION_TYPES),
    name: line,
    text: prose,
    html: prose.nullable(),
    options: z
      .array(
        z.object({
          text: prose.nullish(),
          html: prose.nullish(),
          correct: z.boolean(),
          credit: z.number().min(-1).max(1).nullish(),
          feedback: prose.nullish(),
        }),
      )
      .max(MAX_OPTIONS),
    acceptedAnswers: z
      .array(
        z.object({
          text: filled,
          credit: z.number().min(0).max(1),
          tolerance: z.number().min(0).nullable().default(null),
        }),
      )
      .max(200),
    caseSensitive: z.boolean(),
    pairs: z.array(z.object({ prompt: prose.nullable().default(null), match: filled })).max(200),
    referenceAnswers: z.array(filled).max(50),
    explanation: prose.nullable(),
    keywords: z.array(line.min(1)).max(100),
    chapter: line.nullable(),
    maxScore: z.number().positive().max(100_000),
    language: z
      .string()
      .regex(/^[a-z]{2,3}(-[a-z0-9]{2,8})*$/i, "Give a language tag, such as en or de-CH.")
      .nullable(),
  })
  .partial();

export type QuestionInput = z.input<typeof inputSchema>;
type OptionInput = NonNullable<QuestionInput["options"]>[number];

/** A question's content, with the images that came inline in its HTML. */
export interface Draft {
  content: QuestionContent;
  images: Image[];
}

/** Lays the fields that an input names over the content so far. A draft may be incomplete. */
export function readDraft(input: QuestionInput, previous?: QuestionContent): Draft {
  const { text, html, options, ...plain } = given(validate(inputSchema, input));
  const images: Image[] = [];
  const readText = (part: Pick<OptionInput, "text" | "html">): RichText =>
    part.html
      ? richText(withoutImageLinks(part.html), { keep: (image) => images.push(image) })
      : { text: part.text ?? "", html: null };

  const content = { ...(previous ?? questionContent({})), ...plain };
  if (html || (text !== undefined && text !== previous?.text)) Object.assign(content, readText({ text, html }));
  else if (html === null) content.html = null;
  if (!previous) content.type = plain.type ?? likelyType(input);
  if (options) {
    content.options = options.map(({ correct, credit, feedback, ...wording }) => ({
      ...readText(wording),
      correct,
      credit: credit ?? usualCredit(correct, options, content.type),
      ...(feedback && { feedback }),
    }));
  }
  if (previous) keepDetails(content, previous);
  return { content, images };
}

/** An input cannot spell out all that an imported question holds, so what it leaves unchanged keeps its details. */
function keepDetails(content: QuestionContent, previous: QuestionContent): void {
  const over = <Part>(parts: Part[], earlier: Part[], same: keyof Part): Part[] =>
    parts.map((part) => ({
      ...(earlier.includes(part) ? part : earlier.find((old) => old[same] === part[same])),
      ...part,
    }));
  content.options = over(content.options, previous.options, "text");
  content.acceptedAnswers = over(content.acceptedAnswers, previous.acceptedAnswers, "text");
  content.pairs = over(content.pairs, previous.pairs, "prompt");
  if (content.explanation !== previous.explanation) delete content.explanationHtml;
  if (content.type !== "CLOZE") delete content.gaps;
}

/** As `readDraft`, but refuses what could not be put to a student. */
export function readFinished(input: QuestionInput, previous?: QuestionContent): Draft {
  const draft = readDraft(input, previous);
  const changed = (field: keyof QuestionInput): boolean => !previous || input[field] !== undefined;
  if ((changed("text") || changed("html")) && !draft.content.text) {
    throw new UserError("INVALID_INPUT", "Write the question's text.", "text");
  }
  if (changed("options") || changed("type")) checkOptions(draft.content);
  return draft;
}

function checkOptions({ type, options }: QuestionContent): void {
  const refuse = (message: string): never => {
    throw new UserError("INVALID_INPUT", message, "options");
  };
  if (!["SINGLE_CHOICE", "MULTIPLE_CHOICE", "TRUE_FALSE"].includes(type)) return;
  if (options.length < 2) refuse("A choice question needs at least two options.");
  if (type === "TRUE_FALSE" && options.length > 2) refuse("A true/false question has exactly two options.");
  if (options.some((option) => !option.text && !option.html)) refuse("An option is empty. Write it or remove it.");
  if (!options.some((option) => option.correct)) refuse("Mark at least one option as correct.");
}

function likelyType({ options, pairs }: QuestionInput): QuestionType {
  if (pairs?.length) return "MATCHING";
  if (!options?.length) return "SHORT_ANSWER";
  return options.filter((option) => option.correct).length > 1 ? "MULTIPLE_CHOICE" : "SINGLE_CHOICE";
}

/** Where several options may be ticked, ticking them all must not earn the marks. */
export function usualCredit(correct: boolean, options: OptionInput[], type: QuestionType): number {
  if (type !== "MULTIPLE_CHOICE") return Number(correct);
  return (correct ? 1 : -1) / options.filter((other) => other.correct === correct).length;
}
