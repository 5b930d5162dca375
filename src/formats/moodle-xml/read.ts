import type { Dataset } from "../../domain/dataset.js";
import { serialise } from "../html/tree.js";
import { addBankQuestion } from "../moodle-question/bank.js";
import { categoryPath, type MoodleAnswer, type MoodleQuestion } from "../moodle-question/question.js";
import type { MoodleText } from "../moodle-question/text.js";
import { QuestionFile, refuse, rounded } from "../question-file.js";
import { parseNumber } from "../table/numbers.js";
import { all, first, isElement, textOf, value, type Element } from "../xml/element.js";
import { parseXml } from "../xml/parse.js";

const PLUGINS = new Map([
  ["matching", "match"],
  ["cloze", "multianswer"],
]);

const decoded = new WeakMap<Element, Uint8Array>();

export function readMoodleXml(name: string, text: string): Dataset {
  const file = new QuestionFile(name);
  let category: string[] = [];
  const addQuestion = (source: Element): void =>
    file.at(`line ${source.line}`, () => {
      const { type } = source.attributes;
      if (type === "category") category = categoryPath(value(source, "category/text"));
      else if (type === undefined) refuse("this question has no type attribute, which Moodle XML requires.");
      else addBankQuestion(file, questionOf(source, PLUGINS.get(type) ?? type, category), value(source, "idnumber"));
    });
  parseXml(name, text, new Map([["question", addQuestion]]));
  return file.finish("In Moodle's question bank, export a category that has some.");
}

function textIn(owner: Element | undefined, defaultFormat: string): MoodleText {
  const { children = [] } = first(owner, "text") ?? {};
  return {
    // People who write the file by hand forget to escape their HTML.
    source: children.some(isElement) ? serialise(children) : children.join("").trim(),
    format: owner?.attributes.format ?? defaultFormat,
    file(path) {
      const file = all(owner, "file").find(({ attributes }) => `${attributes.path ?? "/"}${attributes.name}` === path);
      if (file && !decoded.has(file)) decoded.set(file, Buffer.from(textOf(file), "base64"));
      return file ? decoded.get(file)! : null;
    },
  };
}

function questionOf(source: Element, type: string, category: string[]): MoodleQuestion {
  const stem = textIn(first(source, "questiontext"), "html");
  // Moodle 1.9 kept one image beside the text.
  const image = value(source, "image_base64");
  if (image !== "") stem.source += `<img src="data:;base64,${image}">`;
  const answers = ["answer", "selectoption", "dragbox"]
    .flatMap((name) => all(source, name))
    .map((answer) => answerOf(answer, type, stem.format));
  const flag = (name: string): string => value(source, name).toLowerCase();
  return {
    type,
    name: value(source, "name/text") || value(source, "name"),
    stem,
    generalFeedback: textIn(first(source, "generalfeedback"), stem.format),
    graderInformation: textIn(first(source, "graderinfo"), stem.format),
    mark: parseNumber(value(source, "defaultgrade")) ?? undefined,
    single: !["false", "0"].includes(flag("single")),
    caseSensitive: ["true", "1"].includes(flag("usecase")),
    answers: type === "truefalse" ? trueThenFalse(answers) : answers,
    matches: all(source, "subquestion").map((match) => ({
      prompt: textIn(match, stem.format),
      match: value(match, "answer/text"),
    })),
    // Moodle escapes tags for HTML before it exports them.
    tags: all(source, "tags/tag").map((tag) => textOf(tag).trim().replaceAll("&quot;", '"').replaceAll("&amp;", "&")),
    category,
  };
}

function answerOf(answer: Element, type: string, format: string): MoodleAnswer {
  const { fraction = "0" } = answer.attributes;
  const text = textIn(answer, type === "gapselect" ? "plain_text" : format);
  return {
    text: first(answer, "text")
      ? text
      : {
          ...text,
          source: answer.children
            .filter((child) => !isElement(child))
            .join("")
            .trim(),
        },
    fraction: rounded(
      (parseNumber(fraction || "0") ?? refuse(`an answer's fraction is "${fraction}", which is not a number.`)) / 100,
    ),
    feedback: textIn(first(answer, "feedback"), format),
    tolerance: parseNumber(value(answer, "tolerance")) ?? 0,
    group: value(answer, "group"),
  };
}

/** As in Moodle, answers that are not named "true" and "false" are taken in that order. */
function trueThenFalse(answers: MoodleAnswer[]): MoodleAnswer[] {
  const swapped = answers[0]?.text.source.toLowerCase() === "false" || answers[1]?.text.source.toLowerCase() === "true";
  const [whenTrue, whenFalse] = swapped ? [answers[1], answers[0]] : answers;
  const opposite = (other?: MoodleAnswer): MoodleAnswer => ({
    text: { source: "", format: "html" },
    fraction: other?.fraction === 0 ? 1 : 0,
  });
  return [whenTrue ?? opposite(whenFalse), whenFalse ?? opposite(whenTrue)];
}
