import { logShare, type Scores, scoresOf } from "../../src/analysis/evidence/scores.js";
import { WeightedRegression } from "../../src/analysis/evidence/weighted-regression.js";
import type { EvidenceWeights } from "../../src/analysis/evidence/weights.js";
import type { PriorSource } from "../../src/domain/evidence.js";
import { logitOfErrorRate } from "../../src/psychometrics/error-rate.js";
import { dot, mean, variance } from "../../src/psychometrics/statistics.js";
import { type Answer, centred, type Course, logitWrong } from "./corpora.js";

type Slopes = EvidenceWeights["slopes"];

const NO_SLOPES: Slopes = { similarity: 0, referenceCoverage: 0, referenceLength: 0 };
/** Small enough that the limit on a source's score does not bind while a slope is measured. */
const PROBE = 0.01;
const LEARNED: PriorSource[] = ["TEXT_LENGTH", "BLOOM", "VARIATION"];

/** First each source alone, then the three together. Every course is centred, so its own level teaches nothing. */
export function learnWeights(courses: Course[]): EvidenceWeights {
  const outcomes = courses.flatMap((course) => centred(course.map(({ answers }) => raschLogit(answers))));
  const column = (source: PriorSource, slopes: Slopes): number[] =>
    courses.flatMap((course) => {
      const questions = course.map((question) => ({ ...question, prediction: null }));
      return centred(scoresOf(questions, { slopes }).map((scores: Scores) => scores[source] ?? 0));
    });
  const feature = (source: PriorSource, slope: keyof Slopes, sign: number): number[] =>
    column(source, { ...NO_SLOPES, [slope]: sign * PROBE }).map((value) => value / PROBE);
  const regress = (columns: number[][], prior: { mean: number; sd: number }): number[] =>
    new WeightedRegression(
      columns.map(() => prior),
      outcomes.map((outcome, row) => ({ values: columns.map((values) => values[row]), outcome, precision: 1 })),
    ).solve();

  const vague = { mean: 0, sd: 1 };
  const length = feature("TEXT_LENGTH", "referenceLength", 1);
  // A long reference answer is also hard to cover, so the two measures of variation are mixed with its length held fixed.
  const [similarity, coverage] = regress(
    [feature("VARIATION", "similarity", -1), feature("VARIATION", "referenceCoverage", -1), length],
    vague,
  );
  const mix = { ...NO_SLOPES, similarity: -similarity, referenceCoverage: -coverage };
  const [alone] = regress([column("VARIATION", mix)], vague);
  const [referenceLength] = regress([length], vague);
  const slopes = { similarity: -similarity * alone, referenceCoverage: -coverage * alone, referenceLength };
  const [TEXT_LENGTH, BLOOM, VARIATION] = regress(
    LEARNED.map((source) => column(source, slopes)),
    { mean: 0.5, sd: 0.3 },
  );

  const logs = courses.map((course) => course.map(({ variation }) => logShare(variation!.similarity)));
  const within = logs.flatMap(centred);
  const levels = logs.map(mean);
  return {
    slopes,
    // A text model is trained on the course's own marks, and has already been shrunk by its own cross-validation.
    sources: { TEXT_MODEL: 1, TEXT_LENGTH, BLOOM, VARIATION },
    similarity: {
      mean: mean(levels),
      fall: -dot(within, outcomes) / dot(outcomes, outcomes),
      sd: Math.sqrt(variance(within)),
      courseSd: Math.sqrt((variance(levels) * levels.length) / (levels.length - 1)),
    },
  };
}

/** Students differ in ability, so a Rasch difficulty lies further from 0 than the logit of the share wrong. */
function raschLogit(answers: Answer[]): number {
  return logitOfErrorRate(1 / (1 + Math.exp(-logitWrong(answers))), { mean: 0, sd: 1 });
}
