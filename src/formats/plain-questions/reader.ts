import type { Reader } from "../reader.js";
import { questionColumns } from "./columns.js";

export const questionLinesReader: Reader = {
  format: "Questions (JSON Lines)",
  async recognises(file) {
    const start = (await file.text())?.slice(0, 100_000).trimStart() ?? "";
    const record = start.startsWith("[") ? start : start.split("\n", 1)[0];
    return /^(\[\s*)?\{\s*"/.test(start) && /"(id|text)"\s*:/i.test(record) && !/"question_?id"\s*:/i.test(record);
  },
  read: async (file) => (await import("./json-lines.js")).readQuestionLines(file.name, (await file.text())!),
};

export const questionSheetReader: Reader = {
  format: "Spreadsheet of questions",
  async recognises(file) {
    const table = await file.table();
    return table !== null && questionColumns(table) !== null;
  },
  async read(file) {
    const table = (await file.table())!;
    return (await import("./sheet.js")).readQuestionSheet(file.name, table, questionColumns(table)!);
  },
};
