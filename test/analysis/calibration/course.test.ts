import { describe, expect, it } from "vitest";
import { calibrateCourse } from "../../../src/analysis/calibration/calibrate-course.js";
import type { Anchor, CourseCalibration } from "../../../src/domain/calibration.js";
import { DatasetBuilder } from "../../../src/domain/dataset-builder.js";
import { type AttemptRule, ResponseStatus } from "../../../src/domain/dataset.js";
import { questionContent } from "../../../src/domain/question.js";
import { Random } from "../../../src/psychometrics/random.js";
import { indices } from "../../../src/psychometrics/response-matrix.js";
import { expectSameFigures } from "../../support/assert-figures.js";
import { datasetOfRows, DEFAULTS } from "../../support/score-datasets.js";
import { simulateCourse, simulateScores } from "../../support/simulated-course.js";

const logits = ({ questions }: CourseCalibration): number[] => questions.map(({ measure }) => measure!.logit);
const codes = (notices: { code: string }[]): string[] => notices.map(({ code }) => code);

describe("which responses count", () => {
  type Mark = number | "blank" | "awaiting";

  /** One student's attempts, in order, at quizzes that all hold the same question, worth 10. */
  function counted(attemptRule: AttemptRule, attempts: [quiz: number, mark: Mark, finished?: boolean][]) {
    const builder = new DatasetBuilder();
    const question = builder.addQuestion({ id: "q", content: questionContent({}) });
    for (const name of ["A", "B"])
      builder.addItem(builder.addQuiz({ name, source: "FILE" }), { question, maxScore: 10 });
    const student = builder.addStudent({ id: "s" });
    attempts.forEach(([quiz, mark, finished = true], index) => {
      const status =
        mark === "blank"
          ? ResponseStatus.BLANK
          : mark === "awaiting"
            ? ResponseStatus.AWAITING_MARK
            : ResponseStatus.MARKED;
      const attempt = builder.addAttempt({ quiz, student, number: index + 1, startedAt: index, finished });
      builder.responses.add(attempt, question, status, Number(mark) || 0);
    });
    const { questions, studentCount } = calibrateCourse(builder.build(), { method: "BAYES", attemptRule });
    return [questions[0].responses, questions[0].facility, studentCount];
  }

  it.each([
    ["FIRST", [1, 0.2, 1]],
    ["LAST", [1, 0.4, 1]],
    ["BEST", [1, 0.9, 1]],
    ["ALL", [3, 0.5, 1]],
  ] as const)("follows the rule %s, within a quiz and across quizzes that share a question", (rule, expected) => {
    expectSameFigures(counted(rule, [[0, 10, false], [0, 2], [0, 9], [0, 4], [0, 10, false]]), expected); // prettier-ignore
    expectSameFigures(counted(rule, [[1, 2], [0, 9], [0, 4]]), expected); // prettier-ignore
  });

  it("counts a blank as 0, and an answer that awaits its mark as missing", () => {
    expect(counted("FIRST", [[0, "blank"]])).toEqual([1, 0, 1]);
    expect(counted("FIRST", [[0, "awaiting"]])).toEqual([0, null, 0]);
  });
});

it("measures an excluded question without letting it change anything else", () => {
  const rows = simulateScores(
    new Random(1),
    200,
    indices(12).map((question) => (question === 11 ? [0.5, 1.5] : [question / 5 - 1])),
  );
  const dataset = datasetOfRows(rows);
  dataset.questions[11].excluded = true;
  const result = calibrateCourse(dataset, DEFAULTS);
  const without = calibrateCourse(datasetOfRows(rows.map((row) => row.slice(0, 11))), DEFAULTS);
  const { measure } = result.questions.pop()!;
  expectSameFigures(result, without);
  expect(measure!.low).toBeLessThan(1);
  expect(measure!.high).toBeGreaterThan(1);
  expect(measure!.se).toBeLessThan(0.2);
});

