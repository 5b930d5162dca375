import type { Dataset } from "../../domain/dataset.js";
import { tidy } from "../html/tidy.js";
import { QuestionFile, refuse } from "../question-file.js";
import { headerKey } from "../table/table.js";
import { PlainQuestions, type PlainQuestion } from "./record.js";

/** Also takes the same records as one JSON array. */
export function readQuestionLines(name: string, text: string): Dataset {
  const file = new QuestionFile(name);
  const questions = new PlainQuestions(file);
  if (text.trimStart().startsWith("[")) {
    const records = file.at("the array", () => parseJson(text)) as unknown[];
    records.forEach((record, index) => file.at(`record ${index + 1}`, () => questions.add(questionOf(record))));
  } else {
    text.split(/\r\n?|\n/).forEach((line, index) => {
      if (line.trim() !== "") file.at(`line ${index + 1}`, () => questions.add(questionOf(parseJson(line))));
    });
  }
  return file.finish('Write one on each line, such as {"id": "q1", "text": "…"}.');
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    return refuse(`this is not valid JSON (${(error as Error).message}).`);
  }
}

function fieldsOf(record: unknown, what: string): (name: string) => unknown {
  if (typeof record !== "object" || record === null || Array.isArray(record)) refuse(`${what} must be a JSON object.`);
  const fields = new Map(Object.entries(record).map(([name, value]) => [headerKey(name), value]));
  return (name) => fields.get(name.toLowerCase());
}

function scalar(value: unknown, name: string): string {
  if (typeof value === "object" && value !== null) refuse(`${name} must be text or a number.`);
  return tidy(String(value ?? ""));
}

export function textsOf(value: unknown, name: string): string[] {
  return (Array.isArray(value) ? value : [value]).map((item) => scalar(item, `each of ${name}`)).filter(Boolean);
}

export function optionsOf(value: unknown): PlainQuestion["options"] {
  if (value === undefined || value === null) return [];
  if (!Array.isArray(value)) refuse('options must be a list, such as [{"text": "Yes", "correct": true}].');
  return value.map((option) => {
    if (typeof option !== "object") return { text: scalar(option, "an option"), correct: false };
    const field = fieldsOf(option, "an option");
    const text = scalar(field("text"), "an option's text");
    const correct = scalar(field("correct"), "correct").toLowerCase();
    if (field("text") === undefined) refuse("an option has no text.");
    if (!["true", "1", "false", "0", ""].includes(correct)) refuse("an option's correct must be true or false.");
    return { text, correct: correct === "true" || correct === "1" };
  });
}

function questionOf(record: unknown): PlainQuestion {
  const field = fieldsOf(record, "a question");
  const one = (name: string): string => scalar(field(name), name);
  const many = (name: string): string[] => textsOf(field(name), name);
  return {
    id: one("id"),
    name: one("name"),
    text: one("text"),
    type: one("type"),
    options: optionsOf(field("options")),
    acceptedAnswers: many("acceptedAnswers"),
    tolerance: one("tolerance"),
    referenceAnswers: many("referenceAnswers"),
    explanation: one("explanation"),
    keywords: many("keywords"),
    chapter: one("chapter"),
    maxScore: one("maxScore"),
    language: one("language"),
    errorRate: one("errorRate"),
    level: one("level"),
  };
}
