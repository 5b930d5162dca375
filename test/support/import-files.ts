import { readFileSync } from "node:fs";
import { ResponseStatus, type Dataset, type InputFile } from "../../src/domain/dataset.js";
import { moodleFixture } from "./cli.js";

export function fixture(name: string): InputFile {
  return { name, bytes: readFileSync(moodleFixture(name)) };
}

export function textFile(name: string, text: string): InputFile {
  return { name, bytes: Buffer.from(text) };
}

export function edited({ name, bytes }: InputFile, edit: (text: string) => string): InputFile {
  const before = Buffer.from(bytes).toString();
  const after = edit(before);
  if (after === before) throw new Error(`The edit changed nothing in ${name}.`);
  return textFile(name, after);
}

export const BACKUP = fixture("quiz-backup.teacher-no-users.mbz");
export const ADMIN_BACKUP = fixture("quiz-backup.admin-with-users.mbz");
export const GRADES = fixture("grades.en.csv");
export const RESPONSES = fixture("responses-full.en.csv");

export interface ResponseFact {
  student: string;
  attempt: number;
  question: string;
  /** The share of the marks, "blank" or "awaiting". */
  mark: number | string;
  chosen: string[];
  text: string | null;
}

/** Every response, in terms that do not depend on indexes or on a quiz's scale. */
export function responsesOf({ attempts, quizzes, students, questions, responses }: Dataset): ResponseFact[] {
  return attempts.flatMap(({ quiz, student, number }, attempt) => {
    const facts: ResponseFact[] = [];
    for (let row = responses.start[attempt]; row < responses.start[attempt + 1]; row++) {
      const question = responses.question[row];
      const { id, content, supersededBy } = questions[question];
      const { maxScore } = quizzes[quiz].items.find((item) => item.question === (supersededBy ?? question))!;
      const unmarked = responses.status[row] === ResponseStatus.BLANK ? "blank" : "awaiting";
      facts.push({
        student: students[student].id,
        attempt: number,
        question: id,
        mark:
          responses.status[row] === ResponseStatus.MARKED
            ? Number((responses.score[row] / maxScore).toFixed(4))
            : unmarked,
        chosen: content.options
          .filter((_, at) => (responses.chosen?.[row] ?? 0) & (1 << at))
          .map(({ text }) => text)
          .sort(),
        text: responses.text?.[row] ?? null,
      });
    }
    return facts;
  });
}

/** Who earned what on which question, choosing which options, as sorted lines. */
export function marksOf(dataset: Dataset): string[] {
  return responsesOf(dataset)
    .map(({ text: _text, ...fact }) => Object.values(fact).join(" "))
    .sort();
}

export function codesOf({ warnings }: Pick<Dataset, "warnings">): string[] {
  return warnings.map(({ code }) => code);
}
