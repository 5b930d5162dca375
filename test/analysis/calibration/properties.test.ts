import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { calibrateCourse } from "../../../src/analysis/calibration/calibrate-course.js";
import { CALIBRATION_METHODS, type CourseCalibration } from "../../../src/domain/calibration.js";
import { Random } from "../../../src/psychometrics/random.js";
import { indices } from "../../../src/psychometrics/response-matrix.js";
import { mean } from "../../../src/psychometrics/statistics.js";
import { expectSameFigures } from "../../support/assert-figures.js";
import { datasetOfRows, type ScoreRows } from "../../support/score-datasets.js";
import { simulateScores } from "../../support/simulated-course.js";

const RUNS = Number(process.env.PROPERTY_RUNS ?? 1);

describe.each(CALIBRATION_METHODS)("%s", (method) => {
  const settings = { method, attemptRule: "FIRST" } as const;

  function expectOrderNotToMatter(rows: ScoreRows, random: Random): CourseCalibration {
    const ids = rows[0].map((_, question) => `q${question}`);
    const students = random.shuffled(indices(rows.length));
    const questions = random.shuffled(indices(ids.length));
    const plain = calibrateCourse(datasetOfRows(rows, { ids }), settings);
    const shuffledRows = students.map((student) => questions.map((question) => rows[student][question]));
    const shuffled = calibrateCourse(
      datasetOfRows(shuffledRows, { ids: questions.map((question) => ids[question]) }),
      settings,
    );
    expectSameFigures(shuffled.scales, plain.scales, 1e-4);
    expectSameFigures(
      shuffled.questions,
      questions.map((question) => plain.questions[question]),
      1e-4,
    );
    expectSameFigures(
      shuffled.abilities,
      students.map((student) => plain.abilities[student]),
      1e-4,
    );
    expectSameFigures(shuffled.quizzes, plain.quizzes);
    return plain;
  }

  it("gives the same figures whatever the order of students and questions", () => {
    fc.assert(
      fc.property(fc.nat(), fc.constantFrom(15, 40, 150), fc.constantFrom(1, 0.6), (seed, students, shown) => {
        const random = new Random(seed);
        const steps = indices(9).map((question) => indices(1 + (question % 3)).map(() => random.normal()));
        expectOrderNotToMatter(simulateScores(random, students, steps, shown), random);
      }),
      { seed: 1, numRuns: 8 * RUNS },
    );
  });

  it("gives finite figures or a sentence for any tiny table", () => {
    const cell = fc.constantFrom(null, 0, 0, 1, 1, 1, 0.5, 2, -1);
    const table = fc
      .integer({ min: 1, max: 5 })
      .chain((width) =>
        fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 1, maxLength: 7 }),
      );
    fc.assert(
      fc.property(table, (rows) => {
        for (const { responses, measure, notes } of expectOrderNotToMatter(rows, new Random(1)).questions) {
          if (measure) {
            expect(measure.low).toBeLessThan(measure.high);
            expect(Math.max(...measure.steps.map(Math.abs))).toBeLessThan(15);
          } else {
            expect(method === "BAYES" && responses > 0).toBe(false);
            expect(notes.map(({ code }) => code)).toContain(responses > 0 ? "SET_ASIDE" : "NO_RESPONSES");
          }
        }
      }),
      { seed: 2, numRuns: 60 * RUNS },
    );
  });

  it("recovers the steps that made the data, to within its own standard errors", () => {
    const random = new Random(3);
    const steps = indices(40).map((question) => indices(question % 4 ? 1 : 3).map(() => random.normal(0, 0.8)));
    const origin = mean(steps.map(mean));
    const { questions, scales } = calibrateCourse(datasetOfRows(simulateScores(random, 1000, steps, 0.8)), settings);
    const misses = questions.flatMap(({ measure }, question) =>
      measure!.steps.map((step, index) => (step - steps[question][index] + origin) / measure!.stepSe[index]),
    );
    const rootMeanSquare = Math.sqrt(mean(misses.map((miss) => miss * miss)));
    expect(rootMeanSquare).toBeGreaterThan(0.75);
    expect(rootMeanSquare).toBeLessThan(1.25);
    expect(Math.abs(scales[0].population.sd - 1)).toBeLessThan(0.1);
    expect(Math.abs(scales[0].population.mean + origin)).toBeLessThan(0.1);
  });
});
