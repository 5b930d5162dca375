import type { Dataset } from "../../domain/dataset.js";
import { addBankQuestion } from "../moodle-question/bank.js";
import { categoryPath, type MoodleQuestion } from "../moodle-question/question.js";
import { QuestionFile, refuse } from "../question-file.js";
import { giftText, readAnswers } from "./answers.js";
import { escapeTypedTex, hideEscapes, restoreEscapes } from "./escapes.js";

interface Block {
  line: number;
  lines: string[];
  comments: string[];
  category: string[];
}

export function readGift(name: string, text: string): Dataset {
  const file = new QuestionFile(name);
  for (const block of blocksOf(text)) {
    const comments = block.comments.join("\n");
    if (block.lines.length === 0) {
      const omitted = /^\/\/ question: [1-9]\d*\s+name: (.*)/m.exec(comments);
      if (omitted) file.note("NOT_IN_GIFT", omitted[1]);
      continue;
    }
    file.at(`line ${block.line}`, () => {
      const question = questionOf(hideEscapes(escapeTypedTex(block.lines.join("\n"))).trim());
      addBankQuestion(
        file,
        Object.assign(question, { tags: labels(comments, "tag"), category: block.category }),
        labels(comments, "id")[0] ?? "",
      );
    });
  }
  return file.finish("In GIFT, each question ends with its answers in braces, such as {=right ~wrong}.");
}

/** A comment can hold `[id:Q7]` and `[tag:algebra]`. */
function labels(comments: string, kind: "id" | "tag"): string[] {
  if (comments === "") return [];
  return [...comments.matchAll(/\[(id|tag):((?:\\\]|[^\]\n]){1,300})\]/g)]
    .filter((match) => match[1] === kind)
    .map((match) => match[2].replaceAll("\\]", "]").trim());
}

/** Blank lines part questions, but people also leave them inside braces, and leave them out before a title. */
function blocksOf(text: string): Block[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const blocks: Block[] = [];
  let category: string[] = [];
  let block: Block | null = null;
  let depth = 0;
  let answered = false;
  let afterBlank = false;
  for (const [index, line] of lines.entries()) {
    if (line === "") {
      afterBlank = true;
      continue;
    }
    const bare = hideEscapes(line);
    const titleOnly: boolean = block?.lines.length === 1 && /^::.*::$/.test(block.lines[0]);
    const continues: boolean = depth > 0 ? /^[=~#}]/.test(line) : !answered && (line.startsWith("{") || titleOnly);
    const selfContained =
      /^[^{]+\{\s*([=~#]|((T|F|TRUE|FALSE)\s*)?[#}]|$)/i.test(bare) && block?.lines.at(-1)?.endsWith("}");
    const startsNext = depth === 0 && answered && (/^(::|\/\/)/.test(line) || selfContained);
    const isCategory = /^\$CATEGORY:/i.test(line);
    if ((afterBlank && !continues) || startsNext || isCategory) block = null;
    afterBlank = false;
    if (isCategory) {
      category = categoryPath(line.slice("$CATEGORY:".length));
      continue;
    }
    if (block === null) {
      blocks.push((block = { line: 0, lines: [], comments: [], category }));
      depth = 0;
      answered = false;
    }
    if (line.startsWith("//")) {
      block.comments.push(line);
      continue;
    }
    block.line ||= index + 1;
    block.lines.push(line);
    if (!/[{}]/.test(bare)) continue;
    depth += bare.split("{").length - bare.split("}").length;
    answered ||= /\{\s*([=~#]|((T|F|TRUE|FALSE)\s*)?([#}]|$))/i.test(bare);
  }
  return blocks;
}

/** The spans of the outermost pairs of braces. */
function bracePairs(text: string): [start: number, end: number][] {
  const pairs: [number, number][] = [];
  const open: number[] = [];
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    if (brace === "{") open.push(index);
    else {
      const start = open.pop() ?? refuse('a "}" has no "{" before it. Write \\} for a brace in the text.');
      if (open.length === 0) pairs.push([start, index]);
    }
  }
  return open.length === 0
    ? pairs
    : refuse('a "{" is never closed. End the answers with "}", or write \\{ for a brace in the text.');
}

function questionOf(source: string): Omit<MoodleQuestion, "tags" | "category"> {
  const [title = "", name = ""] = /^::([^]*?)::/.exec(source) ?? [];
  const body = source.slice(title.length).trim();
  const named = (text: string): Pick<MoodleQuestion, "name" | "stem"> => ({
    name: restoreEscapes(name),
    stem: giftText(text, "moodle_auto_format"),
  });
  const pairs = bracePairs(body);
  if (pairs.length === 0) return { ...named(body), type: "description", answers: [] };
  if (/\{\d*:[A-Z_]{2,14}:/.test(body)) return { ...named(body), type: "multianswer", answers: [] };

  // Other braces, as in a set or a line of code, are part of the text.
  const inside = ([start, end]: [number, number]): string => body.slice(start + 1, end).trim();
  const marked = pairs.filter((pair) => /^([=~#]|(t|f|true|false)\s*(#|$))/i.test(inside(pair)));
  if (marked.length > 1) refuse("this has more than one set of answers. Put a blank line between questions.");
  const pair = marked[0] ?? pairs[pairs.length - 1];
  const rest = body.slice(pair[1] + 1);
  const question = named(body.slice(0, pair[0]) + (rest === "" ? "" : `_____${rest}`));
  const [answers, feedback = ""] = inside(pair).split(/####(?!#)/);
  const { format } = question.stem;
  return Object.assign(question, readAnswers(answers.trim(), format), { generalFeedback: giftText(feedback, format) });
}
