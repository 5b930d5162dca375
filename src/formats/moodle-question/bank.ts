import type { QuestionFile } from "../question-file.js";
import { readMoodleQuestion, type MoodleQuestion } from "./question.js";

/** Adds a question from an export of the question bank. */
export function addBankQuestion(file: QuestionFile, question: MoodleQuestion, idNumber: string): void {
  if (question.type === "description") return file.note("TEXT_ONLY", question.name || question.stem.source);
  // Old exports list a quiz's random slots as questions.
  if (question.type === "random") return;
  const read = readMoodleQuestion(question, file);
  file.addQuestion({ ...read, aliases: idNumberAliases(read.content.chapter, idNumber) });
}

/** Moodle keeps an ID number unique only within its category. */
export function idNumberAliases(chapter: string | null, idNumber: string): string[] {
  return idNumber === "" ? [] : [`moodle:idnumber:${encodeURIComponent(chapter ?? "")}:${idNumber}`];
}

export function idNumberOf(aliases: string[]): string {
  return aliases.map((alias) => /^moodle:idnumber:[^:]*:(.*)/.exec(alias)?.[1]).find(Boolean) ?? "";
}
