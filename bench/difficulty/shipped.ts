import { groupBy } from "../../src/domain/collections.js";
import { learnScaling, rowOf } from "../../src/ml/difficulty/design.js";
import { PENALTIES, ridgePath } from "../../src/ml/difficulty/ridge.js";
import { type ShippedModel, surfaceExample } from "../../src/ml/difficulty/shipped.js";
import { storeRegression } from "../../src/ml/difficulty/stored-regression.js";
import { mean, sum } from "../../src/psychometrics/statistics.js";
import { logitOf } from "../support/difficulty.js";
import type { RatedQuestion } from "../support/naep.js";

/** NAEP's chapters are such as "history, grade 8". */
export function subjectOf({ content }: RatedQuestion): string {
  return content.chapter!.split(",")[0];
}

/** The penalty is the one that does best on each subject when that is left out, and no more is claimed than that showed. */
export function trainShipped(bank: RatedQuestion[]): ShippedModel {
  const examples = bank.map(({ content }) => surfaceExample(content));
  const scaling = learnScaling("words", examples);
  const chapters = [...groupBy(bank.keys(), (at) => bank[at].content.chapter).values()];
  const groups = new Int32Array(bank.length);
  chapters.forEach((rows, group) => rows.forEach((row) => (groups[row] = group)));
  const regression = {
    rows: examples.map((example) => rowOf("words", example, scaling, () => -1, bank.length)),
    columnCount: scaling.centres.length,
    targets: Float64Array.from(bank, ({ errorRate }) => logitOf(errorRate)),
    groups,
    groupCount: chapters.length,
  };

  const losses = PENALTIES.map(() => 0);
  for (const rows of chapters) {
    const subject = subjectOf(bank[rows[0]]);
    const weights = Float64Array.from(bank, (question) => Number(subjectOf(question) !== subject));
    ridgePath(regression, weights).forEach(({ scores }, penalty) => {
      const errors = rows.map((row) => scores[row] - regression.targets[row]);
      const centre = mean(errors);
      losses[penalty] += sum(errors.map((error) => (error - centre) ** 2));
    });
  }
  const best = losses.indexOf(Math.min(...losses));
  const coefficients = ridgePath(regression, new Float64Array(bank.length).fill(1))[best].coefficients();
  return {
    regression: storeRegression(scaling, coefficients, PENALTIES[best]),
    explained: 1 - losses[best] / losses[0],
  };
}
