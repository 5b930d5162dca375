import type { QuestionContent } from "../../domain/question.js";
import { cleanText } from "./answer-text.js";

/** A sentence of a reference answer, or a point of a rubric. */
export interface ReferencePart {
  text: string;
  /** Null unless a rubric says. */
  marks: number | null;
}

export interface Reference {
  text: string;
  parts: ReferencePart[];
}

const AMOUNT = String.raw`(\d{1,3}(?:[.,]\d{1,3})?) ?(?:marks?|points?|pts?|punkte?|pkt|puntos?|punti|pontos?|p|分)\.?`;
/** "1 mark: names the cause" */
const MARKS_FIRST = new RegExp(String.raw`(?<![\d.,])[([]?${AMOUNT}(?:[)\]]? ?:| for )`, "iu");
/** "names the cause (0.5 P)" */
const MARKS_LAST = new RegExp(String.raw`[([]${AMOUNT}[)\]]`, "iu");
const HEADING = /^(?:model|sample|reference) answer ?:|^musterlösung ?:/i;
const MOST_PARTS = 12;
const MOST_REFERENCES = 20;

/** What the question offers to mark against: its reference answers or rubric, or else its key. */
export function referencesOf({ referenceAnswers, acceptedAnswers }: QuestionContent): Reference[] {
  const keys = acceptedAnswers.filter(({ credit }) => credit >= 1).map(({ text }) => text.replaceAll("*", " "));
  const given = referenceAnswers.some((text) => cleanText(text) !== "") ? referenceAnswers : keys;
  const references = given.map(readReference).filter(({ parts }) => parts.length > 0);
  return [...new Map(references.map((reference) => [reference.text, reference])).values()].slice(0, MOST_REFERENCES);
}

function readReference(source: string): Reference {
  const text = cleanText(source).replace(HEADING, "").trim();
  const leading = text.split(MARKS_FIRST);
  if (leading.length > 1) {
    const parts = rubric(leading, 1);
    const modelAnswer = trimmed(leading[0]);
    // What comes before the first point may be a model answer, or only a heading.
    const isAnswer = modelAnswer.length > 20 && !modelAnswer.endsWith(":");
    return { text: isAnswer ? modelAnswer : parts.map((part) => part.text).join(" "), parts };
  }
  const trailing = text.split(MARKS_LAST);
  if (trailing.length > 1) {
    return { text: cleanText(trailing.filter((_, at) => at % 2 === 0).join("")), parts: rubric(trailing, -1) };
  }
  const sentences = source
    .split(/\n|(?<=\p{L}{2}[.!?]) +(?=\p{Lu})|(?<=[;。；])/u)
    .map((sentence) => trimmed(cleanText(sentence).replace(HEADING, "")))
    .filter(hasWords);
  const size = Math.ceil(sentences.length / MOST_PARTS);
  const parts = sentences.flatMap((_, at) => (at % size === 0 ? [sentences.slice(at, at + size).join(" ")] : []));
  return { text, parts: parts.map((part) => ({ text: part, marks: null })) };
}

/** `pieces` alternates text and amounts; each amount's text lies on the given side of it. */
function rubric(pieces: string[], side: 1 | -1): ReferencePart[] {
  const points = pieces.flatMap((amount, at) =>
    at % 2 === 1 ? [{ text: trimmed(pieces[at + side]), marks: Number(amount.replace(",", ".")) }] : [],
  );
  return points.filter(({ text }) => hasWords(text));
}

function trimmed(text: string): string {
  return text.replace(/^(?:[\s.,;•*]|-(?!\d))+|\s[-•*]\s*$/gu, "").trim();
}

function hasWords(text: string): boolean {
  return /[\p{L}\p{N}\p{S}]/u.test(text);
}
