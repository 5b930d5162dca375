import { DatasetBuilder } from "../../src/domain/dataset-builder.js";
import { type Dataset, ResponseStatus } from "../../src/domain/dataset.js";
import { questionContent } from "../../src/domain/question.js";
import { probabilityCorrect } from "../../src/psychometrics/model.js";
import { Random } from "../../src/psychometrics/random.js";

export interface WrittenCourse {
  seed?: number;
  difficulties: number[];
  students: number;
  /** How many students' answers are marked; by default all. */
  marked?: number;
  /** From 0 to 1: the chance that a word of an answer is the student's own. By default it rises with the difficulty. */
  variety?: (question: number) => number;
  skips?: (question: number, student: number) => boolean;
}

/** A simulated quiz of essays in made-up words, so that nothing but the answers' variety tells of the difficulties. */
export function writtenCourse({
  seed = 1,
  difficulties,
  students,
  marked = students,
  variety,
  skips,
}: WrittenCourse): Dataset {
  const random = new Random(seed);
  const word = (): string => Array.from({ length: 6 }, () => String.fromCharCode(97 + random.int(26))).join("");
  const builder = new DatasetBuilder();
  const quiz = builder.addQuiz({ name: "Essays", source: "FILE", aliases: ["test:essays"] });
  const usual = difficulties.map((_, index) => {
    const content = questionContent({ type: "ESSAY", text: `Explain why ${word()} is ${word()}.` });
    builder.addItem(quiz, {
      question: builder.addQuestion({ id: `q${index}`, aliases: [`plain:q${index}`], content }),
    });
    return Array.from({ length: 12 }, word);
  });
  for (let index = 0; index < students; index++) {
    const student = builder.addStudent({ id: `s${index}`, aliases: [{ kind: "FILE_ID", value: `s${index}` }] });
    const attempt = builder.addAttempt({ quiz, student });
    const ability = random.normal();
    difficulties.forEach((difficulty, question) => {
      const own = variety?.(question) ?? 0.35 + 0.07 * difficulty;
      const text = usual[question].map((each) => (random.next() < own ? word() : each)).join(" ");
      const score = Number(random.next() < probabilityCorrect(ability, difficulty));
      if (skips?.(question, index)) builder.responses.add(attempt, question, ResponseStatus.BLANK, 0);
      else if (index < marked) builder.responses.add(attempt, question, ResponseStatus.MARKED, score, { text });
      else builder.responses.add(attempt, question, ResponseStatus.AWAITING_MARK, 0, { text });
    });
  }
  return builder.build();
}

/** Evenly from `-reach` to `reach` logits. */
export function evenly(count: number, reach: number): number[] {
  return Array.from({ length: count }, (_, index) => reach * ((2 * index) / (count - 1) - 1));
}
