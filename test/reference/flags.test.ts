import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { calibrateCourse } from "../../src/analysis/calibration/calibrate-course.js";
import { readFiles } from "../../src/formats/read-files.js";
import { referenceData } from "../support/reference-data.js";
import { DEFAULTS } from "../support/score-datasets.js";

const file = (name: string) => ({ name, bytes: readFileSync(referenceData("rasch", "sat12-options", name)) });
const dataset = await readFiles([file("options.csv"), file("key.csv")]);

it("finds the known wrong key of the SAT12 test, names the right one, and suspects no other", () => {
  const found = calibrateCourse(dataset, DEFAULTS).questions.flatMap(({ flags }, index) => {
    const { id, content } = dataset.questions[index];
    return flags
      .filter(({ code }) => code === "MISKEY")
      .map(({ suggestedKey }) => [id, content.options[suggestedKey![0]].text]);
  });
  expect(found).toEqual([["Item.32", "3"]]);
});

it("gives each option's share, mean ability and correlation with the rest score", () => {
  const { questions } = calibrateCourse(dataset, { ...DEFAULTS, method: "MML" });
  const OMITTED = 8;
  const { options } = JSON.parse(file("expected.json").bytes.toString()).distractors;
  const chosen = (options as Record<string, number>[]).filter(({ option, n }) => option !== OMITTED && n > 0);
  expect(chosen.length).toBeGreaterThan(150);
  for (const { item, option, n, proportion, meanWle, rRest } of chosen) {
    const index = dataset.questions.findIndex(({ id }) => id === String(item));
    const own =
      questions[index].options[
        dataset.questions[index].content.options.findIndex(({ text }) => text === String(option))
      ];
    expect(own.count).toBe(n);
    expect(Math.abs(own.share / proportion - 1)).toBeLessThan(1e-6);
    expect(Math.abs(own.restCorrelation! / rRest - 1)).toBeLessThan(1e-6);
    expect(Math.abs(own.meanAbility! - meanWle)).toBeLessThan(1e-3);
  }
});
