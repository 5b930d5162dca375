import { cellAt, findHeader, sampleBelow, widthOf, type Row, type Table } from "../table/table.js";
import { looksLikeTime } from "../table/times.js";

/**
 * Every heading is translated, but the order of columns is not: last name, first name, the site's identity fields,
 * state, started, completed, duration, the grade, and then the questions.
 */
export interface ReportLayout {
  header: Row;
  lastName: number;
  started: number;
  /** The first column after the times. */
  rest: number;
}

/** "Grade/10.00", or "Grade.10.00" from R. */
const OUT_OF = /\p{L}\p{M}*\s*[/._]\s*\p{Nd}+([.,٫_]\p{Nd}+)?$/u;

export function reportLayout(table: Table): ReportLayout | null {
  return findHeader(table, (header) => {
    const width = widthOf(header);
    if (width < 7 || header.cells.some(looksLikeTime)) return null;
    // R writes row numbers under an empty heading.
    const lastName = /^(X|\.\.\.1)?$/.test(cellAt(header, 0)) ? 1 : 0;
    const rows = sampleBelow(table, header);
    for (let started = lastName + 3; started + 3 < Math.min(width, 30); started++) {
      if (header.cells.slice(lastName, started + 3).some((cell) => cell.trim() === "")) return null;
      const timed = rows.some((row) => looksLikeTime(cellAt(row, started)) && holdsTimes(row, started));
      const unattempted = OUT_OF.test(cellAt(header, started + 3)) && rows.every((row) => isIdle(row, started));
      if (timed || (unattempted && cellAt(header, started + 3).includes("/"))) {
        return { header, lastName, started, rest: started + 3 };
      }
    }
    return null;
  });
}

export function isGradeHeading(heading: string): boolean {
  return OUT_OF.test(heading.trim());
}

/** Moodle's sign for nothing, with the apostrophe that guards it from spreadsheets. */
export function isDash(cell: string): boolean {
  return cell === "-" || cell === "'-";
}

function holdsTimes(row: Row, started: number): boolean {
  const [completed, duration] = [cellAt(row, started + 1), cellAt(row, started + 2)];
  return isDash(completed) ? isDash(duration) : looksLikeTime(completed) && !looksLikeTime(duration);
}

/** A student with no attempt, or the row of averages. */
export function isIdle(row: Row, started: number): boolean {
  return [started, started + 1].every((column) => /^('?-|NA)?$/.test(cellAt(row, column)));
}
