import type { Notice } from "../../domain/errors.js";
import { capitalised, informed, levelName, TYPE_NAMES, type ResultQuestion, type ResultStudent } from "./results.js";

export type Cell = string | number | null;

export interface Column<Row> {
  title: string;
  /** In characters. */
  width: number;
  cell(row: Row): Cell | undefined;
}

const messages = (notices: Notice[] = []): string => notices.map((notice) => notice.message).join(" ");

export const QUESTION_COLUMNS: Column<ResultQuestion>[] = [
  { title: "ID", width: 14, cell: ({ id }) => id },
  { title: "Name", width: 28, cell: ({ content }) => content.name },
  { title: "Type", width: 15, cell: ({ content }) => TYPE_NAMES[content.type] },
  { title: "Chapter", width: 18, cell: ({ content }) => content.chapter },
  { title: "Marks", width: 8, cell: ({ content }) => content.maxScore },
  { title: "Responses", width: 12, cell: ({ statistics }) => statistics?.responses ?? 0 },
  { title: "Difficulty", width: 12, cell: (question) => informed(question) && levelName(question.difficulty!.level) },
  { title: "Level", width: 8, cell: (question) => informed(question)?.level },
  { title: "Error rate", width: 12, cell: (question) => informed(question)?.errorRate },
  { title: "Logit", width: 9, cell: ({ difficulty }) => difficulty?.logit },
  { title: "Interval low", width: 13, cell: ({ difficulty }) => difficulty?.low },
  { title: "Interval high", width: 14, cell: ({ difficulty }) => difficulty?.high },
  { title: "Basis", width: 12, cell: ({ difficulty }) => difficulty?.basis.toLowerCase() },
  { title: "Scale", width: 10, cell: ({ difficulty }) => difficulty?.scale },
  { title: "Facility", width: 10, cell: ({ statistics }) => statistics?.facility },
  { title: "Item-rest correlation", width: 21, cell: ({ statistics }) => statistics?.itemRest },
  { title: "Infit", width: 8, cell: ({ statistics }) => statistics?.infit },
  { title: "Outfit", width: 8, cell: ({ statistics }) => statistics?.outfit },
  { title: "Bloom process", width: 15, cell: ({ evidence }) => capitalised(evidence?.bloom?.process ?? "") },
  { title: "Bloom knowledge", width: 17, cell: ({ evidence }) => capitalised(evidence?.bloom?.knowledge ?? "") },
  { title: "Answer similarity", width: 17, cell: ({ evidence }) => evidence?.variation?.similarity },
  { title: "Flag codes", width: 14, cell: ({ statistics }) => statistics?.flags.map((flag) => flag.code).join(" ") },
  { title: "Flags", width: 40, cell: ({ statistics }) => messages(statistics?.flags) },
  { title: "Notes", width: 40, cell: ({ statistics }) => messages(statistics?.notes) },
  { title: "Keywords", width: 20, cell: ({ content }) => content.keywords.join(", ") },
  { title: "Text", width: 80, cell: ({ content }) => content.text },
];

export const STUDENT_COLUMNS: Column<ResultStudent>[] = [
  { title: "ID", width: 28, cell: ({ id }) => id },
  { title: "Name", width: 28, cell: ({ name }) => name },
  { title: "Sections", width: 20, cell: ({ sections }) => sections.join(", ") },
  { title: "Ability (logit)", width: 16, cell: ({ ability }) => ability.wle },
  { title: "Standard error", width: 16, cell: ({ ability }) => ability.wleSe },
  { title: "Scale", width: 10, cell: ({ ability }) => ability.scale },
];

/** The header, then the rows, with numbers to four places. */
export function tabulate<Row>(columns: Column<Row>[], rows: Row[]): Cell[][] {
  const tidy = (cell: Cell | undefined): Cell =>
    typeof cell === "number" ? (Number.isFinite(cell) ? Number(cell.toFixed(4)) + 0 : null) : cell || null;
  return [columns.map((column) => column.title), ...rows.map((row) => columns.map((column) => tidy(column.cell(row))))];
}
