import { readFileSync } from "node:fs";
import { calibrateCourse } from "../../src/analysis/calibration/calibrate-course.js";
import { Random } from "../../src/psychometrics/random.js";
import { indices } from "../../src/psychometrics/response-matrix.js";
import { mean, sum } from "../../src/psychometrics/statistics.js";
import { RASCH_SETS, referenceScores } from "../../test/support/rasch-reference.js";
import { referenceData } from "../../test/support/reference-data.js";
import { datasetOfRows, DEFAULTS, type ScoreRows } from "../../test/support/score-datasets.js";
import { percent, printTable } from "./report.js";

const SIZES = [10, 20, 30];

interface Outcome {
  ours: number;
  smoothed: number;
  coverage: number;
}

/** Draws small classes from each real set, and holds their estimates against TAM's from the whole set. */
export function smallClasses(seed: number, draws: number): void {
  const sets = RASCH_SETS.map((set) => ({ set, ...referenceScores(set) })).filter(({ ids }) => ids.length >= 10);
  const rows = SIZES.flatMap((size) => {
    const outcomes = sets.map(({ set, rows }) => {
      const expected = JSON.parse(readFileSync(referenceData("rasch", set, "expected.json"), "utf8"));
      const truth = (expected.mml.items as { difficulty: number }[]).map(({ difficulty }) => difficulty);
      const random = new Random(seed + size);
      const draw = classDrawer(rows, random);
      const classes = indices(draws).map(() => judge(draw(size), expected.maxScore, truth));
      const average = (name: keyof Outcome): number => mean(classes.map((outcome) => outcome[name]));
      return {
        set,
        ours: Math.sqrt(average("ours")),
        smoothed: Math.sqrt(average("smoothed")),
        coverage: average("coverage"),
      };
    });
    const overall = (name: keyof Outcome): number => mean(outcomes.map((outcome) => outcome[name]));
    outcomes.push({
      set: "**mean**",
      ours: overall("ours"),
      smoothed: overall("smoothed"),
      coverage: overall("coverage"),
    });
    return outcomes.map(({ set, ours, smoothed, coverage }) => [
      size,
      set,
      ours.toFixed(3),
      smoothed.toFixed(3),
      percent(coverage),
    ]);
  });
  printTable(
    `Small classes, ${draws} drawn for each row`,
    ["Students", "Set", "RMSE, default", "RMSE, smoothed logit", "95% intervals cover"],
    rows,
  );
}

/** A class sits one quiz, so its students are drawn from those who had the same booklet. */
function classDrawer(rows: ScoreRows, random: Random): (size: number) => ScoreRows {
  const booklets = new Map<string, ScoreRows>();
  for (const row of rows) {
    const booklet = row.map((score) => Number(score === null)).join("");
    if (!booklets.has(booklet)) booklets.set(booklet, []);
    booklets.get(booklet)!.push(row);
  }
  const large = [...booklets.values()].filter((own) => own.length >= 60);
  return (size) => random.sample(large[random.weighted(large.map((own) => own.length))], size);
}

/** Mean squared errors. Each set of difficulties is centred on the questions that the class saw. */
function judge(rows: ScoreRows, maxScores: number[], allTruth: number[]): Outcome {
  const seen = indices(maxScores.length).filter((item) => rows[0][item] !== null);
  const centre = (values: number[]): number[] => values.map((value) => value - mean(values));
  const truth = centre(seen.map((item) => allTruth[item]));
  const { questions } = calibrateCourse(datasetOfRows(rows, { maxScores }), DEFAULTS);
  const measures = seen.map((item) => questions[item].measure!);
  const smoothed = seen.map((item) => {
    const earned = sum(rows.map((row) => row[item]!));
    return Math.log((rows.length * maxScores[item] - earned + 0.5) / (earned + 0.5));
  });
  const error = (estimates: number[]): number =>
    mean(estimates.map((estimate, index) => (estimate - truth[index]) ** 2));
  return {
    ours: error(measures.map(({ logit }) => logit)),
    smoothed: error(centre(smoothed)),
    coverage: mean(measures.map(({ low, high }, index) => Number(low <= truth[index] && truth[index] <= high))),
  };
}
