import type { AcceptedAnswer, Gap } from "../../domain/question.js";
import { rounded } from "../question-file.js";
import { parseNumber } from "../table/numbers.js";
import { escapeMarkup } from "../xml/element.js";
import { moodleText } from "./text.js";

/** Moodle's embedded answers: `{2:SHORTANSWER:=Paris~%50%Lyon#Close}`. */
const GAP =
  /\{(\d*):(NUMERICAL|NM|(?:MULTICHOICE_?|MC)[VH]?S?|(?:MULTIRESPONSE_?|MR)H?S?|SHORTANSWER(?:_C)?|(?:SA|MW)C?):((?:\\.|(?!\{\d*:[A-Z])[^\\}]){1,10000})\}/gs;

/** Gives the source with `[[n]]` in place of each gap. */
export function extractGaps(source: string): { stem: string; gaps: Gap[] } {
  const gaps: Gap[] = [];
  const stem = source.replace(GAP, (_, weight: string, type: string, body: string) => {
    const kind = kindOf(type);
    const answers = body
      .split(/(?<!\\|&|&amp;)~/)
      .filter((alternative) => alternative.trim() !== "")
      .map((alternative) => answerOf(alternative, kind));
    const caseSensitive = kind === "TEXT" && type.endsWith("C");
    return `[[${gaps.push({ kind, weight: Number(weight || 1), caseSensitive, answers: kind === "MULTIPLE_CHOICE" ? shared(answers, body) : answers })}]]`;
  });
  return { stem, gaps };
}

function kindOf(type: string): Gap["kind"] {
  if (type.startsWith("N")) return "NUMBER";
  if (/^(MULTICHOICE|MC)/.test(type)) return "SINGLE_CHOICE";
  return /^(MULTIRESPONSE|MR)/.test(type) ? "MULTIPLE_CHOICE" : "TEXT";
}

/** As in Moodle, the right options share the gap's mark, and unless percentages are given each wrong one cancels one. */
function shared(answers: AcceptedAnswer[], body: string): AcceptedAnswer[] {
  const total = answers.reduce((sum, { credit }) => sum + Math.max(credit, 0), 0);
  if (total === 0 || (Math.abs(total - 1) < 1e-4 && /(^|~)%/.test(body))) return answers;
  const penalty = (credit: number): number => (/(^|~)%/.test(body) ? credit : -1 / total);
  return answers.map((answer) => ({
    ...answer,
    credit: rounded(answer.credit > 0 ? answer.credit / total : penalty(answer.credit), 7),
  }));
}

// Moodle decodes the entities in a gap, and then shows options and feedback as HTML, so those are escaped twice.

function decode(source: string): string {
  return moodleText({ source, format: "moodle_auto_format" }, {}).text;
}

function encode(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[&<>}#~]|\\$/g, (character) => `&#${character.charCodeAt(0)};`);
}

function answerOf(alternative: string, kind: Gap["kind"]): AcceptedAnswer {
  const [prefix, percent] = /^(?:=|%(-?\d+(?:[.,]\d*)?)%)?/.exec(alternative)!;
  const credit = prefix === "=" ? 1 : rounded((parseNumber(percent ?? "") ?? 0) / 100);
  const [text, ...comments] = alternative
    .slice(prefix.length)
    .split(/(?<!\\|&|&amp;)#/)
    .map((part) => decode(part.replace(/\\([}#~])/g, "$1")));
  const feedback = decode(comments.join("#"));
  const [number, tolerance = ""] = text.split(":");
  return {
    text: kind === "NUMBER" ? number.replace(",", ".") : kind === "TEXT" ? text : decode(text),
    credit,
    tolerance: kind === "NUMBER" ? (parseNumber(tolerance) ?? 0) : null,
    ...(feedback && { feedback }),
  };
}

const TYPE_NAMES = {
  TEXT: "SHORTANSWER",
  NUMBER: "NUMERICAL",
  SINGLE_CHOICE: "MULTICHOICE",
  MULTIPLE_CHOICE: "MULTIRESPONSE",
};

/** As HTML. Moodle takes only whole weights. */
export function gapSource({ kind, caseSensitive, answers }: Gap, weight: number): string {
  const alternatives = answers.map(({ text, credit, tolerance, feedback }) => {
    const number = text === "*" ? text : `${text}:${tolerance ?? 0}`;
    const answer = kind === "NUMBER" ? number : encode(kind === "TEXT" ? text : escapeMarkup(text));
    const prefix = credit === 1 ? "=" : `%${Number((credit * 100).toFixed(5))}%`;
    return prefix + answer + (feedback ? `#${encode(escapeMarkup(feedback))}` : "");
  });
  return `{${weight}:${TYPE_NAMES[kind]}${kind === "TEXT" && caseSensitive ? "_C" : ""}:${alternatives.join("~")}}`;
}
