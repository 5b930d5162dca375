import { FileError } from "../../domain/errors.js";
import { checkLimit } from "../limits.js";
import type { Reader } from "../reader.js";
import { parseMark } from "../table/numbers.js";
import { AnswerCollector, type Answer } from "./answers.js";

export const answerLinesReader: Reader = {
  format: "Answers (JSON Lines)",

  async recognises(file) {
    const start = (await file.text())?.slice(0, 1 << 20).trimStart() ?? "";
    const record = start.startsWith("[") ? start : start.split("\n", 1)[0];
    return /^(\[\s*)?\{/.test(start) && /[{,]\s*"questionId"\s*:/.test(record);
  },

  async read(file) {
    const collector = new AnswerCollector(file.name);
    const text = (await file.text())!;
    const parse = (json: string, place: string | null): unknown => {
      try {
        return JSON.parse(json);
      } catch {
        throw new FileError(file.name, place, "this is not valid JSON. Each line must hold one whole answer.");
      }
    };
    const add = (record: unknown, place: string): void => {
      const refuse = (cause: string): never => {
        throw new FileError(file.name, place, cause);
      };
      collector.add(answerIn(Object(record), refuse), () => place);
    };
    const inArray = /^\s*\[/.test(text);
    const entries = inArray ? (parse(text, null) as unknown[]) : text.split(/\r\n?|\n/);
    checkLimit(file.name, "rows", entries.length);
    entries.forEach((entry, index) => {
      const place = `${inArray ? "answer" : "line"} ${index + 1}`;
      if (inArray) add(entry, place);
      else if (String(entry).trim() !== "") add(parse(String(entry), place), place);
    });
    return collector.build();
  },
};

function answerIn(record: Record<string, unknown>, refuse: (cause: string) => never): Answer {
  const textOf = (field: string): string | null => {
    const value = record[field] ?? null;
    if (value === null) return null;
    return typeof value === "object" ? refuse(`"${field}" must be text or a number.`) : String(value);
  };
  const [id, questionId, studentId, mark] = ["id", "questionId", "studentId", "score"].map(
    (field) => textOf(field)?.trim() || null,
  );
  const text = textOf("text");
  if (questionId === null) return refuse('"questionId" is missing.');
  if (!("text" in record) && !("score" in record)) return refuse('an answer needs "text" or "score".');
  const score = mark === null ? null : (parseMark(mark) ?? refuse('"score" must be a number.'));
  return { id, questionId, studentId, text, score };
}
