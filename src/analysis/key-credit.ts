import type { AcceptedAnswer, QuestionContent } from "../domain/question.js";
import { parseNumber } from "../formats/table/numbers.js";

export interface GivenAnswer {
  /** Bit `i` is set where option `i` was chosen. */
  chosen: number;
  text: string | null;
}

/** The share of the marks that a question's key gives an answer; null where it has no key, and a person must mark. */
export function keyCredit(content: QuestionContent, { chosen, text }: GivenAnswer): number | null {
  const { type, options, acceptedAnswers, caseSensitive } = content;
  if (type === "SINGLE_CHOICE" || type === "TRUE_FALSE" || type === "MULTIPLE_CHOICE") {
    if (!options.some(({ credit }) => credit > 0)) return null;
    const sum = options.reduce((total, { credit }, index) => total + ((chosen >>> index) & 1 ? credit : 0), 0);
    // Thirds are written as 0.33333, and three of them are full marks.
    const credit = Math.abs(sum - Math.round(sum)) < 1e-4 ? Math.round(sum) + 0 : sum;
    return type === "MULTIPLE_CHOICE" ? Math.min(Math.max(credit, 0), 1) : credit;
  }
  if ((type !== "NUMERIC" && type !== "SHORT_ANSWER") || !acceptedAnswers.some(({ credit }) => credit > 0)) return null;
  const given = (text ?? "").trim();
  const matches = (accepted: AcceptedAnswer): boolean =>
    type === "NUMERIC" ? matchesNumber(accepted, given) : matchesWords(accepted.text, given, caseSensitive);
  // As in Moodle, the first entry that matches decides.
  return acceptedAnswers.find(matches)?.credit ?? 0;
}

function matchesNumber({ text, tolerance }: AcceptedAnswer, given: string): boolean {
  if (text === "*") return true;
  const [key, value] = [parseNumber(text), parseNumber(given)];
  if (key === null || value === null) return false;
  // 0.3 is within 0.1 of 0.4, which floating point alone would deny.
  return Math.abs(value - key) <= (tolerance ?? 0) + Math.max(Math.abs(key), tolerance ?? 0) * 1e-12;
}

/** Searches for each part in turn, since a regular expression with many stars can take for ever. */
function matchesWords(pattern: string, given: string, caseSensitive: boolean): boolean {
  const fold = (text: string): string => {
    const spaced = text.normalize("NFC").replace(/\s+/g, " ").trim();
    return caseSensitive ? spaced : spaced.toLowerCase();
  };
  const answer = fold(given);
  const parts = fold(pattern)
    .split(/(?<!\\)\*/)
    .map((part) => part.replaceAll("\\*", "*"));
  if (parts.length === 1) return answer === parts[0];
  const [first, last] = [parts[0], parts.at(-1)!];
  let position = answer.startsWith(first) ? first.length : -1;
  for (const part of parts.slice(1, -1)) {
    const found = position < 0 ? -1 : answer.indexOf(part, position);
    position = found < 0 ? -1 : found + part.length;
  }
  return position >= 0 && answer.length - last.length >= position && answer.endsWith(last);
}
