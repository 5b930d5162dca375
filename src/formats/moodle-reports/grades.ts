import { cached } from "../../domain/collections.js";
import { DatasetBuilder } from "../../domain/dataset-builder.js";
import { ResponseStatus, type Dataset } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { listed, quoted } from "../../domain/phrases.js";
import { LIMITS } from "../limits.js";
import { tableReader } from "../reader.js";
import { latinDigits, parseNumber } from "../table/numbers.js";
import { cellAt, isMissing, place, widthOf, type Row, type Table } from "../table/table.js";
import { addReportQuiz, readAttempts } from "./attempts.js";
import { inQuizOrder, labelsOf, warnOfDeletedColumns } from "./headings.js";
import { isDash, reportLayout, type ReportLayout } from "./layout.js";
import { shareOf } from "./marks.js";
import { addPlaceholder } from "./placeholder.js";

interface MarkColumn {
  column: number;
  heading: string;
  maxScore: number;
  rounding: number;
}

type GradesLayout = ReportLayout & { marks: MarkColumn[] };

/** "Q. 1 /0.45", which R makes "Q..1..0.45". The quiz's own grade and its parts have no space before the slash. */
const MARK_HEADING = /^(.*\S)(?:\s+\/\s*|\.\.)(\d+(?:[.,٫](\d+))?)$/;

/** Certainty-based marking multiplies a right answer's mark by up to 3, and charges up to 6 for a wrong one. */
const MOST_CERTAINTY = 6;

export const moodleGradesReader = tableReader("Moodle Grades report", gradesLayout, readGrades);

function gradesLayout(table: Table): GradesLayout | null {
  const layout = reportLayout(table);
  if (layout === null) return null;
  const marks: MarkColumn[] = [];
  for (let column = layout.grade + 1; column < widthOf(layout.header); column++) {
    const match = MARK_HEADING.exec(latinDigits(cellAt(layout.header, column)));
    if (match === null) continue;
    const [, heading, maximum, decimals = ""] = match;
    marks.push({ column, heading, maxScore: parseNumber(maximum)!, rounding: 0.5 / 10 ** decimals.length });
  }
  return marks.length > 0 ? { ...layout, marks } : null;
}

function readGrades(table: Table, layout: GradesLayout): Dataset {
  const headed = labelsOf(layout.marks.map((mark) => mark.heading));
  const marks = inQuizOrder(layout.marks.map((mark, index) => ({ ...mark, label: headed[index] })));
  const builder = new DatasetBuilder();
  const quiz = addReportQuiz(table, builder);
  const labels = marks.map(({ label }) => label);
  warnOfDeletedColumns(table.name, labels, builder);
  marks.forEach(({ maxScore, rounding }, index) => {
    const question = addPlaceholder(builder, labels[index], maxScore);
    builder.addItem(quiz, { question, label: labels[index], rounding });
  });
  const unweighted = labels.filter((_, index) => marks[index].maxScore === 0);
  if (unweighted.length > 0) {
    builder.warn("WORTH_NOTHING", `${table.name} has no marks for question ${listed(unweighted)}, which is worth 0.`);
  }

  let certaintyBased = false;
  let awaitingWords: string | null = null;
  /** Null for "Requires grading", in whatever language: it is the only wording that a cell of marks can hold. */
  function scoreOf(row: Row, { column, maxScore, rounding }: MarkColumn): number | null {
    const cell = cellAt(row, column);
    const mark = parseNumber(cell);
    if (mark !== null && Math.abs(mark) <= MOST_CERTAINTY * (maxScore + rounding)) {
      certaintyBased ||= mark > 1.5 * maxScore;
      return shareOf(mark, maxScore, rounding) * maxScore;
    }
    if (!/\p{Nd}/u.test(cell) && cell.toLowerCase() === (awaitingWords ??= cell.toLowerCase())) return null;
    throw new FileError(table.name, place(row, column), `${quoted(cell)} is not a mark.`);
  }

  builder.responses.reserve(Math.min(table.rowBound * marks.length, LIMITS.cells));
  const scores = marks.map(() => new Map<string, number | null>());
  readAttempts(table, layout, builder, {
    // Since Moodle 5 an attempt can be submitted and not yet graded at all.
    isFinished: (row) => !isDash(cellAt(row, layout.grade)),
    readRow(row, attempt) {
      marks.forEach((mark, question) => {
        const cell = cellAt(row, mark.column);
        if (mark.maxScore === 0 || isMissing(cell)) return;
        if (isDash(cell)) return builder.responses.add(attempt, question, ResponseStatus.BLANK, 0);
        const score = cached(scores[question], cell, () => scoreOf(row, mark));
        const status = score === null ? ResponseStatus.AWAITING_MARK : ResponseStatus.MARKED;
        builder.responses.add(attempt, question, status, score ?? 0);
      });
    },
  });
  const dataset = builder.build();
  if (certaintyBased) withoutCertainty(table, dataset);
  return dataset;
}

function withoutCertainty(table: Table, { responses: { score, question }, quizzes, warnings }: Dataset): void {
  score.forEach((mark, row) => (score[row] = Math.min(Math.max(mark, 0), quizzes[0].items[question[row]].maxScore)));
  const message = `${table.name} has marks above their maximum, as certainty-based marking gives. Each counts as full marks, and each penalty as 0.`;
  warnings.push({ code: "CERTAINTY_BASED", message });
}
