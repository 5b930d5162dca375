import type { AcceptedAnswer, Gap } from "../../domain/question.js";
import { inlineHtml } from "../html/plain-text.js";
import { rounded } from "../question-file.js";
import { parseNumber } from "../table/numbers.js";
import { moodleText } from "./text.js";

/** Moodle's embedded answers: `{2:SHORTANSWER:=Paris~%50%Lyon#Close}`. */
const GAP =
  /\{(\d*):(NUMERICAL|NM|(?:MULTICHOICE_?|MC)[VH]?S?|(?:MULTIRESPONSE_?|MR)H?S?|SHORTANSWER(?:_C)?|(?:SA|MW)C?):((?:\\.|[^\\}]){1,10000})\}/gs;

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
    return `[[${gaps.push({ kind, weight: Number(weight || 1), caseSensitive, answers })}]]`;
  });
  return { stem, gaps };
}

function kindOf(type: string): Gap["kind"] {
  if (type.startsWith("N")) return "NUMBER";
  if (/^(MULTICHOICE|MC)/.test(type)) return "SINGLE_CHOICE";
  return /^(MULTIRESPONSE|MR)/.test(type) ? "MULTIPLE_CHOICE" : "TEXT";
}

function answerOf(alternative: string, kind: Gap["kind"]): AcceptedAnswer {
  const [prefix, percent] = /^(?:=|%(-?\d+(?:[.,]\d*)?)%)?/.exec(alternative)!;
  const credit = prefix === "=" ? 1 : rounded((parseNumber(percent ?? "") ?? 0) / 100);
  const [text, ...comments] = alternative
    .slice(prefix.length)
    .split(/(?<!\\|&|&amp;)#/)
    .map((part) => moodleText({ source: part.replace(/\\([}#~])/g, "$1"), format: "moodle_auto_format" }, {}).text);
  const feedback = comments.join("#");
  const [number, tolerance = ""] = text.split(":");
  return {
    text: kind === "NUMBER" ? number.replace(",", ".") : text,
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
  // Moodle decodes entities in a gap, and has no backslash escape for "~" or for a backslash at the end.
  const escape = (text: string): string =>
    inlineHtml(text).replace(/[}#~]|\\$|(?<=&amp);(?=$|[}#~])/g, (character) =>
      character === ";" ? "; " : `&#${character.charCodeAt(0)};`,
    );
  const alternatives = answers.map(({ text, credit, tolerance, feedback }) => {
    const answer = kind === "NUMBER" && text !== "*" ? `${text}:${tolerance ?? 0}` : escape(text);
    return `${credit === 1 ? "=" : `%${Number((credit * 100).toFixed(5))}%`}${answer}${feedback ? `#${escape(feedback)}` : ""}`;
  });
  return `{${weight}:${TYPE_NAMES[kind]}${kind === "TEXT" && caseSensitive ? "_C" : ""}:${alternatives.join("~")}}`;
}
