import type { Dataset } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { tidy } from "../html/tidy.js";
import { QuestionFile, refuse } from "../question-file.js";
import { shorten } from "../tally.js";
import { headerKey, place, type Row, type Table } from "../table/table.js";
import type { Columns, Field } from "./columns.js";
import { optionsOf, parseJson, textsOf } from "./json-lines.js";
import { PlainQuestions, type PlainQuestion } from "./record.js";

type Choice = PlainQuestion["options"][number] & { label: string };

/** The options that a key names, if it is read as their labels and if it is read as their text. */
interface Readings {
  byLabel: Choice[] | null;
  byText: Choice[] | null;
}

export function readQuestionSheet(name: string, table: Table, columns: Columns): Dataset {
  if (["basis", "logit", "intervallow"].every((key) => columns.header.cells.map(headerKey).includes(key))) {
    throw new FileError(
      name,
      null,
      "this is a table of results from Itemwise, which has no options or keys. To move questions, export them as Moodle XML or QTI.",
    );
  }
  const file = new QuestionFile(name);
  const cell = (row: Row, column: number | undefined): string => {
    const text = tidy(row.cells[column ?? -1] ?? "");
    // R writes a missing value as NA.
    return text === "NA" ? "" : text;
  };
  const rows: { row: Row; choices: Choice[]; key: string; readings: Readings }[] = [];
  table.forEachRow(columns.header, (row) =>
    file.at(`row ${row.number}`, () => {
      const key = cell(row, columns.fields.key);
      const choices = choicesOf(columns, (column) => cell(row, column), key);
      rows.push({ row, choices, key, readings: readingsOf(key, choices) });
    }),
  );
  // A key of "2" beside the options 2, 4 and 8 could mean either; the other rows show which the author means.
  const usesLabels = rows.some(({ readings }) => readings.byLabel && !readings.byText);
  const usesText = rows.some(({ readings }) => readings.byText && !readings.byLabel);

  const questions = new PlainQuestions(file);
  for (const { row, choices, key, readings } of rows) {
    const field = (name: Field): string => cell(row, columns.fields[name]);
    if (choices.length > 0 && key !== "" && !choices.some((choice) => choice.correct)) {
      file.at(place(row, columns.fields.key!), () => {
        const { byLabel, byText } = readings;
        if (byLabel && byText && byLabel.some((choice) => !byText.includes(choice)) && usesLabels === usesText) {
          refuse(
            `the key "${shorten(key)}" is both one option's label and another's text. Head the options A, B, C… and give letters.`,
          );
        }
        const right =
          (usesText && !usesLabels ? (byText ?? byLabel) : (byLabel ?? byText)) ??
          refuse(`the key "${shorten(key)}" is none of the options. Give the right option's letter or its text.`);
        for (const choice of right) choice.correct = true;
      });
    }
    // A column of difficulty can hold anything; only words such as "easy" have a sure meaning there.
    const loose = headerKey(columns.header.cells[columns.fields.level ?? -1] ?? "") === "difficulty";
    const level =
      /^(very )?(easy|medium|moderate|hard|difficult)$/i.test(field("level")) ||
      (!loose && /^[\d.,-]+$/.test(field("level")));
    file.at(`row ${row.number}`, () =>
      questions.add({
        id: field("id"),
        name: field("name"),
        text: field("text"),
        type: field("type"),
        options: choices.map(({ text, correct }) => ({ text, correct })),
        acceptedAnswers: choices.length > 0 ? [] : list(key, /[|\n]/, "the answers"),
        tolerance: field("tolerance"),
        referenceAnswers: list(field("referenceAnswers"), /\s\|\s/, "referenceAnswers"),
        explanation: field("explanation"),
        keywords: list(field("keywords"), /[,;|\n]/, "keywords"),
        chapter: field("chapter"),
        maxScore: field("maxScore"),
        language: field("language"),
        errorRate: field("errorRate"),
        level: level ? field("level") : "",
      }),
    );
  }
  return file.finish("Put one on each row below the header.");
}

function isJsonList(text: string): boolean {
  return /^\[\s*(["{][^]*)?\]$/.test(text);
}

function parts(text: string, separator: RegExp | string): string[] {
  return text
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);
}

function list(text: string, separator: RegExp, name: string): string[] {
  return isJsonList(text) ? textsOf(parseJson(text), name) : parts(text, separator);
}

function choicesOf(columns: Columns, cell: (column: number | undefined) => string, key: string): Choice[] {
  const lettered = (options: PlainQuestion["options"]): Choice[] =>
    options.map((option, index) => ({ ...option, label: String.fromCharCode(97 + index) }));
  const starred = (text: string): PlainQuestion["options"][number] =>
    key === "" && /^\*./.test(text) ? { text: text.slice(1).trim(), correct: true } : { text, correct: false };

  const wrong = columns.distractors.map(cell).filter(Boolean);
  if (wrong.length > 0)
    return lettered([key, ...wrong].filter(Boolean).map((text) => ({ text, correct: text === key })));
  const together = cell(columns.fields.options);
  if (isJsonList(together)) return lettered(optionsOf(parseJson(together)));
  if (together !== "") {
    const texts = parts(together, [/\n/, /\|/].find((separator) => separator.test(together)) ?? ";");
    const labelled = texts.every(
      (text, index) =>
        text
          .toLowerCase()
          .match(/^([a-z])[.)]\s/)?.[1]
          .charCodeAt(0) ===
        97 + index,
    );
    return lettered(texts.map((text) => starred(labelled ? text.slice(2).trim() : text)));
  }
  return columns.options
    .map(({ column, label }) => ({ ...starred(cell(column)), label }))
    .filter(({ text }) => text !== "");
}

function readingsOf(key: string, choices: Choice[]): Readings {
  const every = (names: string[], find: (part: string) => Choice | undefined): Choice[] | null => {
    const found = names.map(find);
    return names.length === 0 || found.includes(undefined) ? null : (found as Choice[]);
  };
  const withText = (text: string): Choice | undefined =>
    choices.find((choice) => choice.text === text) ??
    choices.find((choice) => choice.text.toLowerCase() === text.toLowerCase());
  const withLabel = (label: string): Choice | undefined => choices.find((choice) => choice.label === label);
  // "B" for "Option 2", and "2" for option B.
  const otherLabel = (label: string): Choice | undefined =>
    withLabel(
      /^\d+$/.test(label)
        ? String.fromCharCode(96 + Number(label))
        : label.length === 1
          ? String(label.charCodeAt(0) - 96)
          : "",
    );

  const labels = key
    .toLowerCase()
    .replace(/\b(option|choice|answer|and)/g, " ")
    .split(/[\s,;|&/().]+/)
    .filter(Boolean);
  const byText = every([key], withText) ?? every(parts(key, /[|;\n]/), withText) ?? every(parts(key, ","), withText);
  const byLabel =
    every(labels, withLabel) ??
    (byText
      ? null
      : (every(labels, otherLabel) ?? (/^[A-Z]+$/.test(key) ? every([...labels.join("")], withLabel) : null)));
  return { byLabel, byText };
}
