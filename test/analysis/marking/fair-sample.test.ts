import { expect, it } from "vitest";
import { calibrateCourse } from "../../../src/analysis/calibration/calibrate-course.js";
import { keepFairSample } from "../../../src/analysis/marking/fair-sample.js";
import { DatasetBuilder } from "../../../src/domain/dataset-builder.js";
import { ResponseStatus, type Dataset } from "../../../src/domain/dataset.js";
import { questionContent } from "../../../src/domain/question.js";
import { Random } from "../../../src/psychometrics/random.js";
import { DEFAULTS } from "../../support/score-datasets.js";

const { MARKED, BLANK, AWAITING_MARK } = ResponseStatus;
const NAMES = ["essay", "a", "b", "c", "d", "e", "f"];
const random = new Random(1);

/** Of 60 students, 20 left the essay blank, and 10 of the other 40 have a mark for it. */
const STUDENTS = Array.from({ length: 60 }, (_, student) => {
  const ability = random.next();
  const essay = student < 20 ? BLANK : student < 30 ? MARKED : AWAITING_MARK;
  return NAMES.map((name) => {
    const status = name === "essay" ? essay : MARKED;
    return { name, status, score: Number(status === MARKED && random.next() < ability) };
  });
});

function sampled(students: typeof STUDENTS, names: string[]): Dataset {
  const builder = new DatasetBuilder();
  const quiz = builder.addQuiz({ name: "Quiz", source: "FILE" });
  names.forEach((name, at) =>
    builder.addItem(quiz, { question: builder.addQuestion({ id: `q${at}`, content: questionContent({ name }) }) }),
  );
  students.forEach((responses, at) => {
    const attempt = builder.addAttempt({ quiz, student: builder.addStudent({ id: `s${at}` }) });
    names.forEach((name, question) => {
      const { status, score } = responses.find((response) => response.name === name)!;
      builder.responses.add(attempt, question, status, score);
    });
  });
  const dataset = builder.build();
  keepFairSample(dataset.responses, new Uint8Array(dataset.responses.status.length), dataset);
  return dataset;
}

it("gives a mostly unmarked essay the same figures in any order of students and questions, under any ids", () => {
  const figures = (students: typeof STUDENTS, names: string[]): number[] => {
    const { questions } = calibrateCourse(sampled(students, names), DEFAULTS);
    return NAMES.map((name) => questions[names.indexOf(name)]).flatMap(({ responses, measure, itemRest, infit }) => [
      responses,
      measure!.logit,
      itemRest!,
      infit!,
    ]);
  };
  const expected = figures(STUDENTS, NAMES);
  expect(expected[0]).toBe(10 + 5);
  for (let trial = 0; trial < 5; trial++) {
    expect(figures(random.shuffled(STUDENTS), random.shuffled(NAMES))).toEqual(
      expected.map((value) => expect.closeTo(value, 5)),
    );
  }
});

it("keeps blanks from the weakest students to the strongest", () => {
  const { start, status } = sampled(STUDENTS, NAMES).responses;
  const totals = STUDENTS.slice(0, 20).map((responses) => responses.reduce((sum, { score }) => sum + score, 0));
  const ascending = (values: number[]): number[] => values.toSorted((a, b) => a - b);
  expect(ascending(totals.filter((_, student) => status[start[student]] === BLANK))).toEqual(
    ascending(totals).filter((_, rank) => rank % 4 === 1),
  );
});

it("holds an essay's true difficulty although the grader's errors lean one way", () => {
  const draws = new Random(4);
  const covered = Array.from({ length: 50 }, () => {
    // On average the grader errs on 6% of the answers, as it expects, but here it only passes or only fails them.
    const [flipped, rate] = [draws.next() < 0.5, 0.24 * draws.next()];
    const students = Array.from({ length: 200 }, () => {
      const ability = draws.normal();
      return NAMES.map((name) => {
        const correct = draws.next() < 1 / (1 + Math.exp(-ability));
        const errs = name === "essay" && correct === flipped && draws.next() < rate;
        return { name, status: MARKED, score: Number(correct !== errs) };
      });
    });
    const dataset = sampled(students, NAMES);
    const holds = (): boolean => {
      const { low, high } = calibrateCourse(dataset, { ...DEFAULTS, method: "CML" }).questions[0].measure!;
      // The questions are equally hard, so each truly lies at the origin.
      return low <= 0 && high >= 0;
    };
    const unaware = holds();
    dataset.responses.expectedError = Float32Array.from(dataset.responses.question, (at) => (at === 0 ? 0.06 : 0));
    return [unaware, holds()];
  });
  const [unaware, aware] = [0, 1].map((at) => covered.filter((each) => each[at]).length);
  expect(unaware).toBeLessThan(40);
  expect(aware).toBeGreaterThanOrEqual(45);
});
