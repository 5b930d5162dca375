import { questionContent, type QuestionContent } from "../../domain/question.js";
import { parseNumber } from "../table/numbers.js";
import { chosenBits, truthOf } from "../wording.js";

/** What the Responses report shows of one question. */
export interface Sightings {
  /** A few of its summaries, whose options come in each student's own order. */
  summaries: string[];
  /** Null where the report has no such column, and empty where the question has no key. */
  rightAnswer: string | null;
  answers: string[];
}

const MATCHES = "} -> {";
/** "part 1: x; part 2: y", in any language. */
const PARTS = /^\P{Nd}{0,20}1 ?:.*; \P{Nd}{0,20}2 ?:/u;

/** Works a question out from the one line that Moodle flattens it to. */
export function contentFromSummary(seen: Sightings): Omit<QuestionContent, "name"> {
  const { rightAnswer, answers } = seen;
  const [text] = seen.summaries;
  // "stem {prompt; prompt} -> {match; match}"
  const arrow = text.endsWith("}") ? text.lastIndexOf(MATCHES) : -1;
  const open = arrow < 0 ? -1 : text.lastIndexOf(" {", arrow);
  if (open >= 0) {
    const pairs = pairsOf(text.slice(open + 2, arrow), text.slice(arrow + MATCHES.length, -1), rightAnswer);
    return questionContent({ type: "MATCHING", text: text.slice(0, open), pairs });
  }
  if (PARTS.test(rightAnswer || (answers[0] ?? ""))) return questionContent({ type: "CLOZE", text });
  const choice = asChoice(seen);
  if (choice) return choice;

  const words = rightAnswer ? [rightAnswer, ...answers] : answers;
  if (words.length > 0 && words.every((word) => truthOf(word) !== null)) {
    const options = [true, false].map((truth) => {
      const correct = truthOf(rightAnswer ?? "") === truth;
      return { text: truth ? "True" : "False", html: null, correct, credit: Number(correct) };
    });
    return questionContent({ type: "TRUE_FALSE", text, options });
  }
  if (!rightAnswer) return questionContent({ type: rightAnswer === null ? "OTHER" : "ESSAY", text });
  const numeric = parseNumber(rightAnswer) !== null;
  const acceptedAnswers = [{ text: rightAnswer, credit: 1, tolerance: numeric ? 0 : null }];
  return questionContent({ type: numeric ? "NUMERIC" : "SHORT_ANSWER", text, acceptedAnswers });
}

/** "stem: a; b; c". Stem and options can hold those signs too, so it takes the split that explains the answers. */
function asChoice({ summaries, rightAnswer, answers }: Sightings): QuestionContent | null {
  const [summary] = summaries;
  const given = rightAnswer ? [rightAnswer, ...answers] : answers;
  // Text from Moodle's editor ends in a line break, which leaves a space before the sign.
  for (const [colon, semicolon] of [
    [" : ", " ; "],
    [" : ", "; "],
    [": ", "; "],
  ]) {
    let at = summary.length;
    for (let tries = 0; tries < 20 && (at = summary.lastIndexOf(colon, at - 1)) > 0; tries++) {
      const text = summary.slice(0, at);
      const texts = summary.slice(at + colon.length).split(semicolon);
      const options = texts.map((option) => ({ text: option.trim() })).sort((a, b) => (a.text < b.text ? -1 : 1));
      if (options.length < 2 || !summaries.every((other) => other.startsWith(text))) continue;
      const chosen = given.map((answer) => chosenBits(options, answer));
      if (chosen.length === 0 ? semicolon !== " ; " : chosen.includes(0)) continue;
      const key = rightAnswer ? chosen[0] : 0;
      const keyed = options.map((_, index) => (key & (1 << index)) !== 0);
      const credit = 1 / keyed.filter(Boolean).length;
      return questionContent({
        type: chosen.some((bits) => bits & (bits - 1)) ? "MULTIPLE_CHOICE" : "SINGLE_CHOICE",
        text,
        options: options.map(({ text }, i) => ({ text, html: null, correct: keyed[i], credit: keyed[i] ? credit : 0 })),
      });
    }
  }
  return null;
}

function pairsOf(prompts: string, matches: string, rightAnswer: string | null): QuestionContent["pairs"] {
  const split = (list: string): string[] =>
    list
      .split("; ")
      .map((part) => part.trim())
      .sort();
  const right = new Map(split(rightAnswer ?? "").map((pair) => pair.split(" -> ") as [string, string]));
  const pairs = split(prompts).map((prompt) => ({ prompt, match: right.get(prompt) ?? "" }));
  const spare = split(matches).filter((match) => !pairs.some((pair) => pair.match === match));
  return [...pairs, ...spare.map((match) => ({ prompt: null, match }))];
}
