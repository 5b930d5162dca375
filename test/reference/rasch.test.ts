import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { calibrateCourse } from "../../src/analysis/calibration/calibrate-course.js";
import type { CalibrationMethod, CourseCalibration } from "../../src/domain/calibration.js";
import { wleAbilities } from "../../src/psychometrics/abilities.js";
import { andersenTest } from "../../src/psychometrics/andersen.js";
import { ItemInspector } from "../../src/psychometrics/item-fit.js";
import { fitMml } from "../../src/psychometrics/mml.js";
import { Posteriors } from "../../src/psychometrics/posteriors.js";
import { forEachQ3 } from "../../src/psychometrics/q3.js";
import { columnsOf } from "../../src/psychometrics/response-matrix.js";
import { scoreGroups } from "../../src/psychometrics/score-groups.js";
import { mean, sum } from "../../src/psychometrics/statistics.js";
import { RASCH_SETS, referenceScores, referenceTable } from "../support/rasch-reference.js";
import { referenceData } from "../support/reference-data.js";
import { datasetOfRows, matrixOfRows } from "../support/score-datasets.js";

type Figures = Record<string, number | number[]>[];
type Actual = number | null | undefined;

function expectWithin(actual: ArrayLike<Actual>, expected: number[], tolerance: number, relative = false): void {
  expect(expected.length).toBeGreaterThan(0);
  expect(actual).toHaveLength(expected.length);
  const errors = expected.map(
    (value, index) => Math.abs((actual[index] ?? NaN) - value) / (relative ? Math.abs(value) || 1 : 1),
  );
  expect(Math.max(...errors)).toBeLessThan(tolerance);
}

const pick = (figures: Figures, name: string): number[] => figures.flatMap((figure) => figure[name]);

