import { groupBy } from "../../domain/collections.js";
import type { QuestionContent } from "../../domain/question.js";
import { cleanText } from "../../ml/grading/answer-text.js";

export type NearMissKind = "FORM" | "TYPING_SLIP";

/** An answer that the key rejects, though it is plainly the key's. */
export interface NearMiss<Response> {
  text: string;
  /** The entry of the key that it stands for. */
  accepted: string;
  credit: number;
  kind: NearMissKind;
  responses: Response[];
}

const KEYBOARD = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const ARTICLE = /^(the|an?|der|die|das|eine?) (?=\p{L}{3})/iu;

/** Commonest first. `share` is a response's mark as a share of the marks, or null while it has none. */
export function nearMisses<Response extends { text: string; share: number | null }>(
  { acceptedAnswers, caseSensitive, text: question }: QuestionContent,
  responses: Response[],
): NearMiss<Response>[] {
  const fold = (text: string): string => {
    const bare = cleanText(text)
      .replace(/^["'“”„‘’]+|(?<![.,;"'“”‘’。])[.,;"'“”‘’。]+$|(?<=\p{L})!$/gu, "")
      .replace(ARTICLE, "")
      .replace(/[−–]/g, "-");
    // "1,000" may be a thousand, so only a comma that cannot be one is read as a decimal point.
    const numeric = bare
      .replace(/(?<=\d),(?=\d{1,2}(?!\d))/g, ".")
      .replace(/(?<=\d\.\d*?)0+(?!\d)/g, "")
      .replace(/(?<=\d)\.(?!\d)/g, "");
    const joined = numeric.replace(/(?<=\p{L}{2})-(?=\p{L}{2})|(?<!\d) | (?!\d)/gu, "");
    return caseSensitive ? joined : joined.toLowerCase();
  };
  const keys = acceptedAnswers
    .filter(({ text }) => !text.includes("*"))
    .map((key) => ({ ...key, folded: fold(key.text) }));
  keys.sort((a, b) => b.credit - a.credit);
  const questionWords = new Set(question.split(/[^\p{L}]+/u).map(fold));

  const found: NearMiss<Response>[] = [];
  for (const [text, given] of groupBy(responses, (response) => cleanText(response.text))) {
    // The key has already said what this very answer is worth.
    if (text === "" || keys.some((key) => key.text.toLowerCase() === text.toLowerCase() && !caseSensitive)) continue;
    const folded = fold(text);
    const isNear = ({ folded: key, tolerance }: (typeof keys)[number]): boolean =>
      folded === key || (tolerance !== null && folded !== "" && Math.abs(Number(folded) - Number(key)) <= tolerance);
    const sameForm = keys.find(isNear);
    const key = sameForm ?? (questionWords.has(folded) ? undefined : keys.find((each) => isSlip(folded, each.folded)));
    const rejected = given.filter(({ share }) => key && share !== null && share < key.credit - 1e-6);
    if (!key || key.credit <= 0 || rejected.length === 0) continue;
    found.push({
      text,
      accepted: key.text,
      credit: key.credit,
      kind: sameForm ? "FORM" : "TYPING_SLIP",
      responses: rejected,
    });
  }
  return found.sort((a, b) => b.responses.length - a.responses.length);
}

/**
 * One wrong stroke of the kind that fingers make. A changed first letter or ending more often makes another word
 * (efferent, nitrite), as does any change to a short one, so those are left alone.
 */
function isSlip(typed: string, key: string): boolean {
  let start = 0;
  while (start < key.length && typed[start] === key[start]) start++;
  let end = 0;
  while (end < Math.min(typed.length, key.length) - start && typed.at(-1 - end) === key.at(-1 - end)) end++;
  const [wrong, right] = [typed.slice(start, typed.length - end), key.slice(start, key.length - end)];
  const word = /\p{L}*$/u.exec(key.slice(Math.max(0, start - 40), start))![0] + /^\p{L}*/u.exec(key.slice(start))![0];
  if (start === 0 || word.length < 4 || !/^[a-z]{1,4}$/.test(wrong + right) || /\d/.test(key)) return false;
  if (wrong.length === 2) return right === wrong[1] + wrong[0];
  if (right.length > 1 || word.length < 5) return false;
  if (wrong === "" || right === "") return wrong + right === key[start - 1] || (word.length >= 7 && end > 1);
  const isVowelSwap = /^[aeiou]{2}$/.test(wrong + right);
  return end > 2 && (isVowelSwap ? word.length >= 8 && start > 1 : word.length >= 6 && areNeighbours(wrong, right));
}

function areNeighbours(a: string, b: string): boolean {
  return KEYBOARD.some((row) => row.includes(a + b) || row.includes(b + a));
}
