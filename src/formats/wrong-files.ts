import { FileError } from "../domain/errors.js";
import { openArchive } from "./archive/archive.js";
import { reportLayout } from "./moodle-reports/layout.js";
import type { Reader } from "./reader.js";
import type { SourceFile } from "./source-file.js";
import {
  cellAt,
  findHeader,
  hasShortCells,
  headerKey,
  sampleBelow,
  widthOf,
  type Row,
  type Table,
} from "./table/table.js";
import { looksLikeTime } from "./table/times.js";

const FROM_MOODLE = "In Moodle, open the quiz, then Results, then Grades, and download that table.";
const FROM_CANVAS =
  "In Canvas, open the quiz, then Quiz Statistics (Reports in New Quizzes), and download Student Analysis.";
const GRADEBOOK = "this is a course gradebook, which has no marks for single questions.";

/** Tables from an LMS that would otherwise pass for a matrix of marks. */
export const wrongTableReader: Reader = {
  format: "A table of no use",
  recognises: async (file) => whyWrong(await file.table()) !== null,
  async read(file) {
    throw new FileError(file.name, null, whyWrong(await file.table())!);
  },
};

function whyWrong(table: Table | null): string | null {
  if (table === null) return null;
  if (reportLayout(table) !== null) {
    return 'this Moodle report has no marks for single questions. On the quiz\'s Grades report, set "Marks for each question" to Yes and download it again.';
  }
  return findHeader(table, (header) => {
    if (!hasShortCells(header)) return null;
    const keys = header.cells.map(headerKey);
    const graded = header.cells.some((cell) => /^Grade\/\d|\d\w* \/\d+[.,]\d+$/.test(cell));
    if (graded && keys.length > 8 && sampleBelow(table, header).some((row) => row.cells.some(looksLikeTime))) {
      return "this looks like a Moodle report with columns moved or deleted. Give it as Moodle wrote it.";
    }
    if (isMoodleGradebook(header, sampleBelow(table, header))) return `${GRADEBOOK} ${FROM_MOODLE}`;
    const assignments = header.cells.some((cell) => /\(\d+\)\s*$/.test(cell));
    if (assignments && keys.some((key) => /^(sisuserid|sisloginid|currentscore|finalscore)$/.test(key))) {
      return `${GRADEBOOK} ${FROM_CANVAS}`;
    }
    if (keys.some((key) => /^(answeredstudentcount|topstudentcount|discriminationindex|itemdifficulty)$/.test(key))) {
      return `this is an item analysis, which has no marks of single students. ${FROM_MOODLE} ${FROM_CANVAS}`;
    }
    return null;
  });
}

/** In any language its grades are headed "Quiz: Name (Real)", and its last column is the time of the download. */
function isMoodleGradebook(header: Row, rows: Row[]): boolean {
  const last = widthOf(header) - 1;
  const stamped = rows.length > 0 && rows.every((row) => /^[12]\d{9}$/.test(cellAt(row, last)));
  const graded = header.cells.some((cell) => /[(（][^(（]+[)）]$/.test(cell.trim()));
  return last >= 3 && ((graded && stamped) || header.cells.some((cell) => /^coursetotal/.test(headerKey(cell))));
}

/** The refusal of a file that no reader knows. */
export async function unrecognised(file: SourceFile): Promise<FileError> {
  return new FileError(file.name, null, await describe(file));
}

async function describe(file: SourceFile): Promise<string> {
  const start = Buffer.from(file.bytes.subarray(0, 512)).toString("latin1");
  const text = await file.text();
  const table = await file.table();
  const paths = (await openArchive(file))?.paths;
  if (start.startsWith("%PDF") || paths?.some((path) => /^(word|ppt)\//.test(path))) {
    return "this is a document, not an export. Add slides and notes as teaching material. For a quiz, export it from your LMS, or put its questions in a spreadsheet.";
  }
  if (start.startsWith("\xD0\xCF\x11\xE0"))
    return "this is an old Office file, or one with a password. Save it as xlsx or CSV.";
  if (/<!doctype html|<html/i.test(start))
    return "this is a web page. Download the report as CSV, xlsx or ods instead.";
  if (text?.trim() === "" || table?.head.length === 0 || (paths?.includes("xl/workbook.xml") && !table))
    return "it is empty.";
  if (paths && !table)
    return "this archive is neither a Moodle backup nor a Canvas export. Unpack it, and give the files inside.";
  if (text === null && !table && start.includes("\n")) {
    return "it holds bytes that are not text, so it is damaged or of another kind. Download or save it again.";
  }
  if (table && table.head.length === 1 && widthOf(table.head[0]) > 1) return "it has a header but no rows.";
  return (
    "this is not a file that Itemwise reads. It reads Moodle's quiz reports, backups and question exports, Canvas's " +
    "Student Analysis and QTI exports, and tables with a row for each student, their id first, and a column of marks " +
    "for each question."
  );
}
