import { groupBy } from "../domain/collections.js";
import type { Image, QuizItem } from "../domain/dataset.js";
import type { Notice } from "../domain/errors.js";
import { IMAGE_SCHEME, type AcceptedAnswer, type QuestionContent } from "../domain/question.js";
import type { AttachedDifficulty } from "./difficulty-tags.js";
import { textToHtml } from "./html/plain-text.js";
import { parseNumber } from "./table/numbers.js";

export interface ExportedQuestion {
  /** Stable, so that an LMS knows the question when it is exported again. */
  id: string;
  aliases: string[];
  content: QuestionContent;
  difficulty: AttachedDifficulty | null;
  /** In a test: the random slots that draw on it. The questions of one pool share this object. */
  pool?: Pool;
}

export interface Pool {
  name: string;
  picks: number;
}

export interface QuestionExport {
  name: string;
  /** A test is kept together, in order and under its name. A bank is filed by chapter. */
  kind: "TEST" | "BANK";
  questions: ExportedQuestion[];
  images: Image[];
}

export interface WrittenFile {
  bytes: Uint8Array;
  /** What the format could not hold. */
  warnings: Notice[];
}

/** The HTML to export, with each image given the address that `place` returns for it. */
export function exportedHtml(
  text: string | null,
  html: string | null | undefined,
  images: Map<string, Image>,
  place: (image: Image) => string,
): string {
  return (html ?? textToHtml(text ?? "")).replace(
    new RegExp(`(?<=src=")${IMAGE_SCHEME}([0-9a-f]{64})`, "g"),
    (_, hash: string) => (images.has(hash) ? place(images.get(hash)!) : ""),
  );
}

/** Whether an LMS could mark it. Either LMS refuses, or silently breaks, a question whose key is incomplete. */
export function hasUsableKey({ type, text, options, acceptedAnswers, pairs, gaps = [] }: QuestionContent): boolean {
  const complete = (answers: AcceptedAnswer[], numeric: boolean, full = 1): boolean =>
    answers.some((answer) => answer.credit >= full && answer.text !== "*") &&
    answers.every(
      (answer) => answer.text !== "" && (!numeric || answer.text === "*" || parseNumber(answer.text) !== null),
    );
  switch (type) {
    case "SINGLE_CHOICE":
    case "MULTIPLE_CHOICE":
    case "TRUE_FALSE":
      return options.filter((option) => option.text !== "").length > 1;
    case "SHORT_ANSWER":
    case "NUMERIC":
      return complete(acceptedAnswers, type === "NUMERIC");
    case "MATCHING":
      return pairs.some((pair) => pair.prompt !== null) && pairs.every((pair) => pair.match !== "");
    case "CLOZE":
      return (
        gaps.length > 0 &&
        gaps.every(
          ({ kind, answers }, index) =>
            text.includes(`[[${index + 1}]]`) &&
            complete(answers, kind === "NUMBER", kind === "MULTIPLE_CHOICE" ? 1e-9 : 1) &&
            (answers.length > 1 || !kind.endsWith("CHOICE")),
        )
      );
    default:
      return false;
  }
}

/** The indexes of the options "True" and "False"; null where the options are any others. */
export function trueFalseOptions({ type, options }: QuestionContent): [number, number] | null {
  const [whenTrue, whenFalse] = ["true", "false"].map((word) =>
    options.findIndex(({ text }) => text.toLowerCase() === word),
  );
  const plain = type === "TRUE_FALSE" && options.length === 2 && whenTrue >= 0 && whenFalse >= 0;
  return plain && options[0].correct !== options[1].correct ? [whenTrue, whenFalse] : null;
}

/** In order of first appearance, except that questions without a chapter come first. */
export function byChapter(questions: ExportedQuestion[]): Map<string | null, ExportedQuestion[]> {
  const filed = ({ content }: ExportedQuestion): number => Number(content.chapter !== null);
  return groupBy(
    questions.toSorted((a, b) => filed(a) - filed(b)),
    ({ content }) => content.chapter,
  );
}

/** A quiz's questions in order, each once and at the quiz's marks. `find` takes an item's `question`. */
export function inQuiz<Question extends Pick<ExportedQuestion, "content">>(
  items: QuizItem[],
  find: (question: number) => Question | undefined,
): (Question & { pool?: Pool })[] {
  const slots = groupBy(
    items.toSorted((a, b) => a.slot - b.slot).filter((item) => find(item.question)),
    (item) => item.slot,
  );
  const alike = groupBy(slots.values(), (members) =>
    members
      .map((item) => item.question)
      .sort()
      .join(),
  );
  const seen = new Set<number>();
  return [...alike.values()].flatMap(([members, ...others]) => {
    const fresh = members.filter((item) => !seen.has(item.question) && seen.add(item.question));
    const pool = members.length > 1 ? { name: `Random ${members[0].label}`, picks: others.length + 1 } : undefined;
    return fresh.map(({ question, maxScore }) => {
      const found = find(question)!;
      return { ...found, content: { ...found.content, maxScore }, pool };
    });
  });
}
