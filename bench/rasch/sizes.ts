import { scoreProbabilities } from "../../src/psychometrics/model.js";
import { Random } from "../../src/psychometrics/random.js";
import { indices, offsets, type ResponseMatrix } from "../../src/psychometrics/response-matrix.js";

export interface Size {
  students: number;
  questions: number;
  /** How many of them each student answers, where that is not all. */
  answered?: number;
  categories?: number;
}

export const SIZES: Record<string, Size> = {
  class: { students: 200, questions: 30 },
  course: { students: 5000, questions: 60 },
  partial: { students: 5000, questions: 40, categories: 4 },
  large: { students: 100_000, questions: 100 },
  million: { students: 1_000_000, questions: 50 },
  sparse: { students: 50_000, questions: 1000, answered: 40 },
};

export function describeSize({ students, questions, answered, categories }: Size): string {
  const detail = answered ? `, a random ${answered} each` : categories ? `, ${categories} categories` : "";
  return `${students.toLocaleString("en")} × ${questions.toLocaleString("en")}${detail}`;
}

/** Standard normal abilities and difficulties. The same size always gives the same responses. */
export function simulateMatrix({ students, questions, answered = questions, categories = 2 }: Size): ResponseMatrix {
  const random = new Random(students + questions);
  const top = categories - 1;
  const steps = indices(questions).flatMap(() => {
    const difficulty = random.normal();
    return indices(top).map((step) => difficulty + 0.8 * (step - (top - 1) / 2));
  });
  const item = new Uint32Array(students * answered);
  const score = new Uint8Array(item.length);
  const probabilities = new Float64Array(categories);
  const pool = Uint32Array.from(indices(questions));
  for (let student = 0; student < students; student++) {
    for (let drawn = 0; answered < questions && drawn < answered; drawn++) {
      const other = drawn + random.int(questions - drawn);
      [pool[drawn], pool[other]] = [pool[other], pool[drawn]];
    }
    item.set(pool.subarray(0, answered).sort(), student * answered);
    const ability = random.normal();
    for (let entry = student * answered; entry < (student + 1) * answered; entry++) {
      scoreProbabilities(ability, steps, item[entry] * top, (item[entry] + 1) * top, probabilities);
      score[entry] = random.weighted(probabilities);
    }
  }
  const stepStart = offsets(new Uint32Array(questions).fill(top));
  return { stepStart, start: offsets(new Uint32Array(students).fill(answered)), item, score, origin: null };
}
