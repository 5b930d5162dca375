import { describe, expect, it } from "vitest";
import { expectedErrorRate, logitOfErrorRate } from "../../src/psychometrics/error-rate.js";
import { mantelHaenszel } from "../../src/psychometrics/mantel-haenszel.js";
import { testInformation } from "../../src/psychometrics/model.js";
import { Random } from "../../src/psychometrics/random.js";
import { indices } from "../../src/psychometrics/response-matrix.js";
import { chiSquareTail, mean, variance } from "../../src/psychometrics/statistics.js";

describe("error rates", () => {
  it("is the model's own chance for one ability, in the marks that the categories earn", () => {
    expect(expectedErrorRate([Math.log(3)], { mean: 0, sd: 0 })).toBeCloseTo(0.75, 12);
    expect(expectedErrorRate([0, 0], { mean: 0, sd: 0 }, [0.4, 0.5, 0.9])).toBeCloseTo(0.4, 12);
  });

  it("averages over a population as a simulation does", () => {
    const random = new Random(1);
    const simulated = mean(indices(100_000).map(() => 1 / (1 + Math.exp(random.normal(0.5, 2) - 2))));
    expect(expectedErrorRate([2], { mean: 0.5, sd: 2 })).toBeCloseTo(simulated, 2);
  });

  it.each([0.001, 0.2, 0.5, 0.97])("turns %f into a logit and back", (rate) => {
    for (const sd of [0, 1, 4])
      expect(expectedErrorRate([logitOfErrorRate(rate, { mean: 1, sd })], { mean: 1, sd })).toBeCloseTo(rate, 8);
  });

  it("has a finite logit for rates of 0 and 1", () => {
    expect(logitOfErrorRate(0, { mean: 0, sd: 0 })).toBeCloseTo(-9.21, 2);
    expect(logitOfErrorRate(1, { mean: 0, sd: 0 })).toBeCloseTo(9.21, 2);
  });
});

it.each([
  [3.841459, 1, 0.05],
  [0.454936, 1, 0.5],
  [23.209251, 10, 0.01],
  [77.929465, 100, 0.95],
])("gives the tabled chance of a chi-square over %f on %i degrees of freedom", (statistic, df, p) => {
  expect(chiSquareTail(statistic, df)).toBeCloseTo(p, 6);
});

it("adds up information: a quarter for a right-or-wrong question, two thirds for three even categories", () => {
  expect(testInformation(1, [[1], [1, 1]])).toBeCloseTo(1 / 4 + 2 / 3, 12);
});

it("reduces Mantel-Haenszel to the odds ratio and Woolf's error for one stratum", () => {
  expect(mantelHaenszel(Float64Array.of(30, 10), Float64Array.of(50, 50))).toMatchObject({
    oddsRatio: expect.closeTo(6, 12),
    seLogOdds: expect.closeTo(Math.sqrt(1 / 30 + 1 / 10 + 1 / 20 + 1 / 40), 12),
    successRate: 0.25,
    othersSuccessRate: expect.closeTo(2 / 3, 12),
  });
});

it("draws the same numbers from the same seed, with the right moments", () => {
  const draw = (seed: number, random = new Random(seed)) => indices(20_000).map(() => random.normal(3, 2));
  const values = draw(7);
  expect(draw(7)).toEqual(values);
  expect(draw(8)[0]).not.toBe(values[0]);
  expect(mean(values)).toBeCloseTo(3, 1);
  expect(Math.sqrt(variance(values))).toBeCloseTo(2, 1);
});
