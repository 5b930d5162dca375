import type { Estimate, TextPrediction } from "../domain/analysis.js";
import type { Measure, Scale } from "../domain/calibration.js";
import type { DatasetQuestion } from "../domain/dataset.js";
import { type Difficulty, type DifficultyBasis, interval, levelOf, type Normal } from "../domain/difficulty.js";
import { type CoursePrior, PRIOR_SOURCES, type SourceEstimate } from "../domain/evidence.js";
import type { QuestionContent } from "../domain/question.js";
import { type DifficultyModel, predictorOf, type QuestionEncodings } from "../ml/difficulty/index.js";
import { predictWithoutHistory } from "../ml/difficulty/shipped.js";
import { expectedErrorRate, logitOfErrorRate } from "../psychometrics/error-rate.js";
import { type Belief, earlierBelief, type EarlierResponses, priorBelief } from "./evidence/belief.js";
import { type BloomHints, bloomOf } from "./evidence/bloom.js";
import { fitPrior } from "./evidence/prior.js";
import { type Scores, scoresOf } from "./evidence/scores.js";
import { shippedWeights } from "./evidence/weights.js";
import { withLevels } from "./text-prediction.js";

/** A question with no responses to its current wording. */
export interface UnansweredQuestion {
  content: QuestionContent;
  /** What responses to an earlier wording said. */
  previous: Measure | null;
  bloomHints?: BloomHints;
}

export interface SourcedDifficulty {
  difficulty: Difficulty;
  sources: SourceEstimate[];
}

/** What a course has learned so far. */
export interface CourseKnowledge {
  scales: Scale[];
  levelCuts: readonly number[];
  model: DifficultyModel | null;
  /** Null before its first calibration. */
  prior: CoursePrior | null;
}

/** The scale of stated error rates, and of predictions while no responses have made another. */
export const STATED_SCALE = "stated";

/** Until responses say otherwise: a class that loses about a third of the marks on a question of middling difficulty. */
const ASSUMED = { population: { mean: 0.75, sd: 1 }, difficulties: { mean: 0, sd: 1.25 } };
/** Bloom level and length count as a prediction once they narrow the interval to this share. */
const INFORMED = 0.9;
/** A stated error rate comes with no sample size. This is about the standard error of a class of 100. */
const STATED_SD = 0.25;

export function estimateUnanswered(
  questions: UnansweredQuestion[],
  encodings: QuestionEncodings | null,
  course: CourseKnowledge,
): Estimate[] {
  const contents = questions.map(({ content }) => content);
  const predictions = predictFromText(contents, encodings, course);
  const scored = questions.map(({ content, bloomHints }, index) => ({
    content,
    prediction: predictions[index],
    bloom: bloomOf(content, bloomHints),
    variation: null,
  }));
  const weights = shippedWeights();
  const scores = scoresOf(scored, weights);
  const prior = course.prior ?? fitPrior([], weights.sources).prior;
  return scored.map(({ bloom, variation, ...text }, index) => {
    const question = { ...text, scores: scores[index], previous: questions[index].previous };
    const { difficulty, sources, prediction } = unansweredEstimate(question, { ...course, prior });
    return { difficulty, prediction, evidence: { bloom, variation, sources } };
  });
}

export function predictFromText(
  contents: QuestionContent[],
  encodings: QuestionEncodings | null,
  { model, scales, levelCuts }: Omit<CourseKnowledge, "prior">,
  wanted: (row: number) => boolean = () => true,
): (TextPrediction | null)[] {
  const scale = mainScale(scales);
  const predict = model && predictorOf(model, encodings);
  return contents.map((content, row) => {
    if (!predict || content.text === "" || !wanted(row)) return null;
    return withLevels(predict(content, row, scale?.id ?? STATED_SCALE), populationOf(scale), levelCuts);
  });
}

