import type { MoodleAnswer, MoodleQuestion } from "../moodle-question/question.js";
import type { MoodleText } from "../moodle-question/text.js";
import { fromRange, limited, refuse, rounded } from "../question-file.js";
import { shorten } from "../tally.js";
import { parseNumber } from "../table/numbers.js";
import { restoreEscapes } from "./escapes.js";

const FORMATS: Record<string, string> = {
  moodle: "moodle_auto_format",
  html: "html",
  plain: "plain_text",
  markdown: "markdown",
};

/** Text can name its own format: `[markdown]…`. */
export function giftText(text: string, format: string): MoodleText {
  const [prefix = "", name] = /^\s*\[(moodle|html|plain|markdown)\]/i.exec(text) ?? [];
  return { source: restoreEscapes(text.slice(prefix.length)), format: name ? FORMATS[name.toLowerCase()] : format };
}

/** What stands between a question's braces, with its escapes hidden and without the general feedback. */
export function readAnswers(
  block: string,
  format: string,
): Pick<MoodleQuestion, "type" | "answers" | "single" | "matches"> {
  if (block === "") return { type: "essay", answers: [] };
  if (block.startsWith("#"))
    return { type: "numerical", answers: split(block.slice(1)).map((entry) => numberOf(entry, format)) };

  const [verdict, whenWrong = "", whenRight = ""] = block.split("#");
  if (/^(t|f|true|false)$/i.test(verdict.trim())) {
    const isTrue = /^t/i.test(verdict);
    const answers = [isTrue, !isTrue].map((right) => ({
      text: giftText("", format),
      fraction: right ? 1 : 0,
      feedback: giftText(right ? whenRight : whenWrong, format),
    }));
    return { type: "truefalse", answers };
  }

  const entries = split(block);
  if (entries.some((entry) => entry.startsWith("~"))) {
    if (entries.length < 2) refuse("a choice question needs at least two options.");
    const answers = entries.map((entry) => answerOf(entry, format, 0));
    const single = entries.some((entry) => entry.startsWith("=")) || answers.some((answer) => answer.fraction === 1);
    return { type: "multichoice", single, answers };
  }
  if (entries.length > 1 && entries.every((entry) => entry.includes("->"))) {
    const matches = entries.map((entry) => {
      const arrow = entry.indexOf("->");
      return {
        prompt: giftText(entry.slice(0, arrow).replace(/^=/, ""), format),
        match: restoreEscapes(entry.slice(arrow + 2)),
      };
    });
    return { type: "match", answers: [], matches };
  }
  return { type: "shortanswer", answers: entries.map((entry) => answerOf(entry, format, 1)) };
}

/** Where each answer starts a line, a "=" or "~" later in the line is part of the answer. */
function split(block: string): string[] {
  const lines = block
    .split(/\n[^\S\n]*(?=[=~])/)
    .map((line) => line.trim())
    .filter(Boolean);
  const oneToALine = lines.length > 1 && /^[=~]/.test(lines[0]) && !lines.some((line) => /\s~\S/.test(line));
  const entries = oneToALine
    ? lines
    : block
        .split(/(?=[=~])/)
        .map((entry) => entry.trim())
        .filter(Boolean);
  // On one line, "~x = 2" is an option, not the start of a second right answer.
  const tight = limited(entries).some((entry) => /^=\S/.test(entry));
  return entries.reduce<string[]>((joined, entry) => {
    const continues = !oneToALine && /^=\s/.test(entry) && /^[=~]\S/.test(joined.at(-1) ?? "") && tight;
    if (continues) joined[joined.length - 1] += ` ${entry}`;
    else joined.push(entry);
    return joined;
  }, []);
}

function answerOf(entry: string, format: string, unmarkedFraction: number): MoodleAnswer {
  const [prefix, sign, percent] = /^([=~]?)\s*(?:%(-?\d+(?:[.,]\d*)?)%)?/.exec(entry)!;
  const [text, ...feedback] = entry.slice(prefix.length).split("#");
  const fraction = percent
    ? rounded(parseNumber(percent)! / 100)
    : sign === ""
      ? unmarkedFraction
      : Number(sign === "=");
  return { text: giftText(text, format), fraction, feedback: giftText(feedback.join("#"), format) };
}

function numberOf(entry: string, format: string): MoodleAnswer {
  const answer = answerOf(entry, format, 1);
  const { source } = answer.text;
  const parse = (text: string): number =>
    parseNumber(text) ?? refuse(`the answer "${shorten(source)}" is not a number.`);
  if (source === "" || source.startsWith("*")) return { ...answer, text: { source: "*", format } };
  const [low, high] = source.split("..");
  const [middle, margin = "0"] = source.split(":");
  const { text, tolerance } =
    high === undefined ? { text: String(parse(middle)), tolerance: parse(margin) } : fromRange(parse(low), parse(high));
  return { ...answer, text: { source: text, format }, tolerance };
}