describe.each(RASCH_SETS)("%s against the R packages", (set) => {
  const expected = JSON.parse(readFileSync(referenceData("rasch", set, "expected.json"), "utf8"));
  const { ids, rows } = referenceScores(set);
  const dataset = datasetOfRows(rows, { ids });
  const matrix = matrixOfRows(rows);
  const hasGroups = existsSync(referenceData("rasch", set, "groups.csv"));
  if (hasGroups)
    referenceTable(set, "groups.csv").rows.forEach((row, student) => (dataset.students[student].sections = row));
  const results = new Map<CalibrationMethod, CourseCalibration>();
  const calibrated = (method: CalibrationMethod): CourseCalibration => {
    if (!results.has(method)) results.set(method, calibrateCourse(dataset, { method, attemptRule: "FIRST" }));
    return results.get(method)!;
  };
  const measured = (method: CalibrationMethod, name: "steps" | "stepSe" | "se" | "logit"): number[] =>
    calibrated(method).questions.flatMap(({ measure }) => measure![name]);
  const firstAbilities = (method: CalibrationMethod, name: "wle" | "wleSe" | "eap" | "eapSe"): number[] =>
    calibrated(method)
      .abilities.slice(0, expected.persons.length)
      .map((ability) => ability![name]);

  it("gives the conditional estimates, errors, likelihood and abilities", () => {
    expectWithin(measured("CML", "steps"), pick(expected.cml.items, "steps"), 1e-4);
    expectWithin(measured("CML", "se"), pick(expected.cml.items, "se"), 1e-3);
    expectWithin(measured("CML", "stepSe"), pick(expected.cml.items, "stepSe"), 1e-3);
    expectWithin([calibrated("CML").scales[0].logLikelihood], [expected.cml.logLik], 1e-2);
    expectWithin(firstAbilities("CML", "wle"), pick(expected.persons, "wleCml"), 1e-3);
    expectWithin(firstAbilities("CML", "wleSe"), pick(expected.persons, "wleCmlSe"), 1e-3);
  });

  it("gives the marginal estimates, errors, likelihood and population", () => {
    const { population, logLikelihood } = calibrated("MML").scales[0];
    expectWithin(measured("MML", "steps"), pick(expected.mml.items, "steps"), 1e-3);
    expectWithin(measured("MML", "se"), pick(expected.mml.items, "se"), 1e-3);
    expectWithin(measured("MML", "stepSe"), pick(expected.mml.items, "stepSe"), 1e-3);
    expectWithin([logLikelihood], [-expected.mml.deviance / 2], 1e-2);
    const { latentMean, latentVariance, latentVarianceSe } = expected.mml;
    const { varianceSe } = fitMml(scoreGroups(matrix))!;
    expectWithin(
      [population.mean, population.sd ** 2, varianceSe],
      [latentMean, latentVariance, latentVarianceSe],
      1e-3,
    );
  });

  it("gives the joint estimates and errors", () => {
    expectWithin(measured("JML", "steps"), pick(expected.jml.items, "steps"), 1e-4);
    expectWithin(measured("JML", "se"), pick(expected.jml.items, "se"), 1e-3);
  });

  it("gives the abilities and their reliability", () => {
    for (const name of ["wle", "wleSe", "eap", "eapSe"] as const) {
      expectWithin(firstAbilities("MML", name), pick(expected.persons, name), 1e-3);
    }
    const { reliability, wleReliability } = calibrated("MML").scales[0];
    expectWithin([reliability, wleReliability], [expected.mml.eapReliability, expected.mml.wleReliability], 1e-3);
  });

  it("gives infit and outfit over the posterior", () => {
    for (const name of ["infit", "outfit"] as const) {
      expectWithin(
        calibrated("MML").questions.map((question) => question[name]),
        pick(expected.fit.mmlPosterior, name),
        1e-3,
      );
    }
    const groups = scoreGroups(matrix);
    const fit = fitMml(groups)!;
    const inspector = new ItemInspector(Posteriors.of(groups, fit, fit.population), columnsOf(matrix));
    expectWithin(
      ids.map((_, item) => inspector.inspect(item).fit.infitZ),
      pick(expected.fit.mmlPosterior, "infitZ"),
      1e-2,
    );
  });

  it("gives Q3", () => {
    const groups = scoreGroups(matrix);
    const fit = fitMml(groups)!;
    const abilities = wleAbilities(groups, fit, new Float64Array(groups.score.length)).ability;
    const q3 = new Map<string, number>();
    forEachQ3({ matrix, columns: columnsOf(matrix), groups }, fit, abilities, (a, b, value) =>
      q3.set(`${ids[a]} ${ids[b]}`, value),
    );
    const { largest, nPairs } = expected.q3;
    expect(q3.size).toBe(nPairs);
    expectWithin(
      [mean([...q3.values()]), calibrated("MML").scales[0].meanQ3],
      [expected.q3.mean, expected.q3.mean],
      1e-4,
    );
    expectWithin(
      (largest as Figures).map(({ a, b }) => q3.get(`${a} ${b}`)),
      pick(largest, "q3"),
      1e-4,
    );
    if (expected.q3.matrix) {
      expectWithin(
        [...q3.values()],
        (expected.q3.matrix as number[][]).flatMap((row, index) => row.slice(index + 1)),
        1e-4,
      );
    }
  });

  it("gives the classical figures", () => {
    const { questions, quizzes } = calibrated("BAYES");
    const { items, alpha } = expected.classical;
    expect(questions.map(({ responses }) => responses)).toEqual(pick(items, "n"));
    expectWithin(
      questions.map(({ facility }, item) => facility! * expected.maxScore[item]),
      pick(items, "mean"),
      1e-6,
      true,
    );
    expectWithin(
      questions.map(({ itemRest }) => itemRest),
      pick(items, "itemRest"),
      1e-6,
      true,
    );
    if (alpha !== null) expectWithin([quizzes[0].alpha], [alpha], 1e-6, true);
  });

  const splits = Object.entries<Record<string, number>>(expected.andersen);
  it.each(splits)("gives Andersen's test split by %s", (split, { lr, df, p, ...cut }) => {
    const raw = rows.map((row) => sum(row as number[]));
    const sectionOf = (person: number): string => dataset.students[person].sections[0];
    const test =
      split === "median"
        ? calibrated("MML").scales[0].andersen
        : andersenTest(matrix, (person) =>
            split === "mean" ? raw[person] < cut.mean : sectionOf(person) === sectionOf(0),
          );
    // The reference gives up where an item lacks a score in one group. We test the other items.
    if (lr === undefined) return expect(test?.questionCount ?? 0).toBeLessThan(ids.length);
    expect(test?.df).toBe(df);
    expectWithin([test?.likelihoodRatio], [lr], 1e-2);
    expectWithin([test?.p], [p], 1e-2, true);
  });

  if (expected.mantelHaenszel)
    it("gives Mantel-Haenszel", () => {
      const { focal, items } = expected.mantelHaenszel;
      const found = calibrated("BAYES").questions.map(({ sections }) => sections.find(({ group }) => group === focal)!);
      for (const name of ["oddsRatio", "delta", "seLogOdds", "chiSquare", "p"] as const) {
        expectWithin(
          found.map((own) => own[name]),
          pick(items, name === "chiSquare" ? "chiSq" : name),
          1e-6,
          true,
        );
      }
    });

  if (set === "mathexam")
    it("puts the default within 0.1 logit of TAM", () => {
      expectWithin(measured("BAYES", "logit"), pick(expected.mml.items, "difficulty"), 0.1);
    });
});
