import { LEVEL_NAMES } from "../../domain/difficulty.js";
import {
  QUESTION_TYPES,
  questionContent,
  type AcceptedAnswer,
  type Option,
  type QuestionType,
} from "../../domain/question.js";
import { refuse, rounded, type QuestionFile } from "../question-file.js";
import { shorten } from "../tally.js";
import { parseNumber } from "../table/numbers.js";
import { headerKey } from "../table/table.js";

/** A question in a plain file. Empty text stands for a field that is not given. */
export interface PlainQuestion {
  id: string;
  name: string;
  text: string;
  type: string;
  options: { text: string; correct: boolean }[];
  acceptedAnswers: string[];
  tolerance: string;
  referenceAnswers: string[];
  explanation: string;
  keywords: string[];
  chapter: string;
  maxScore: string;
  language: string;
  errorRate: string;
  level: string;
}

const TYPE_NAMES: [QuestionType, RegExp][] = [
  ["SINGLE_CHOICE", /^(mcq?|sc|choice|multichoice|singleanswer)$/],
  ["MULTIPLE_CHOICE", /^(m[ars]q?|multi(ple)?(answers?|response|select)|checkbox(es)?)$/],
  ["TRUE_FALSE", /^(tf|trueorfalse|boolean)$/],
  ["SHORT_ANSWER", /^(sa|short|fib|fill(inthe)?blanks?)$/],
  ["ESSAY", /^(open(ended)?|longanswer|freetext)$/],
  ["NUMERIC", /^(num|number|numerical)$/],
];

/** Collects the questions of one plain file. Their text is plain, so markup in it is shown as typed. */
export class PlainQuestions {
  private readonly ids = new Set<string>();

  constructor(private readonly file: QuestionFile) {}

  add(question: PlainQuestion): void {
    const { id, text } = question;
    if (text === "") refuse("the question has no text.");
    if (this.ids.has(id)) refuse(`the id "${id}" is used twice. Give each question its own.`);
    if (id !== "") this.ids.add(id);
    const maxScore = number(question.maxScore, "maxScore", "above 0", (marks) => marks > 0) ?? 1;
    const errorRate = number(
      question.errorRate,
      "errorRate",
      "from 0 to 1, or a percentage with its % sign",
      (rate) => rate >= 0 && rate <= 1,
    );
    const namedLevel =
      LEVEL_NAMES.map(headerKey).indexOf(
        headerKey(question.level).replace("difficult", "hard").replace("moderate", "medium"),
      ) + 1;
    const level =
      namedLevel || number(question.level, "level", "from 1 to 5", (value) => [1, 2, 3, 4, 5].includes(value));
    const key = keyOf(question);
    if (key.type === "OTHER" && question.type !== "OTHER") this.file.note("OTHER_TYPE", id || text);
    // An essay has no key, so its "answer" is a model answer.
    const modelAnswers = key.type === "ESSAY" ? key.acceptedAnswers!.splice(0).map((answer) => answer.text) : [];
    const content = questionContent({
      ...key,
      name: question.name || id || shorten(text),
      text,
      referenceAnswers: [...question.referenceAnswers, ...modelAnswers],
      explanation: question.explanation || null,
      keywords: [...new Set(question.keywords)],
      chapter: question.chapter || null,
      maxScore,
      language: question.language || null,
    });
    this.file.addQuestion({
      id: id || content.name,
      aliases: id === "" ? [] : [`plain:${id}`],
      content,
      known: errorRate === null && level === null ? null : { errorRate, level },
    });
  }
}

function number(text: string, field: string, range: string, allowed: (value: number) => boolean): number | null {
  if (text === "" || text === "NA") return null;
  const parsed = parseNumber(text.replace(/%$/, ""));
  const value = parsed !== null && text.endsWith("%") ? rounded(parsed / 100) : parsed;
  return value !== null && allowed(value)
    ? value
    : refuse(`${field} is "${shorten(text)}", but must be a number ${range}.`);
}

function statedType(name: string): QuestionType | null {
  if (name === "") return null;
  const key = headerKey(name).replace(/question$/, "");
  const exact = QUESTION_TYPES.find((type) => headerKey(type) === key);
  // In everyday English, a "multiple choice" question has one right answer.
  if (exact === "MULTIPLE_CHOICE" && name !== exact) return "SINGLE_CHOICE";
  return exact ?? TYPE_NAMES.find(([, pattern]) => pattern.test(key))?.[0] ?? "OTHER";
}

function keyOf(question: PlainQuestion): {
  type: QuestionType;
  options?: Option[];
  acceptedAnswers?: AcceptedAnswer[];
} {
  const stated = statedType(question.type);
  const answers = question.acceptedAnswers;
  const truth =
    answers.length === 1 &&
    (stated === "TRUE_FALSE" ? /^(t|f|true|false|yes|no|1|0)$/i : /^(true|false)$/i).test(answers[0]);
  let choices = question.options;
  if (choices.length === 0 && truth && (stated === null || stated === "TRUE_FALSE")) {
    const isTrue = /^[ty1]/i.test(answers[0]);
    choices = [
      { text: "True", correct: isTrue },
      { text: "False", correct: !isTrue },
    ];
  }
  if (choices.length > 0) {
    const right = choices.filter((choice) => choice.correct).length;
    const trueFalse =
      choices
        .map((choice) => choice.text.toLowerCase())
        .sort()
        .join() === "false,true";
    // A spreadsheet turns these two words into capitals.
    if (trueFalse)
      choices = choices.map(({ text, correct }) => ({ text: /^t/i.test(text) ? "True" : "False", correct }));
    const inferred = right > 1 ? "MULTIPLE_CHOICE" : trueFalse ? "TRUE_FALSE" : "SINGLE_CHOICE";
    const type =
      stated === null || (stated === "SINGLE_CHOICE" && question.type !== stated && right > 1) ? inferred : stated;
    const credit = type === "MULTIPLE_CHOICE" ? rounded(1 / (right || 1), 7) : 1;
    // Without a penalty, ticking every option would earn full marks.
    const penalty = type === "MULTIPLE_CHOICE" && right > 0 ? -credit : 0;
    return {
      type,
      options: choices.map((choice) => ({ ...choice, html: null, credit: choice.correct ? credit : penalty })),
    };
  }
  const numbers = answers.map(parseNumber);
  const type = stated ?? (answers.length > 0 && !numbers.includes(null) ? "NUMERIC" : "SHORT_ANSWER");
  if (type !== "NUMERIC")
    return { type, acceptedAnswers: answers.map((text) => ({ text, credit: 1, tolerance: null })) };
  const tolerance =
    number(
      question.tolerance,
      "tolerance",
      "of 0 or more, without a % sign",
      (value) => value >= 0 && !question.tolerance.endsWith("%"),
    ) ?? 0;
  const acceptedAnswers = answers.map((text, index) => {
    if (/^-?[1-9]\d{0,2},\d{3}$/.test(text))
      refuse(`the answer "${text}" is ambiguous. Write it with a decimal point or no separator.`);
    return {
      text: String(numbers[index] ?? refuse(`the answer "${shorten(text)}" is not a number.`)),
      credit: 1,
      tolerance,
    };
  });
  return { type, acceptedAnswers };
}
