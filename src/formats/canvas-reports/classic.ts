import { DatasetBuilder } from "../../domain/dataset-builder.js";
import { ResponseStatus, type Dataset } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { counted, listed } from "../../domain/phrases.js";
import { tableReader } from "../reader.js";
import { nameAfterFile } from "../reports.js";
import { parseMark } from "../table/numbers.js";
import { cellAt, columnOf, findHeader, place, sampleBelow, widthOf, type Row, type Table } from "../table/table.js";
import { looksLikeTime } from "../table/times.js";
import { addQuestion, pointsAt, readAttempts, textAt, type StudentColumns } from "./attempts.js";
import { handMarkedQuestions } from "./hand-marked.js";

interface QuestionColumns {
  /** The answer's; the points follow it. */
  column: number;
  id: string;
  stem: string;
  maxScore: number;
}

/** "4711: Which…", which R makes "X4711..Which…". */
const QUESTION = /^(?:(\d+):|X(\d+)\.\.?)([^]*)$/;

export const canvasClassicReader = tableReader("Canvas Student Analysis (Classic Quizzes)", classicLayout, readClassic);

/** The fixed headings may be translated and the points repeat as headings, so all is found by position. */
function classicLayout(table: Table): StudentColumns | null {
  return findHeader(table, (header) => {
    const first = header.cells.findIndex((cell) => QUESTION.test(cell.trim()));
    if (first < 3) return null;
    const rows = sampleBelow(table, header);
    const timed = [first - 1, first - 2].find((at) => rows.some((row) => looksLikeTime(cellAt(row, at))));
    const submitted = timed ?? columnOf(header, ["submitted"]);
    if (submitted < 2 || submitted > first) return null;
    // Before it: name, id, [sis_id], [root_account], section, section_id, [section_sis_id]; a survey has the last three.
    const start = cellAt(header, 0) === "" ? 1 : 0;
    const named = submitted - start >= 4;
    const hasSisIds = submitted - start >= 6 || submitted - start === 3;
    return {
      header,
      name: named ? start : -1,
      id: named ? start + 1 : -1,
      sisId: named && hasSisIds ? start + 2 : -1,
      sections: submitted - (hasSisIds ? 3 : 2),
      submitted,
      attempt: (first - submitted) % 2 === 0 ? submitted + 1 : -1,
    };
  });
}

function questionColumns(table: Table, { header, submitted, attempt }: StudentColumns): QuestionColumns[] {
  const last = header.cells.findLastIndex((cell) => QUESTION.test(cell.trim()));
  const questions: QuestionColumns[] = [];
  for (let column = Math.max(submitted, attempt) + 1; column <= last; column += 2) {
    const match = QUESTION.exec(cellAt(header, column));
    const maxScore = pointsPossible(cellAt(header, column + 1));
    if (match === null || maxScore === null) {
      const cause =
        "each question must be headed by its id and text, and then by its points. Download the report again.";
      throw new FileError(table.name, place(header, match ? column + 1 : column), cause);
    }
    const stem = match[1] ? match[3] : match[3].replaceAll(".", " ");
    questions.push({ column, id: match[1] ?? match[2], stem, maxScore });
  }
  return questions;
}

/** R and pandas make repeated headings unique: "X1.0.1", "1.0.1", "1.0...12". */
function pointsPossible(heading: string): number | null {
  if (/^(X(\.\d+)?)?$/.test(heading)) return 0;
  return parseMark(heading.replace(/^X|\.\.\.\d+$/g, "").replace(/^(\d+\.\d+)\.\d+$/, "$1"));
}

function readClassic(table: Table, layout: StudentColumns): Dataset {
  const items = questionColumns(table, layout);
  const end = items.at(-1)!.column + 2;
  const correctCount = widthOf(layout.header) >= end + 3 ? end : -1;
  const builder = new DatasetBuilder();
  const quiz = builder.addQuiz({ ...nameAfterFile(table.name), source: "CANVAS" });
  const questions = items.filter(({ maxScore }) => maxScore > 0);
  for (const { id, stem, maxScore } of questions) {
    const question = addQuestion(builder, `canvas:question:${id}`, stem, "OTHER");
    builder.questions[question].content.maxScore = maxScore;
    builder.addItem(quiz, { question, zeroMayBeUnmarked: true });
  }
  const unweighted = items.filter(({ maxScore }) => maxScore <= 0);
  if (unweighted.length > 0) {
    const ids = listed(unweighted.map(({ id }) => id));
    builder.warn("WORTH_NOTHING", `${table.name}: left out item ${ids}, which is text only or worth no points.`);
  }

  const correctCounts: (number | null)[] = [];
  readAttempts(table, layout, builder, (row: Row, attempt) => {
    if (row.cells.length < correctCount) {
      throw new FileError(table.name, `row ${row.number}`, "it is cut short. Download the report again.");
    }
    correctCounts.push(parseMark(cellAt(row, correctCount)));
    questions.forEach(({ column }, question) => {
      const text = textAt(row, column) || null;
      const points = pointsAt(table, row, column + 1);
      if (text === null && points === null) return;
      const { MARKED, BLANK, AWAITING_MARK } = ResponseStatus;
      const status = points === null ? AWAITING_MARK : text === null && points === 0 ? BLANK : MARKED;
      builder.responses.add(attempt, question, status, points ?? 0, { text });
    });
  });
  if (layout.attempt < 0) {
    builder.warn(
      "KEPT_ATTEMPTS_ONLY",
      `${table.name} holds the attempt that Canvas kept for each student, which need not be the first.`,
    );
  }

  const dataset = builder.build();
  const essays = handMarkedQuestions(dataset, correctCounts);
  const { question, status, score } = dataset.responses;
  let zeros = 0;
  for (let row = 0; row < question.length; row++) {
    if (!essays.has(question[row]) || status[row] !== ResponseStatus.MARKED || score[row] !== 0) continue;
    status[row] = ResponseStatus.AWAITING_MARK;
    zeros++;
  }
  for (const essay of essays) dataset.questions[essay].content.type = "ESSAY";
  if (zeros > 0) {
    builder.warn(
      "ESSAY_ZEROS",
      `${table.name}: Canvas shows an unmarked essay as 0 points, so ${counted(zeros, "essay")} with 0 points ` +
        `(question ${listed([...essays].map((essay) => questions[essay].id))}) will count as awaiting a mark.`,
    );
  }
  return dataset;
}
