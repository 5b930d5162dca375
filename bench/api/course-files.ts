import Papa from "papaparse";
import type { InputFile } from "../../src/domain/dataset.js";
import { probabilityCorrect } from "../../src/psychometrics/model.js";
import { Random } from "../../src/psychometrics/random.js";
import { indices } from "../../src/psychometrics/response-matrix.js";

export interface Size {
  students: number;
  /** Choice questions, in a pool for each week. */
  questions: number;
}

export const SIZES = {
  class: { students: 30, questions: 100 },
  lecture: { students: 1000, questions: 400 },
  course: { students: 10_000, questions: 2000 },
} satisfies Record<string, Size>;
export type SizeName = keyof typeof SIZES;

export interface CourseFiles {
  bank: InputFile;
  /** The options that the students chose, a file for each week's quiz. */
  weeks: InputFile[];
  /** Everybody's unmarked answer to one essay question. */
  essays: InputFile;
  slides: InputFile;
  /** In `weeks`. */
  responses: number;
}

const WEEKS = 10;
const DRAWN_A_WEEK = 10;
const LETTERS = ["A", "B", "C", "D"];
const OPENINGS = ["Define", "Which term names", "Explain why", "Calculate", "Compare", "Judge whether", "Predict how"];
const FILLERS = "the of a in is and to with for when".split(" ");
const SYLLABLES = "ba ce di fo gu la me ni po ru sa te vi lon mar ter ex an or ul".split(" ");

/** A term of weekly quizzes, each drawing ten questions from its pool, in made-up words of Zipf's frequencies. */
export function courseFiles({ students, questions }: Size, seed: number): CourseFiles {
  const random = new Random(seed);
  const pick = <T>(values: T[]): T => values[random.int(values.length)];
  const vocabulary = indices(6000).map(() => Array.from({ length: 2 + random.int(3) }, () => pick(SYLLABLES)).join(""));
  const word = (week: number): string =>
    random.next() < 0.35 ? pick(FILLERS) : vocabulary[(400 * week + Math.floor(2000 ** random.next())) % 6000];
  const words = (week: number, least: number, most: number): string =>
    Array.from({ length: least + random.int(most - least + 1) }, () => word(week)).join(" ");

  const pools = indices(WEEKS).map((week) =>
    indices(questions / WEEKS).map((at) => {
      const [opening, key] = [random.int(OPENINGS.length), random.int(LETTERS.length)];
      const record = {
        id: `week${week + 1}-item${at + 1}`,
        text: `${OPENINGS[opening]} ${words(week, 10, 40)}?`,
        options: LETTERS.map((_, option) => ({ text: words(week, 3, 9), correct: option === key })),
        explanation: `${words(week, 10, 30)}.`,
        chapter: `Week ${week + 1}`,
      };
      return { record, key, difficulty: random.normal(0.25 * opening - 1.2, 0.9) };
    }),
  );
  const abilities = indices(students).map(() => random.normal());
  const weeks = pools.map((pool, week) => {
    const rows = abilities.map((ability, student) => {
      const cells = new Array<string>(pool.length).fill("");
      for (const at of random.sample(indices(pool.length), DRAWN_A_WEEK)) {
        const { key, difficulty } = pool[at];
        const right = random.next() < probabilityCorrect(ability, difficulty);
        cells[at] = LETTERS[right ? key : (key + 1 + random.int(3)) % LETTERS.length];
      }
      return [`s${student}`, ...cells];
    });
    const header = ["student", ...pool.map(({ record }) => record.id)];
    return file(
      `week${week + 1}.csv`,
      Papa.unparse([header, ["Key", ...pool.map(({ key }) => LETTERS[key])], ...rows]),
    );
  });

  const reference = words(0, 14, 14);
  const essay = { id: "essay", type: "ESSAY", text: `Explain why ${words(0, 12, 12)}.`, referenceAnswers: [reference] };
  const answers = abilities.map((ability, student) => {
    const recalled = reference.split(" ").filter(() => random.next() < probabilityCorrect(ability, 0));
    return { questionId: essay.id, studentId: `s${student}`, text: `${recalled.join(" ")} ${words(0, 2, 15)}.` };
  });
  const slides = indices(20 * WEEKS).map((slide) => {
    const week = Math.floor(slide / 20);
    return `# ${words(week, 2, 4)}\n\n${indices(5)
      .map(() => `- ${words(week, 6, 14)}`)
      .join("\n")}\n`;
  });
  return {
    bank: lines("questions.jsonl", [...pools.flat().map(({ record }) => record), essay]),
    weeks,
    essays: lines("essays.jsonl", answers),
    slides: file("slides.md", slides.join("\n")),
    responses: students * WEEKS * DRAWN_A_WEEK,
  };
}

function file(name: string, text: string): InputFile {
  return { name, bytes: Buffer.from(`${text}\n`) };
}

function lines(name: string, records: object[]): InputFile {
  return file(name, records.map((record) => JSON.stringify(record)).join("\n"));
}
