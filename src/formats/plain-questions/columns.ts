import { headerKey, type Row, type Table } from "../table/table.js";

/** The headers that each field goes by, the likeliest first. */
const HEADERS = {
  id: "id questionid qid itemid code number no nr questionnumber questionno item",
  name: "name title questionname questiontitle",
  text: "questiontext text question stem questionstem prompt itemtext frage pregunta",
  type: "type questiontype itemtype",
  options: "options choices",
  key: "correct correctanswer correctanswers correctoption rightanswer answerkey key answer answers acceptedanswers",
  tolerance: "tolerance",
  referenceAnswers: "referenceanswers referenceanswer modelanswer modelanswers sampleanswer rubric graderinformation",
  explanation: "explanation generalfeedback feedback rationale",
  keywords: "keywords tags keyword",
  chapter: "chapter category topic unit bank",
  maxScore: "maxscore points marks maxmarks maxpoints pointspossible mark score",
  language: "language",
  errorRate: "errorrate",
  level: "level difficultylevel difficulty",
} as const;

export type Field = keyof typeof HEADERS;

export interface Columns {
  header: Row;
  fields: Partial<Record<Field, number>>;
  /** A column for each option, with the letter or number that a key calls it by. */
  options: { column: number; label: string }[];
  /** "Wrong answer 1" and so on, beside a column that holds the right one. */
  distractors: number[];
}

const STUDENT = /^((student|person|user|respondent|candidate|learner|examinee)(id|name|number)?|e?mail(address)?)$/;
const BARE_ID = /^[\w.]*[ _-]?\d{1,20}[a-z]?$|^\w{1,3}$/i;

/** Finds the header of a table of questions, below any title. Null for a table of something else. */
export function questionColumns({ head }: Table): Columns | null {
  for (const header of head) {
    const keys = header.cells.map(headerKey);
    if (keys.some((key) => STUDENT.test(key))) return null;
    const columns = columnsOf(header, keys);
    const { text, id, maxScore } = columns.fields;
    if (text === undefined) continue;
    const hasOptions = columns.options.length + columns.distractors.length > 0 || "options" in columns.fields;
    if (hasOptions) return columns;
    // Answers have a question's id beside their text, and a key lists bare ids.
    if (keys[text] === "text" && keys.includes("questionid") && !("type" in columns.fields)) return null;
    if (keys[maxScore!] === "score" && keys[text] === "question" && id === undefined) return null;
    const stems = head.filter((row) => row.number > header.number).map((row) => row.cells[text]?.trim() ?? "");
    if (keys[text] === "question" && stems.every((stem) => BARE_ID.test(stem))) return null;
    if (Object.keys(columns.fields).length > 1) return columns;
  }
  return null;
}

function columnsOf(header: Row, keys: string[]): Columns {
  const fields: Columns["fields"] = {};
  for (const [field, names] of Object.entries(HEADERS)) {
    const name = names.split(" ").find((candidate) => keys.includes(candidate));
    if (name !== undefined) fields[field as Field] = keys.indexOf(name);
  }
  const options = keys.flatMap((key, column) => {
    const label = /^(?:(?:option|choice|answer|alternative|answeroption|opt)([a-z]|\d\d?)|([a-j]))$/.exec(key);
    return label && !/^(option|choice|answer|alternative)s$/.test(key) ? [{ column, label: label[1] ?? label[2] }] : [];
  });
  options.sort((a, b) => a.label.length - b.label.length || a.label.localeCompare(b.label));
  const distractors = keys.flatMap((key, column) =>
    /^(distractor|(wrong|incorrect)(answer)?)\w?$/.test(key) ? [column] : [],
  );
  return { header, fields, options: options.length > 1 ? options : [], distractors };
}
