import type { Dataset } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { quoted } from "../../domain/phrases.js";
import { tableReader } from "../reader.js";
import { parseMark } from "../table/numbers.js";
import {
  cellAt,
  columnOf,
  findHeader,
  headerKey,
  isMissing,
  place,
  sampleBelow,
  type Row,
  type Table,
} from "../table/table.js";
import { AnswerCollector } from "./answers.js";
import { QUESTION_KEYS, SECTION_KEYS, STUDENT_KEYS } from "./students.js";

type Field = "id" | "question" | "student" | "text" | "score" | "maxScore" | "attempt" | "section";
type LongLayout = Record<Field, number> & { header: Row };

const SCORE_KEYS = ["score", "itemscore", "mark", "marks", "points", "grade", "resp", "correct"];
const TEXT_KEYS = ["text", "answer", "response", "answertext"];
/** Headings that only a table of questions has. */
const QUESTION_TABLE_KEYS = [
  "type",
  "options",
  "optiona",
  "option1",
  "referenceanswers",
  "explanation",
  "key",
  "questiontext",
];

export const longTableReader = tableReader("Answers (one a row)", longLayout, readLongTable);

function longLayout(table: Table): LongLayout | null {
  return findHeader(table, (header) => {
    const question = columnOf(header, QUESTION_KEYS);
    if (question < 0) return null;
    const rows = sampleBelow(table, header);
    let [student, text, score] = [STUDENT_KEYS, TEXT_KEYS, SCORE_KEYS].map((keys) => columnOf(header, keys));
    const cellsOf = (column: number): string[] => rows.map((row) => cellAt(row, column));
    if (score < 0 && headerKey(cellAt(header, text)) === "response") {
      if (cellsOf(text).every((cell) => cell === "0" || cell === "1" || isMissing(cell))) [score, text] = [text, -1];
    }
    // Beside a question's id and an answer's text, a bare "id" is the answer's; among bare marks it is the student's.
    const bareId = columnOf(header, ["id"]);
    const heading = headerKey(cellAt(header, question));
    if (student === bareId && (text >= 0 || heading === "questionid")) student = -1;
    const ofAnswers = student >= 0 || (heading === "questionid" && columnOf(header, QUESTION_TABLE_KEYS) < 0);
    if (!ofAnswers || (text < 0 && score < 0)) return null;
    // A table of questions has an "id" and a "question" too, and names each once.
    const once = new Set(cellsOf(question)).size === rows.length && new Set(cellsOf(student)).size === rows.length;
    if (student === bareId && student >= 0 && once) return null;
    return {
      header,
      id: student === bareId ? columnOf(header, ["answerid"]) : columnOf(header, ["answerid", "id"]),
      question,
      student,
      text,
      score,
      maxScore: columnOf(header, ["maxscore", "maxmark", "maxpoints", "outof"]),
      attempt: columnOf(header, ["attempt"]),
      section: columnOf(header, SECTION_KEYS),
    };
  });
}

function readLongTable(table: Table, layout: LongLayout): Dataset {
  const collector = new AnswerCollector(table.name);
  table.forEachRow(layout.header, (row) => {
    const numberAt = (column: number): number | null => {
      const cell = cellAt(row, column);
      const number = parseMark(cell);
      if (number !== null || isMissing(cell)) return number;
      if (/^(true|false)$/i.test(cell)) return Number(cell.length === 4);
      throw new FileError(table.name, place(row, column), `${quoted(cell)} is not a number.`);
    };
    const questionId = cellAt(row, layout.question);
    if (questionId === cellAt(layout.header, layout.question)) return;
    if (questionId === "") throw new FileError(table.name, place(row, layout.question), "the question is missing.");
    const [score, maxScore, attempt] = [layout.score, layout.maxScore, layout.attempt].map(numberAt);
    if (attempt !== null && !(Number.isInteger(attempt) && attempt >= 1 && attempt <= 10_000)) {
      throw new FileError(table.name, place(row, layout.attempt), "an attempt must be a whole number from 1.");
    }
    if (score === null && layout.text < 0) return;
    const [id, studentId, text, section] = [layout.id, layout.student, layout.text, layout.section].map(
      (column) => cellAt(row, column) || null,
    );
    collector.add({ id, questionId, studentId, text, score, maxScore, attempt, section }, () => `row ${row.number}`);
  });
  return collector.build();
}