/** `own` is what the course's own text model says. Where it has none, the shipped one speaks. */
export function unansweredEstimate(
  question: EarlierResponses & { content: QuestionContent; scores: Scores; prediction: TextPrediction | null },
  { scales, levelCuts, prior }: Pick<CourseKnowledge, "scales" | "levelCuts"> & { prior: CoursePrior },
): SourcedDifficulty & Pick<Estimate, "prediction"> {
  const { content, prediction: own } = question;
  const scale = scales.find(({ id }) => id === question.previous?.scale) ?? mainScale(scales);
  const known = prior.scales.find(({ id }) => id === (scale?.id ?? STATED_SCALE)) ?? ASSUMED.difficulties;
  // The few questions that a course has measured may be more alike than the next one will be.
  const spread = { mean: known.mean, sd: own ? known.sd : Math.max(known.sd, ASSUMED.difficulties.sd) };
  const prediction =
    own ??
    (content.text === "" ? null : withLevels(predictWithoutHistory(content, spread), populationOf(scale), levelCuts));

  const remembered = earlierBelief(question, scale ?? { id: null, ...ASSUMED });
  if (remembered) return { ...believed(remembered, "PREDICTED", scale, levelCuts), prediction };

  const silent = !own && (!prediction || prediction.mean === spread.mean);
  const scores = silent ? question.scores : { ...question.scores, TEXT_MODEL: prediction!.mean };
  const centred: Scores = {};
  for (const source of PRIOR_SOURCES) {
    const centre =
      source === "TEXT_MODEL" ? spread.mean : (prior.sources[source].centre ?? (source === "BLOOM" ? 0 : null));
    if (source in scores && centre !== null) centred[source] = scores[source]! - centre;
  }
  // A trained blend, or a fallback from it, is not what the course has tried, and stands on its own cross-validation.
  const untried = own?.model !== prior.textModel;
  const records = untried
    ? { ...prior.sources, TEXT_MODEL: { ...prior.sources.TEXT_MODEL, weight: 1, information: 0 } }
    : prior.sources;
  const joined = priorBelief(spread, centred, records, prediction?.sd ?? null);
  const belief = own && untried ? { ...joined, sd: own.sd } : joined;
  const informed = own !== null || "VARIATION" in centred || belief.sd < INFORMED * spread.sd;
  return { ...believed(belief, informed ? "PREDICTED" : "UNINFORMED", scale, levelCuts), prediction };
}

/** A stated level stands for the middle of its band of error rates. */
export function statedDifficulty(
  known: DatasetQuestion["known"],
  levelCuts: readonly number[],
): (SourcedDifficulty & { se: number }) | null {
  if (!known || (known.errorRate === null && known.level === null)) return null;
  const toLogit = (rate: number): number => logitOfErrorRate(Math.min(Math.max(rate, 0.01), 0.99), ASSUMED.population);
  const edges = [0, ...levelCuts, 1];
  const [from, to] = known.errorRate === null ? edges.slice(known.level! - 1) : [known.errorRate, known.errorRate];
  const errorRate = (from + to) / 2;
  const belief = { mean: toLogit(errorRate), sd: Math.hypot(STATED_SD, (toLogit(to) - toLogit(from)) / Math.sqrt(12)) };
  const level = levelOf(errorRate, levelCuts);
  return {
    difficulty: { logit: belief.mean, ...interval(belief), errorRate, level, basis: "STATED", scale: STATED_SCALE },
    sources: [{ source: "STATED", logit: belief.mean, weight: 1, shift: belief.mean }],
    se: belief.sd,
  };
}

function believed(
  belief: Belief,
  basis: DifficultyBasis,
  scale: Scale | null,
  levelCuts: readonly number[],
): SourcedDifficulty {
  const errorRate = expectedErrorRate([belief.mean], populationOf(scale));
  const level = levelOf(errorRate, levelCuts);
  const difficulty = { logit: belief.mean, ...interval(belief), errorRate, level, basis, scale: scale?.id ?? null };
  return { difficulty, sources: belief.sources };
}

/** New questions are placed on the scale that holds the most. */
export function mainScale(scales: Scale[]): Scale | null {
  return scales.reduce<Scale | null>(
    (best, scale) => (best && best.questionCount >= scale.questionCount ? best : scale),
    null,
  );
}

export function populationOf(scale: Scale | null): Normal {
  return (scale ?? ASSUMED).population;
}
