import { calibrateCourse } from "../../src/analysis/calibration/calibrate-course.js";
import { readFiles } from "../../src/formats/read-files.js";
import { Random } from "../../src/psychometrics/random.js";
import { indices } from "../../src/psychometrics/response-matrix.js";
import { referenceTable } from "../../test/support/rasch-reference.js";
import { DEFAULTS } from "../../test/support/score-datasets.js";
import { percent, printTable } from "./report.js";

const OPTIONS = ["1", "2", "3", "4", "5"];

/** Swaps one key in classes drawn from a real test, whose distractors are not as the simulation assumes. */
export async function realKeys(seed: number, draws: number): Promise<void> {
  const { columns, rows } = referenceTable("sat12-options", "options.csv");
  // The published key of the last question is itself wrong.
  const key = referenceTable("sat12-options", "key.csv").rows.flat().with(-1, "3");
  const csv = (name: string, lines: string[][]) => ({ name, bytes: Buffer.from(lines.map(String).join("\n")) });
  const random = new Random(seed);
  const results = [];
  for (const students of [30, 100]) {
    let found = 0;
    const others = { miskey: 0, any: 0 };
    for (let draw = 0; draw < draws; draw++) {
      const swapped = random.int(key.length);
      const [wrong] = random.sample(
        OPTIONS.filter((option) => option !== key[swapped]),
        1,
      );
      const dataset = await readFiles([
        csv("options.csv", [
          ["person", ...columns],
          ...random.sample(rows, students).map((row, student) => [`s${student}`, ...row]),
        ]),
        csv("key.csv", [["item", "key"], ...key.with(swapped, wrong).map((option, item) => [columns[item], option])]),
      ]);
      const { questions } = calibrateCourse(dataset, DEFAULTS);
      const suggested = (item: number): number | undefined =>
        questions[item].flags.find(({ code }) => code === "MISKEY")?.suggestedKey?.[0];
      found += Number(dataset.questions[swapped].content.options[suggested(swapped) ?? -1]?.text === key[swapped]);
      for (const item of indices(key.length).filter((other) => other !== swapped)) {
        others.miskey += Number(suggested(item) !== undefined);
        others.any += Number(questions[item].flags.length > 0);
      }
    }
    const sound = draws * (key.length - 1);
    results.push([students, percent(found / draws), percent(others.miskey / sound), percent(others.any / sound)]);
  }
  printTable(
    `A swapped key in the SAT12 test, ${draws} classes for each row`,
    ["Students", "Right key named", "Other questions with MISKEY", "With any flag"],
    results,
  );
}
