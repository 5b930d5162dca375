import { cellAt, sampleBelow, type Row, type Table } from "../table/table.js";
import { summaryKey } from "../wording.js";
import { inQuizOrder, labelsOf } from "./headings.js";
import { isDash, isIdle, reportLayout, type ReportLayout } from "./layout.js";

/** Columns, each -1 where the teacher switched it off. */
export interface SlotColumns {
  label: string;
  question: number;
  answer: number;
  rightAnswer: number;
}

export type ResponsesLayout = ReportLayout & { slots: SlotColumns[] };

type Role = Exclude<keyof SlotColumns, "label">;

export function responsesLayout(table: Table): ResponsesLayout | null {
  const layout = reportLayout(table);
  if (layout === null) return null;
  const { header } = layout;
  // A column that the teacher has added at the end has no question's number.
  const width = header.cells.findLastIndex((cell) => /\p{Nd}/u.test(cell)) + 1;
  const afterGrade = layout.grade + 1;
  // The overall feedback may come first.
  const first = afterGrade + Number(!/\p{Nd}/u.test(cellAt(header, afterGrade)));
  const headings = header.cells.slice(first, width).map((cell) => cell.trim());
  if (headings.length === 0 || headings.some((heading) => heading.includes("/"))) return null;

  for (const period of [3, 2, 1]) {
    if (headings.length % period !== 0) continue;
    const series = Array.from({ length: period }, (_, offset) => headings.filter((_, at) => at % period === offset));
    const [labels, ...others] = series.map(labelsOf);
    const templated = series.every((list) =>
      list.every((heading) => /\p{Nd}/u.test(heading) || heading[0] === list[0][0]),
    );
    if (!templated || !/\p{Nd}/u.test(headings.join("")) || others.some((list) => list.join() !== labels.join()))
      continue;
    const starts = labels.map((_, index) => first + index * period);
    const rows = sampleBelow(table, header).filter((row) => !isIdle(row, layout.started));
    const roles = rolesOf(period, starts, rows);
    const column = (role: Role, start: number): number => (roles.includes(role) ? start + roles.indexOf(role) : -1);
    const slots = starts.map((start, index) => ({
      label: labels[index],
      question: column("question", start),
      answer: column("answer", start),
      rightAnswer: column("rightAnswer", start),
    }));
    return { ...layout, slots: inQuizOrder(slots) };
  }
  return null;
}

/** Which of its three columns a report shows. Answers vary from student to student; questions and keys do not. */
function rolesOf(period: number, starts: number[], rows: Row[]): Role[] {
  if (period === 3) return ["question", "answer", "rightAnswer"];
  const [first, second] = Array.from({ length: period }, (_, offset) => {
    const columns = starts.map((start) => rows.map((row) => cellAt(row, start + offset)));
    const variety = columns.map((cells) => new Set(cells.map(summaryKey)).size);
    return {
      variety: variety.reduce((sum, count) => sum + count, 0),
      constant: rows.length >= 5 && variety.filter((count) => count === 1).length > starts.length / 2,
      length: columns.flat().join("").length / (rows.length * starts.length),
      dashes: columns.flat().some(isDash),
    };
  });
  if (period === 1) return first.constant && first.length > 40 && !first.dashes ? ["question"] : ["answer"];
  const questionFirst =
    first.variety === second.variety ? first.length > 2 * second.length : first.variety < second.variety;
  if (!questionFirst) return ["answer", "rightAnswer"];
  return first.variety === second.variety && rows.length >= 5 ? ["question", "rightAnswer"] : ["question", "answer"];
}
