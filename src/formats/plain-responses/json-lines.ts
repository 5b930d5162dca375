import { FileError } from "../../domain/errors.js";
import { checkLimit } from "../limits.js";
import type { Reader } from "../reader.js";
import { parseNumber } from "../table/numbers.js";
import { AnswerCollector, type Answer } from "./answers.js";

export const answerLinesReader: Reader = {
  format: "Answers (JSON Lines)",

  async recognises(file) {
    const start = (await file.text())?.slice(0, 1 << 20).trimStart() ?? "";
    return start.startsWith("{") && /[{,]\s*"questionId"\s*:/.test(start.split("\n", 1)[0]);
  },

  async read(file) {
    const collector = new AnswerCollector(file.name);
    const lines = (await file.text())!.split(/\r\n?|\n/);
    checkLimit(file.name, "rows", lines.length);
    lines.forEach((line, index) => {
      if (line.trim() === "") return;
      const place = (): string => `line ${index + 1}`;
      const refuse = (cause: string): never => {
        throw new FileError(file.name, place(), cause);
      };
      collector.add(answerIn(line, refuse), place);
    });
    return collector.build();
  },
};

function answerIn(line: string, refuse: (cause: string) => never): Answer {
  let record: Record<string, unknown>;
  try {
    record = Object(JSON.parse(line));
  } catch {
    return refuse("this is not valid JSON. Each line must hold one whole answer.");
  }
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
  const score = mark === null ? null : (parseNumber(mark) ?? refuse('"score" must be a number.'));
  return { id, questionId, studentId, text, score };
}
