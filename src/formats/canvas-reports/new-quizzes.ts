import { cached } from "../../domain/collections.js";
import { DatasetBuilder } from "../../domain/dataset-builder.js";
import { ResponseStatus, type Dataset } from "../../domain/dataset.js";
import type { QuestionType } from "../../domain/question.js";
import { tableReader } from "../reader.js";
import { nameAfterFile } from "../reports.js";
import { cellAt, columnOf, findHeader, headerKey, type Table } from "../table/table.js";
import { addQuestion, pointsAt, readAttempts, textAt, type StudentColumns } from "./attempts.js";

/** Each question has five columns: its id, its type, the answer (headed by the stem), the points and a status. */
type NewQuizzesLayout = StudentColumns & { questions: number[] };

const TYPES = new Map<string, QuestionType>([
  ["essay", "ESSAY"],
  ["numeric", "NUMERIC"],
  ["matching", "MATCHING"],
  ["richfillblank", "CLOZE"],
]);

export const canvasNewQuizzesReader = tableReader("Canvas Student Analysis (New Quizzes)", layoutOf, readNewQuizzes);

function layoutOf(table: Table): NewQuizzesLayout | null {
  return findHeader(table, (header) => {
    const keys = header.cells.map((cell) => headerKey(cell).replace(/\d{1,5}$/, ""));
    const questions = [...keys.keys()].filter(
      (at) => keys[at] === "itemid" && keys[at + 1] === "itemtype" && keys[at + 3] === "earnedpoints",
    );
    if (questions.length === 0) return null;
    const leading = { ...header, cells: header.cells.slice(0, questions[0]) };
    const [name, id, sisId, sections, submitted, attempt] = [
      "name",
      "id",
      "sisid",
      "sectionnames",
      "submitted",
      "attempt",
    ].map((key) => columnOf(leading, [key]));
    return { header, name, id, sisId, sections, submitted, attempt, questions };
  });
}

function readNewQuizzes(table: Table, layout: NewQuizzesLayout): Dataset {
  const builder = new DatasetBuilder();
  const quiz = builder.addQuiz({ ...nameAfterFile(table.name), source: "CANVAS" });
  const questions = new Map<string, number>();
  const columnOfQuestion: number[] = [];
  const highest: number[] = [];
  readAttempts(table, layout, builder, (row, attempt) => {
    const seen = new Set<string>();
    for (const column of layout.questions) {
      const id = textAt(row, column);
      const state = headerKey(cellAt(row, column + 4));
      if (id === "" || state === "notshown" || seen.has(id)) continue;
      seen.add(id);
      const question = cached(questions, id, () => {
        const type = TYPES.get(headerKey(cellAt(row, column + 1))) ?? "OTHER";
        columnOfQuestion.push(column);
        return addQuestion(builder, `canvas:quiz-item:${id}`, cellAt(layout.header, column + 2), type);
      });
      const points = pointsAt(table, row, column + 3);
      const text = textAt(row, column + 2) || null;
      const marked = points !== null && (state === "graded" || points !== 0);
      const blank = state === "notattempted" && !points;
      const status = blank ? ResponseStatus.BLANK : marked ? ResponseStatus.MARKED : ResponseStatus.AWAITING_MARK;
      highest[question] = Math.max(highest[question] ?? 0, points ?? 0);
      builder.responses.add(attempt, question, status, points ?? 0, { text: blank ? null : text });
    }
  });
  for (const question of [...questions.values()].sort((a, b) => columnOfQuestion[a] - columnOfQuestion[b])) {
    builder.questions[question].content.maxScore = highest[question] || 1;
    builder.addItem(quiz, { question, guessed: true });
  }
  return builder.build();
}
