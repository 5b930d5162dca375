import { cellAt, findHeader, hasShortCells, headerKey, sampleBelow, type Row, type Table } from "../table/table.js";
import { looksLikeTime } from "../table/times.js";

/**
 * Every heading is translated, but the order of columns is not: last name, first name, the site's identity fields,
 * state, started, completed, duration, the grade, and then the questions.
 */
export interface ReportLayout {
  header: Row;
  /** The last name and the first, unless the teacher has deleted them for privacy. */
  names: number[];
  identities: number[];
  started: number;
  grade: number;
}

/** "Grade/10.00", or "Grade.10.00" from R. */
const GRADE_HEADING = /\p{L}\p{M}*(\s*\/\s*\p{Nd}+([.,٫]\p{Nd}+)?|\.\d+\.\d+)$/u;
export const ID_NUMBER =
  /^(idnumber|idnummer|matrikelnummer|n[uú]m[eé]ro(de)?d?(id|identifica\w+)|codiceidentificativo)$/;

export function reportLayout(table: Table): ReportLayout | null {
  return findHeader(table, (header) => {
    if (!hasShortCells(header)) return null;
    const grade = header.cells.slice(0, 40).findIndex((cell, column) => column >= 4 && GRADE_HEADING.test(cell.trim()));
    if (grade < 0) return null;
    const started = grade - 3;
    const rows = sampleBelow(table, header);
    const timed = rows.some((row) => looksLikeTime(cellAt(row, started)) && holdsTimes(row, started));
    if (!timed && !rows.every((row) => isIdle(row, started))) return null;
    // R writes row numbers under an empty heading.
    const first = /^(X|\.\.\.1)?$/.test(cellAt(header, 0)) ? 1 : 0;
    const leading = [...Array(started - 1).keys()].slice(first);
    const identity = leading.findIndex((column) => {
      return ID_NUMBER.test(headerKey(cellAt(header, column))) || rows.some((row) => cellAt(row, column).includes("@"));
    });
    const names = leading.slice(0, identity < 0 ? 2 : Math.min(identity, 2));
    return { header, names, identities: leading.slice(names.length), started, grade };
  });
}

/** Moodle's sign for nothing, with the apostrophe that guards it from spreadsheets. */
export function isDash(cell: string): boolean {
  return cell === "-" || cell === "'-";
}

function holdsTimes(row: Row, started: number): boolean {
  const [completed, duration] = [cellAt(row, started + 1), cellAt(row, started + 2)];
  return isDash(completed) ? isDash(duration) : looksLikeTime(completed);
}

/** A student with no attempt, or the row of averages. */
export function isIdle(row: Row, started: number): boolean {
  return [started, started + 1].every((column) => /^('?-|NA)?$/.test(cellAt(row, column)));
}
