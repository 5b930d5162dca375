import { parseMark } from "../table/numbers.js";
import { cellAt, headerKey, isMissing, sampleBelow, widthOf, type Row, type Table } from "../table/table.js";
import { SECTION_KEYS, STUDENT_KEYS } from "./students.js";

/** A row for each student and a column for each question. Columns are -1 where there is none. */
export interface MatrixLayout {
  header: Row;
  student: number;
  name: number;
  section: number;
  questions: { id: string; column: number }[];
  /** The headings of columns that hold neither. */
  leftOut: string[];
}

const TOTAL = /^(total|sum|score|grade|percent|percentage|gesamt|summe)(score|points|marks)?$/;
const AVERAGE = /^(mean|average)(score|mark)?$/;
const PERSONAL = /^(name|fullname|studentname|firstname|lastname|surname|gender|sex|age|date|timestamp|booklet|form)$/;

interface Column {
  column: number;
  id: string;
  key: string;
  /** Those of the first rows that hold anything. */
  cells: string[];
  /** Whether it holds marks or the labels of options. */
  marks: boolean;
  distinct: boolean;
}

export function isKeyLabel(cell: string): boolean {
  return /^(key|answerkey|correct|correctanswers?)$/.test(headerKey(cell));
}

export function matrixLayout(table: Table): MatrixLayout | null {
  const header = headerOf(table);
  if (header === null) return null;
  const rows = sampleBelow(table, header);
  const columns = columnsOf(header, rows);
  if (columns.length < 2) return null;

  // R and pandas put row numbers before the ids.
  const [first, second] = columns;
  const numbered = /^(x|unnamed0|1)?$/.test(first.key) && first.marks && first.distinct;
  if (numbered && (isStudent(second) || !second.marks)) columns.shift();
  const student = columns.find(isStudent) ?? (holdsIds(columns, rows.length) ? columns[0] : undefined);
  const name = columns.find(({ key }) => /^(full|student)?name$/.test(key));
  const section = columns.find(({ key }) => SECTION_KEYS.includes(key));

  const others = columns.filter((column) => ![student, name, section].includes(column));
  const marked = others.filter((column) => column.marks && !PERSONAL.test(column.key) && !isStudent(column));
  const questions = withoutTotals(marked, rows);
  const worded = others.filter(({ marks }) => !marks);
  if (questions.length <= worded.length) return null;
  return {
    header,
    student: student?.column ?? -1,
    name: name?.column ?? -1,
    section: section?.column ?? -1,
    questions: questions.map(({ id, column }) => ({ id, column })),
    leftOut: others.filter((column) => !questions.includes(column)).map(({ id }) => id),
  };
}

/** The first row that is about as wide as the table. */
function headerOf(table: Table): Row | null {
  const widest = Math.max(0, ...table.head.map(widthOf));
  const top = table.head.find((row) => widthOf(row) >= Math.max(2, 0.75 * widest));
  const rows = top ? sampleBelow(table, top) : [];
  // Prose with a few commas in it is no table.
  if (!top || rows.length === 0 || rows.filter((row) => row.cells.length === 1).length > 1 + rows.length / 10)
    return null;
  // R's write.table gives its row names no heading at all.
  const unheaded = widest > widthOf(top) && rows.every((row) => row.cells.length === top.cells.length + 1);
  return unheaded ? { ...top, cells: ["", ...top.cells] } : top;
}

function columnsOf(header: Row, rows: Row[]): Column[] {
  const isShort = (cell: string): boolean =>
    parseMark(cell) !== null || /^([a-z*?-]|true|false|[a-h]([,; ]+[a-h])+)$/i.test(cell) || /^[A-H]{2,5}$/.test(cell);
  return Array.from({ length: widthOf(header) }, (_, column) => {
    const cells = rows.map((row) => cellAt(row, column)).filter((cell) => !isMissing(cell));
    const id = cellAt(header, column);
    const marks = cells.filter(isShort).length >= 0.6 * cells.length;
    return { column, id, key: headerKey(id), cells, marks, distinct: new Set(cells).size === cells.length };
  }).filter(({ id, cells }) => id !== "" || cells.length > 0);
}

function isStudent({ key }: Column): boolean {
  return STUDENT_KEYS.includes(key);
}

/** Whether the first column, under a heading that is not known, identifies students or is a question like the next. */
function holdsIds([first, second]: Column[], rowCount: number): boolean {
  const pattern = ({ key }: Column): string => key.replace(/\d+/, "#");
  return !first.marks || first.id === "" || (first.distinct && (rowCount > 10 || pattern(first) !== pattern(second)));
}

/** A total stands at one end, and is called so or else adds up. */
function withoutTotals(columns: Column[], rows: Row[]): Column[] {
  const kept = [...columns];
  const numberAt = (row: Row, { column }: Column): number => parseMark(cellAt(row, column)) ?? 0;
  const addsUp = (total: Column, parts: Column[]): boolean =>
    parts.length >= 3 &&
    rows.length >= 5 &&
    // Letters count as 0 here, and zeros always add up.
    new Set(total.cells.map(parseMark)).size > 2 &&
    rows.every(
      (row) => Math.abs(parts.reduce((sum, part) => sum + numberAt(row, part), 0) - numberAt(row, total)) < 0.02,
    );
  while (
    kept.length > 1 &&
    (TOTAL.test(kept.at(-1)!.key) || AVERAGE.test(kept.at(-1)!.key) || addsUp(kept.at(-1)!, kept.slice(0, -1)))
  )
    kept.pop();
  while (kept.length > 1 && (TOTAL.test(kept[0].key) || addsUp(kept[0], kept.slice(1)))) kept.shift();
  return kept;
}
