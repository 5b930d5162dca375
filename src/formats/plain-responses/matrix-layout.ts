import { parseNumber } from "../table/numbers.js";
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

const TOTAL = /^(total|sum|score|grade|percent|percentage|mean|average|gesamt|summe)(score|points|marks)?$/;
const PERSONAL = /^(name|fullname|studentname|firstname|lastname|surname|gender|sex|age|date|timestamp|booklet|form)$/;

export function isKeyLabel(cell: string): boolean {
  return /^(key|answerkey|correct|correctanswers?)$/.test(headerKey(cell));
}

/** A mark or the label of an option. */
function isShort(cell: string): boolean {
  return parseNumber(cell) !== null || /^([a-z]|true|false|[-*?])$/i.test(cell);
}

export function matrixLayout(table: Table): MatrixLayout | null {
  const widest = Math.max(0, ...table.head.map(widthOf));
  const top = table.head.find((row) => widthOf(row) >= Math.max(2, 0.75 * widest));
  if (top === undefined) return null;
  const rows = sampleBelow(table, top);
  // Prose with a few commas in it is no table.
  if (rows.length === 0 || rows.filter((row) => row.cells.length === 1).length > 1 + rows.length / 10) return null;
  // R's write.table gives its row names no heading at all.
  const unheaded =
    rows.every((row) => row.cells.length === top.cells.length + 1 && widthOf(row) > 1) && widest > widthOf(top);
  const header = unheaded ? { ...top, cells: ["", ...top.cells] } : top;

  const columns = Array.from({ length: widthOf(header) }, (_, column) => {
    const cells = rows.map((row) => cellAt(row, column)).filter((cell) => !isMissing(cell));
    const id = cellAt(header, column);
    const marks = cells.filter(isShort).length >= 0.6 * cells.length;
    return { column, id, key: headerKey(id), cells, marks, distinct: new Set(cells).size === cells.length };
  });
  const filled = columns.filter(({ id, cells }) => id !== "" || cells.length > 0);
  if (filled.length < 2) return null;
  const isNamed = (key: string): boolean => STUDENT_KEYS.includes(key);
  // R and pandas put row numbers before the ids.
  const [first, second] = filled;
  const numbered =
    /^(x|unnamed0|1)?$/.test(first.key) && first.marks && first.distinct && (isNamed(second.key) || !second.marks);
  const leading = numbered ? second : first;
  const identifies =
    !leading.marks ||
    leading.id === "" ||
    (leading.distinct && leading.key.replace(/\d+/, "#") !== second.key.replace(/\d+/, "#"));
  const student =
    filled.find(({ key }) => isNamed(key)) ??
    (identifies || (leading.distinct && rows.length > 10) ? leading : undefined);
  const name = filled.find(({ key }) => /^(full|student)?name$/.test(key));
  const section = filled.find(({ key }) => SECTION_KEYS.includes(key));

  const others = filled.filter((column) => ![student, name, section, numbered ? first : undefined].includes(column));
  const questions = others.filter(
    ({ marks, key }) => marks && !TOTAL.test(key) && !PERSONAL.test(key) && !isNamed(key),
  );
  if (questions.length === 0 || others.filter(({ marks }) => !marks).length > Math.max(questions.length - 1, 0))
    return null;
  return {
    header,
    student: student?.column ?? -1,
    name: name?.column ?? -1,
    section: section?.column ?? -1,
    questions: questions.map(({ id, column }) => ({ id, column })),
    leftOut: others.filter((column) => !questions.includes(column)).map(({ id }) => id),
  };
}
