import type { TestForecast } from "../../domain/assembly.js";
import type { Normal } from "../../domain/difficulty.js";
import { scoreProbabilities } from "../../psychometrics/model.js";
import { dot, mean, sum, variance } from "../../psychometrics/statistics.js";

/** A question on the scale of the students who will take the test. */
export interface Item {
  logit: number;
  se: number;
  steps: number[];
  credits: number[];
  marks: number;
  errorRate: number;
}

const PERCENTILES = [
  { percentile: 10, z: -1.2816 },
  { percentile: 25, z: -0.6745 },
  { percentile: 50, z: 0 },
  { percentile: 75, z: 0.6745 },
  { percentile: 90, z: 1.2816 },
];
const NODES = Array.from({ length: 49 }, (_, node) => node / 4 - 6);
const DENSITIES = NODES.map((z) => Math.exp((-z * z) / 2));
const WEIGHTS = DENSITIES.map((density) => density / sum(DENSITIES));

/** Reliability is the share of the variance of total scores that comes from ability, which is what alpha estimates. */
export function forecast(items: Item[], population: Normal): TestForecast {
  const at = (z: number): Moments[] => items.map((item) => momentsOf(item, population.mean + population.sd * z));
  const byNode = NODES.map(at);
  const totals = byNode.map((moments) => sum(moments.map(({ mean }) => mean)));
  const expectedScore = dot(WEIGHTS, totals);
  const average = (of: (moments: Moments[], node: number) => number): number => dot(WEIGHTS, byNode.map(of));
  const trueVariance = average((_, node) => (totals[node] - expectedScore) ** 2);
  const errorVariance = average((moments) => sum(moments.map(({ variance }) => variance)));
  const uncertainties = items.map(({ se }, item) => se * average((moments) => moments[item].slope));
  const maxScore = sum(items.map(({ marks }) => marks));
  const logits = items.map(({ logit }) => logit);
  return {
    maxScore,
    expectedScore,
    expectedScoreSe: Math.hypot(...uncertainties),
    scoreSd: Math.sqrt(trueVariance + errorVariance),
    errorRate: 1 - expectedScore / maxScore,
    meanLogit: mean(logits),
    spread: Math.sqrt(variance(logits)),
    reliability: trueVariance / (trueVariance + errorVariance),
    scoresByAbility: PERCENTILES.map(({ percentile, z }) => ({
      percentile,
      score: sum(at(z).map(({ mean }) => mean)),
    })),
  };
}

/** Of the marks earned at one ability; `slope` is their rise for each logit. */
interface Moments {
  mean: number;
  variance: number;
  slope: number;
}

function momentsOf({ steps, credits, marks }: Item, ability: number): Moments {
  const chances = new Float64Array(credits.length);
  scoreProbabilities(ability, steps, 0, steps.length, chances);
  const mean = marks * dot(chances, credits);
  const deviations = credits.map((credit) => marks * credit - mean);
  const expectation = (of: (deviation: number, score: number) => number): number => dot(chances, deviations.map(of));
  return {
    mean,
    variance: expectation((deviation) => deviation ** 2),
    slope: expectation((deviation, score) => deviation * score),
  };
}