it("gives points of the success curve that follow the model, from groups of five or more", () => {
  const steps = indices(10).map((question) => [question / 5 - 1]);
  const groupsFor = (students: number) =>
    calibrateCourse(datasetOfRows(simulateScores(new Random(3), students, steps)), DEFAULTS).questions[5];
  const { abilityGroups, measure } = groupsFor(6000);
  expect(abilityGroups.length).toBeGreaterThanOrEqual(5);
  expectSameFigures(
    abilityGroups.map(({ share }) => share),
    abilityGroups.map(({ ability }) => 1 / (1 + Math.exp(measure!.logit - ability))),
    0.05,
  );
  const counts = groupsFor(17).abilityGroups.map(({ count }) => count);
  expect([Math.min(...counts) >= 5, counts.reduce((a, b) => a + b)]).toEqual([true, 17]);
  expect(groupsFor(4).abilityGroups).toEqual([]);
});

describe("one scale across terms", () => {
  const random = new Random(2);
  const truth = indices(16).map((question) => (question < 8 ? question / 4 - 1 : question / 4 - 1.5));
  const ids = truth.map((_, question) => `q${question}`);
  const term = (difficulties: number[], count: number) =>
    datasetOfRows(
      simulateScores(
        random,
        400,
        difficulties.slice(0, count).map((step) => [step]),
      ),
      { ids: ids.slice(0, count) },
    );
  const first = calibrateCourse(term(truth, 8), DEFAULTS);
  const anchors = first.questions.map(({ measure }): Anchor => measure!);

  it("keeps the origin and the name when harder questions are added", () => {
    const later = calibrateCourse(term(truth, 16), { ...DEFAULTS, anchors });
    expect(later.scales[0].id).toBe(first.scales[0].id);
    expectSameFigures(
      logits(later),
      truth.map((step) => step + 0.125),
      0.35,
    );
    expect(later.scales[0].difficulties.mean).toBeGreaterThan(0.6);
    expect(later.questions.flatMap(({ flags }) => flags)).toEqual([]);
  });

  it("flags an anchor that has drifted, and does not let it move the others", () => {
    const leaked = term(truth.with(7, -1.5), 8);
    const later = calibrateCourse(leaked, { ...DEFAULTS, anchors });
    expect(later.questions.map(({ flags }) => codes(flags))).toEqual([[], [], [], [], [], [], [], ["DRIFT"]]);
    expect(later.questions[7].flags[0].reason).toContain("easier");
    expect(later.scales[0].difficulties.mean).toBeCloseTo(-2.25 / 8, 1);

    const remarked = calibrateCourse(leaked, {
      ...DEFAULTS,
      anchors: anchors.map((anchor) => ({ ...anchor, responses: 400 })),
    });
    expect(remarked.questions[7].flags).toEqual([]);
  });

  it("moves the smaller of two scales onto the larger once they are linked", () => {
    const apart = anchors.map((anchor, question) => (question < 3 ? { ...anchor, scale: "small", logit: 9 } : anchor));
    const later = calibrateCourse(term(truth, 8), { ...DEFAULTS, anchors: apart });
    expect([later.scales[0].id, codes(later.warnings)]).toEqual([first.scales[0].id, ["SCALES_MERGED"]]);
    expectSameFigures(logits(later), logits(first), 0.5);
  });

  it("says what it assumes where only students link two quizzes, and not where a question does", () => {
    const dataset = simulateCourse({ seed: 1, students: 30, questions: 5, quizzes: 2 });
    expect(calibrateCourse(dataset, DEFAULTS)).toMatchObject({
      scales: [{ questionCount: 10 }],
      warnings: [{ code: "LINKED_BY_STUDENTS", message: expect.stringMatching(/"Week 1" and "Week 2".*not learned/) }],
    });
    dataset.quizzes[1].items.push({ question: 0, slot: 6, label: "6", maxScore: 1 });
    expect(calibrateCourse(dataset, DEFAULTS).warnings).toEqual([]);
  });
});
