import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { calibrateCourse } from "../../../src/analysis/calibration/calibrate-course.js";
import { readFiles } from "../../../src/formats/read-files.js";
import { DEFAULTS } from "../../support/score-datasets.js";

const file = (name: string) => ({
  name,
  bytes: readFileSync(new URL(`../../fixtures/moodle/${name}`, import.meta.url)),
});

it.each([
  [["quiz-backup.teacher-no-users.mbz", "grades.en.csv", "responses-full.en.csv"]],
  [["quiz-backup.admin-with-users.mbz"]],
])("finds the one wrong key of the Moodle sample, and nothing else, in %s", async (names) => {
  const dataset = await readFiles(names.map(file));
  const { questions, studentCount } = calibrateCourse(dataset, DEFAULTS);
  const flagged = questions.flatMap(({ flags }, index) =>
    flags.map(({ code }) => [dataset.questions[index].content.name.slice(0, 3), code]),
  );
  expect(studentCount).toBe(28);
  expect(flagged).toEqual([["S11", "MISKEY"]]);
});
