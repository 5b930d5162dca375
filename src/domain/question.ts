import { createHash } from "node:crypto";

export const QUESTION_TYPES = [
  "SINGLE_CHOICE",
  "MULTIPLE_CHOICE",
  "TRUE_FALSE",
  "SHORT_ANSWER",
  "ESSAY",
  "NUMERIC",
  "MATCHING",
  "CLOZE",
  "OTHER",
] as const;
export type QuestionType = (typeof QUESTION_TYPES)[number];

/** Those that students can answer in an activity. */
export const ANSWERABLE_TYPES: readonly QuestionType[] = [
  "SINGLE_CHOICE",
  "MULTIPLE_CHOICE",
  "TRUE_FALSE",
  "SHORT_ANSWER",
  "ESSAY",
  "NUMERIC",
];

/** An image in sanitised HTML has this, then its SHA-256 in hex, as its `src`. */
export const IMAGE_SCHEME = "itemwise-image:";

export interface Option {
  text: string;
  /** Sanitised; null where the plain text says it all. */
  html: string | null;
  correct: boolean;
  /** The share of the marks that choosing it earns. Negative for a penalty. */
  credit: number;
  /** What a student who chose it is told. */
  feedback?: string;
}

/** One entry in the key of a short-answer or numeric question. */
export interface AcceptedAnswer {
  /** As in Moodle, `*` stands for any run of characters. */
  text: string;
  credit: number;
  /** How far a number may be off; null for words. */
  tolerance: number | null;
  feedback?: string;
}

/** Gap `n` of a cloze question stands in the stem as `[[n]]`, from 1. */
export interface Gap {
  kind: "TEXT" | "NUMBER" | "SINGLE_CHOICE" | "MULTIPLE_CHOICE";
  /** Its part of the question's marks, relative to the other gaps. */
  weight: number;
  caseSensitive: boolean;
  /** The key, or for a choice every option. */
  answers: AcceptedAnswer[];
}

export interface MatchingPair {
  /** Null for a distractor that matches nothing. */
  prompt: string | null;
  /** Sanitised; absent where the plain text says it all. */
  promptHtml?: string;
  match: string;
}

/** All that one version of a question says. */
export interface QuestionContent {
  type: QuestionType;
  name: string;
  /** The stem as plain text, formulas kept as TeX. Empty for a placeholder. */
  text: string;
  /** The stem as sanitised HTML; null where the plain text says it all. */
  html: string | null;
  options: Option[];
  acceptedAnswers: AcceptedAnswer[];
  caseSensitive: boolean;
  pairs: MatchingPair[];
  /** Only in a cloze question. */
  gaps?: Gap[];
  referenceAnswers: string[];
  explanation: string | null;
  /** Sanitised; absent where the plain text says it all. */
  explanationHtml?: string;
  keywords: string[];
  chapter: string | null;
  maxScore: number;
  /** A BCP 47 tag. */
  language: string | null;
}

export function questionContent(fields: Partial<QuestionContent>): QuestionContent {
  return {
    type: "OTHER",
    name: "",
    text: "",
    html: null,
    options: [],
    acceptedAnswers: [],
    caseSensitive: false,
    pairs: [],
    referenceAnswers: [],
    explanation: null,
    keywords: [],
    chapter: null,
    maxScore: 1,
    language: null,
    ...fields,
  };
}

export function imageHashes(content: QuestionContent): string[] {
  const html = [
    ...[content, ...content.options].map((part) => part.html),
    ...content.pairs.map((pair) => pair.promptHtml),
    content.explanationHtml,
  ].join("");
  return Array.from(html.matchAll(new RegExp(`${IMAGE_SCHEME}([0-9a-f]{64})`, "g")), (match) => match[1]);
}

/**
 * Equal for versions that show a student the same stem and options, in any order. Those are calibrated together,
 * whatever their name, tags or key.
 */
export function wordingHash(content: QuestionContent): string {
  const fold = (text: string | null): string => (text ?? "").normalize("NFC").replace(/\s+/g, " ").trim();
  const parts = [
    fold(content.text),
    content.options.map((option) => fold(option.text)).sort(),
    content.pairs.map((pair) => fold(pair.prompt)).sort(),
    content.pairs.map((pair) => fold(pair.match)).sort(),
    imageHashes({ ...content, explanationHtml: undefined }).sort(),
    ...(content.gaps ?? [])
      .filter((gap) => gap.kind.endsWith("CHOICE"))
      .map((gap) => gap.answers.map((answer) => fold(answer.text)).sort()),
  ];
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);
}
