import { describe, expect, it } from "vitest";
import { fitBayes } from "../../src/psychometrics/bayes.js";
import { fitCml } from "../../src/psychometrics/cml.js";
import { fitJml } from "../../src/psychometrics/jml.js";
import { fitMml } from "../../src/psychometrics/mml.js";
import { probabilityCorrect } from "../../src/psychometrics/model.js";
import { Random } from "../../src/psychometrics/random.js";
import { indices } from "../../src/psychometrics/response-matrix.js";
import { scoreGroups } from "../../src/psychometrics/score-groups.js";
import { mean, sum } from "../../src/psychometrics/statistics.js";
import { expectSameFigures } from "../support/assert-figures.js";
import { LSAT7, LSAT7_CML } from "../support/lsat.js";
import { matrixOfRows, type ScoreRows } from "../support/score-datasets.js";
import { simulateScores } from "../support/simulated-course.js";

const groupsOf = (rows: ScoreRows) => scoreGroups(matrixOfRows(rows));

describe("the published LSAT table", () => {
  const groups = groupsOf(LSAT7);

  // The expected figures are those of psychotools (CML) and TAM (MML, JML).
  it.each([
    ["CML", fitCml, LSAT7_CML, [0.0792, 0.068, 0.0731, 0.0675, 0.0815]],
    ["MML", fitMml, [-0.5413, 0.5359, -0.134, 0.8054, -0.666], [0.0791, 0.068, 0.0731, 0.0675, 0.0814]],
    ["JML", fitJml, [-0.6828, 0.6681, -0.1845, 1.0334, -0.834], [0.0988, 0.084, 0.0906, 0.0839, 0.102]],
  ])("gives the difficulties and errors of %s", (_, fit, difficulties, se) => {
    const result = fit(groups)!;
    expectSameFigures([[...result.difficulties], [...result.se]], [difficulties, se], 1e-4);
  });

  it("gives the likelihoods and the spread of ability", () => {
    const { logLikelihood, population } = fitMml(groups)!;
    expect(logLikelihood).toBeCloseTo(-2664.901, 2);
    expect(population.sd ** 2).toBeCloseTo(1.0227, 3);
    expect(fitCml(groups)!.logLikelihood).toBeCloseTo(-1182.7, 2);
  });

  it("leaves the default's prior almost nothing to say", () => {
    expectSameFigures([...fitBayes(groups).difficulties], LSAT7_CML, 0.01);
  });
});

describe("where each student has their own questions", () => {
  const random = new Random(4);
  const rows = simulateScores(
    random,
    1200,
    indices(40).map(() => [random.normal()]),
    0.6,
  );
  const fit = fitMml(groupsOf(rows))!;

  it("finds the point at which a plain, fine integration says that the likelihood is level", () => {
    const nodes = indices(61).map((node) => (node - 30) / 5);
    const gradient = indices(40).map(() => 0);
    let logLikelihood = 0;
    for (const row of rows) {
      const chances = nodes.map((z) =>
        Array.from(fit.steps, (step) => probabilityCorrect(fit.population.mean + fit.population.sd * z, step)),
      );
      const joint = nodes.map((z, node) =>
        row.reduce<number>(
          (chance, score, item) =>
            score === null ? chance : chance * (score ? chances[node][item] : 1 - chances[node][item]),
          Math.exp(-0.5 * z * z) / 5 / Math.sqrt(2 * Math.PI),
        ),
      );
      const total = sum(joint);
      logLikelihood += Math.log(total);
      row.forEach(
        (score, item) =>
          score !== null &&
          (gradient[item] += score - sum(joint.map((chance, node) => chance * chances[node][item])) / total),
      );
    }
    expect(fit.logLikelihood).toBeCloseTo(logLikelihood, 2);
    expect(Math.max(...gradient.map((slope, item) => Math.abs(slope) * fit.se[item] ** 2))).toBeLessThan(1e-4);
  });

  it("gives the errors that the exact conditional information does", () => {
    expectSameFigures([...fit.se], [...fitCml(groupsOf(rows))!.se], 1e-3);
  });
});

it("fits a test too long for its symmetric functions to fit in a double", () => {
  const random = new Random(5);
  const steps = indices(70).map(() => indices(10).map((step) => random.normal(0, 0.1) + (step - 4.5) / 2));
  const rows = simulateScores(random, 600, steps);
  const groups = groupsOf(rows);
  expectSameFigures([...fitCml(groups)!.difficulties], [...fitMml(groups)!.difficulties], 0.02);
});

describe("a prior for one question", () => {
  const random = new Random(6);
  const groups = groupsOf(
    simulateScores(
      random,
      20,
      indices(15).map(() => [random.normal(0, 0.5)]),
    ),
  );
  const plain = fitBayes(groups);

  it("decides it when sharp, and leaves the origin alone", () => {
    const { difficulties, se } = fitBayes(
      groups,
      indices(15).map((item) => (item === 0 ? { mean: 1.5, sd: 0.05 } : null)),
    );
    expect(Math.abs(difficulties[0] - 1.5)).toBeLessThan(0.06);
    expect(se[0]).toBeLessThan(0.07);
    expect(mean(difficulties)).toBeCloseTo(0, 9);
  });

  it("is weighed against the responses by precision", () => {
    const prior = { mean: plain.difficulties[0] + 1, sd: plain.se[0] };
    const { difficulties } = fitBayes(
      groups,
      indices(15).map((item) => (item === 0 ? prior : null)),
    );
    expect(Math.abs(difficulties[0] - plain.difficulties[0] - 0.5)).toBeLessThan(0.12);
  });
});
