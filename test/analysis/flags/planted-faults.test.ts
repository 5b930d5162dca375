import { expect, it } from "vitest";
import { calibrateCourse } from "../../../src/analysis/calibration/calibrate-course.js";
import { ChoiceHabits } from "../../../src/analysis/flags/choice-habits.js";
import { miskeyFlag } from "../../../src/analysis/flags/miskey.js";
import type { Flag } from "../../../src/domain/calibration.js";
import { questionContent } from "../../../src/domain/question.js";
import { probabilityCorrect } from "../../../src/psychometrics/model.js";
import { Random } from "../../../src/psychometrics/random.js";
import { indices } from "../../../src/psychometrics/response-matrix.js";
import { DEFAULTS } from "../../support/score-datasets.js";
import { FAULTS, simulateCourse, type Simulation } from "../../support/simulated-course.js";

const flagsOf = (design: Omit<Simulation, "seed">, runs: number): Flag[][][] =>
  indices(runs).map((seed) =>
    calibrateCourse(simulateCourse({ ...design, seed }), DEFAULTS).questions.map(({ flags }) => flags),
  );

it.each(Object.keys(FAULTS) as (keyof typeof FAULTS)[])(
  "finds a planted %s in most classes of 300, with a reason and a remedy",
  (fault) => {
    const found = flagsOf({ students: 300, questions: 20, fault }, 5).flatMap(([first]) =>
      first.filter(({ code }) => code === fault),
    );
    expect(found.length).toBeGreaterThanOrEqual(3);
    for (const { message, reason, remedy, suggestedKey } of found) {
      expect(message).toBe(`${reason} ${remedy}`);
      expect(reason).not.toMatch(/NaN|undefined|logit/);
      expect(suggestedKey).toEqual(fault === "MISKEY" ? [0] : null);
    }
  },
);

it.each([30, 300])("flags few sound questions of varied discrimination with %i students", (students) => {
  const questions = flagsOf({ students, questions: 30, slopeSd: 0.45 }, 15).flat();
  expect(questions.filter((flags) => flags.length > 0).length / questions.length).toBeLessThan(0.025);
});

const optionsWithKey = (key: boolean[]) =>
  key.map((correct, index) => ({ text: "ABCD"[index], html: null, correct, credit: Number(correct) }));

it("names the one box that is keyed wrongly where several may be ticked", () => {
  const random = new Random(1);
  const abilities = Float64Array.from(indices(100), () => random.normal());
  const tick = (ability: number, option: number) =>
    Number(random.next() < probabilityCorrect(ability, -1) === option < 2) << option;
  const chosen = Uint32Array.from(abilities, (ability) =>
    indices(4).reduce((bits, option) => bits | tick(ability, option), 0),
  );
  const flagFor = (key: boolean[]) =>
    miskeyFlag(
      questionContent({ type: "MULTIPLE_CHOICE", options: optionsWithKey(key) }),
      chosen,
      abilities,
      new ChoiceHabits([]),
    );
  expect(flagFor([true, true, false, false])).toBeNull();
  expect(flagFor([true, false, false, false])).toMatchObject({
    suggestedKey: [0, 1],
    reason: expect.stringContaining('choose "B"'),
  });
});

it("suspects the key of an easy question that nobody got right", () => {
  const abilities = Float64Array.from(indices(20), (student) => student / 10);
  const content = questionContent({ type: "SINGLE_CHOICE", options: optionsWithKey([true, false, false, false]) });
  expect(
    miskeyFlag(content, new Uint32Array(20).fill(0b100), abilities, new ChoiceHabits([[0, 0, 20, 0]])),
  ).toMatchObject({ suggestedKey: [2] });
});
