import { describe, expect, it } from "vitest";
import { calibrateCourse } from "../../../src/analysis/calibration/calibrate-course.js";
import type { CalibrationMethod, CourseCalibration } from "../../../src/domain/calibration.js";
import { Random } from "../../../src/psychometrics/random.js";
import { expectSameFigures } from "../../support/assert-figures.js";
import { datasetOfRows, type ScoreRows } from "../../support/score-datasets.js";
import { simulateScores } from "../../support/simulated-course.js";

const sound = simulateScores(new Random(1), 60, [[-1], [-0.5], [0], [0.5], [1], [-0.5, 0.5]]);
const codes = (notices: { code: string }[]): string[] => notices.map(({ code }) => code);
const calibrate = (rows: ScoreRows, method: CalibrationMethod = "BAYES", maxScores?: number[]): CourseCalibration =>
  calibrateCourse(datasetOfRows(rows, { maxScores }), { method, attemptRule: "FIRST" });
const withLastMarks = (marks: number[]): ScoreRows => sound.map((row) => [...row.slice(0, 5), marks[row[5]!]]);

describe("questions that everyone got right or wrong", () => {
  const rows = sound.map((row) => [...row, 1, 0]);

  it("are the easiest and the hardest by default, and finite", () => {
    const { questions } = calibrate(rows);
    const logits = questions.map(({ measure }) => measure!.logit);
    expect([logits[6], logits[7]]).toEqual([Math.min(...logits), Math.max(...logits)]);
    expect(logits[7] - logits[6]).toBeLessThan(11);
    expect([codes(questions[6].notes), codes(questions[7].notes)]).toEqual([["ALL_RIGHT"], ["ALL_WRONG"]]);
  });

  it.each(["MML", "CML", "JML"] as const)(
    "are set aside by %s, which says so and leaves the rest as they were",
    (method) => {
      const { questions, warnings } = calibrate(rows, method);
      expect(questions.slice(6)).toMatchObject([
        { measure: null, facility: 1 },
        { measure: null, facility: 0 },
      ]);
      expect(warnings).toEqual([{ code: "SET_ASIDE", message: expect.stringContaining('"q7" and "q8"') }]);
      expectSameFigures(questions.slice(0, 6), calibrate(sound, method).questions);
    },
  );
});

describe("marks", () => {
  const whole = calibrate(sound).questions[5].measure!;

  it("makes a half mark a category of its own", () => {
    expectSameFigures(calibrate(withLastMarks([0, 0.5, 1])).questions[5].measure, whole);
  });

  it("counts a negative mark as no marks", () => {
    expectSameFigures(calibrate(withLastMarks([-0.33, 1, 2])), calibrate(sound));
  });

  it.each([
    ["an unused category", [0, 1, 3], [0, 1 / 3, 1]],
    ["an unused zero", [1, 2, 3], [1 / 3, 2 / 3, 1]],
  ])("collapses %s and says so, while the error rate keeps the real marks", (_, marks, credits) => {
    const { questions, warnings } = calibrate(withLastMarks(marks));
    const { measure, facility, notes } = questions[5];
    expectSameFigures([measure!.steps, measure!.credits], [whole.steps, credits]);
    expect(measure!.errorRate).toBeCloseTo(1 - facility!, 1);
    expect([codes(notes), codes(warnings)]).toEqual([["CATEGORIES_COLLAPSED"], ["CATEGORIES_COLLAPSED"]]);
  });

  it("says that the logit overstates the difficulty only where nobody scored 0", () => {
    const said = (marks: number[]): boolean[] => {
      const { questions, warnings } = calibrate(withLastMarks(marks));
      return [questions[5].notes[0], warnings[0]].map(({ message }) => /logit overstates.*error rate/.test(message));
    };
    expect(said([1, 2, 3])).toEqual([true, true]);
    expect(said([0, 1, 3])).toEqual([false, false]);
  });

  it("rounds a percentage mark to tenths", () => {
    const rows = sound.map((row, student) => [...row, Math.round((student * 100) / 59)]);
    const { measure, notes, facility } = calibrate(rows).questions[6];
    expect(measure!.steps).toHaveLength(10);
    expect(facility).toBeCloseTo(0.5, 9);
    expect(codes(notes)).toEqual(["MARKS_ROUNDED"]);
  });

  it("merges, for CML, a top mark that only a student with full marks earned", () => {
    const { measure, notes } = calibrate([...sound, [1, 1, 1, 1, 1, 3]], "CML").questions[5];
    expectSameFigures(measure!.steps, calibrate(sound, "CML").questions[5].measure!.steps);
    expect(codes(notes)).toContain("CATEGORIES_COLLAPSED");
  });
});

describe.each(["BAYES", "MML", "CML", "JML"] as const)("%s", (method) => {
  it("keeps two forms that nothing links on separate scales, and says so", () => {
    const gap = new Array<null>(6).fill(null);
    const { scales, questions, warnings } = calibrate(
      [...sound.map((row) => [...row, ...gap]), ...sound.map((row) => [...gap, ...row])],
      method,
    );
    expect(scales.map(({ questionCount, studentCount }) => [questionCount, studentCount])).toEqual([
      [6, 60],
      [6, 60],
    ]);
    expect(questions[0].measure!.scale).not.toBe(questions[6].measure!.scale);
    expect(codes(warnings)).toEqual(["UNLINKED_SCALES"]);
  });

  it("leaves out a student with no answers and a question that nobody saw", () => {
    const result = calibrate([...sound.map((row) => [...row, null]), new Array(7).fill(null)], method);
    expectSameFigures(result.questions.slice(0, 6), calibrate(sound, method).questions);
    expect(result).toMatchObject({ studentCount: 60, warnings: [{ code: "STUDENTS_NOT_COUNTED" }] });
    expect(result.abilities[60]).toBeNull();
    expect(result.questions[6]).toMatchObject({
      responses: 0,
      measure: null,
      facility: null,
      notes: [{ code: "NO_RESPONSES" }],
    });
  });

  it("has a sentence for one student, and for one question", () => {
    expect(codes(calibrate([[1, 0, 1]], method).warnings)).toContain("ONE_STUDENT");
    expect(codes(calibrate([[1], [0], [1]], method).warnings)).toEqual([
      method === "BAYES" ? "ONE_QUESTION" : "SET_ASIDE",
    ]);
  });
});

it("compares questions whose answers have no student ids only on a stated assumption", () => {
  const { questions, scales, warnings } = calibrate(
    sound.flatMap((row) => [
      [row[0], null],
      [null, row[4]],
    ]),
  );
  expect(questions[1].measure!.logit - questions[0].measure!.logit).toBeGreaterThan(1);
  expect([scales.length, codes(warnings)]).toEqual([1, ["ASSUMED_ALIKE"]]);
});

it("sets aside, for CML, questions that are perfectly ordered against the rest", () => {
  // Nobody has either of the last two right without all of the first three, so the gap between them is infinite.
  const rows = [[1, 0, 0, 0, 0], [0, 1, 1, 0, 0], [0, 0, 1, 0, 0], [1, 1, 0, 0, 0], [1, 1, 1, 1, 0], [1, 1, 1, 0, 1]]; // prettier-ignore
  expect(calibrate(rows, "CML").questions.map(({ measure }) => measure !== null)).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});
