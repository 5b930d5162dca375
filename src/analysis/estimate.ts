import type { Estimate, TextPrediction } from "../domain/analysis.js";
import type { Measure, Scale } from "../domain/calibration.js";
import type { DatasetQuestion } from "../domain/dataset.js";
import { type Difficulty, type DifficultyBasis, interval, levelOf, type Normal } from "../domain/difficulty.js";
import type { QuestionContent } from "../domain/question.js";
import { type DifficultyModel, predictDifficulty, type QuestionEncodings } from "../ml/difficulty/index.js";
import { expectedErrorRate, logitOfErrorRate } from "../psychometrics/error-rate.js";

/** A question with no responses to its current wording. */
export interface UnansweredQuestion {
  content: QuestionContent;
  /** What responses to an earlier wording said. */
  previous: Measure | null;
}

/** What a course has learned so far. */
export interface CourseKnowledge {
  scales: Scale[];
  levelCuts: readonly number[];
  model: DifficultyModel | null;
}

/** The scale of stated error rates, and of predictions while no responses have made another. */
export const STATED_SCALE = "stated";

/** Until responses say otherwise: a class that loses about a third of the marks on a question of middling difficulty. */
const ASSUMED = { population: { mean: 0.75, sd: 1 }, difficulties: { mean: 0, sd: 1.25 } };
/** How far a rewrite is taken to move a difficulty, in logits. */
const REWRITE_SD = 0.7;
/** A stated error rate comes with no sample size. This is about the standard error of a class of 100. */
const STATED_SD = 0.25;

export function estimateUnanswered(
  questions: UnansweredQuestion[],
  encodings: QuestionEncodings | null,
  course: CourseKnowledge,
): Estimate[] {
  const contents = questions.map(({ content }) => content);
  const predictions = predictFromText(contents, encodings, course);
  return questions.map(({ previous }, index) => ({
    difficulty: unansweredDifficulty(previous, predictions[index], course),
    prediction: predictions[index],
  }));
}

export function predictFromText(
  contents: QuestionContent[],
  encodings: QuestionEncodings | null,
  { model, scales }: CourseKnowledge,
): (TextPrediction | null)[] {
  const predictions = model ? predictDifficulty(model, contents, encodings, mainScale(scales)?.id ?? STATED_SCALE) : [];
  return contents.map(({ text }, index) => (text === "" ? null : (predictions[index] ?? null)));
}

export function unansweredDifficulty(
  previous: Measure | null,
  prediction: Normal | null,
  { scales, levelCuts }: CourseKnowledge,
): Difficulty {
  const previousScale = scales.find(({ id }) => id === previous?.scale);
  if (previous && previousScale) {
    const belief = { mean: previous.logit, sd: Math.hypot(previous.se, REWRITE_SD) };
    return believedDifficulty(belief, "PREDICTED", previousScale, levelCuts);
  }
  const scale = mainScale(scales);
  if (prediction) return believedDifficulty(prediction, "PREDICTED", scale, levelCuts);
  const { mean, sd } = (scale ?? ASSUMED).difficulties;
  return believedDifficulty({ mean, sd: Math.max(sd, ASSUMED.difficulties.sd) }, "UNINFORMED", scale, levelCuts);
}

export function measuredDifficulty(
  { logit, low, high, errorRate, scale }: Measure,
  levelCuts: readonly number[],
): Difficulty {
  return { logit, low, high, errorRate, level: levelOf(errorRate, levelCuts), basis: "MEASURED", scale };
}

/** A stated level stands for the middle of its band of error rates. */
export function statedDifficulty(
  known: DatasetQuestion["known"],
  levelCuts: readonly number[],
): { difficulty: Difficulty; se: number } | null {
  if (!known || (known.errorRate === null && known.level === null)) return null;
  const toLogit = (rate: number): number => logitOfErrorRate(Math.min(Math.max(rate, 0.01), 0.99), ASSUMED.population);
  const edges = [0, ...levelCuts, 1];
  const [from, to] = known.errorRate === null ? edges.slice(known.level! - 1) : [known.errorRate, known.errorRate];
  const errorRate = (from + to) / 2;
  const belief = { mean: toLogit(errorRate), sd: Math.hypot(STATED_SD, (toLogit(to) - toLogit(from)) / Math.sqrt(12)) };
  const level = levelOf(errorRate, levelCuts);
  return {
    difficulty: { logit: belief.mean, ...interval(belief), errorRate, level, basis: "STATED", scale: STATED_SCALE },
    se: belief.sd,
  };
}

function believedDifficulty(
  belief: Normal,
  basis: DifficultyBasis,
  scale: Scale | null,
  levelCuts: readonly number[],
): Difficulty {
  const errorRate = expectedErrorRate([belief.mean], (scale ?? ASSUMED).population);
  const level = levelOf(errorRate, levelCuts);
  return { logit: belief.mean, ...interval(belief), errorRate, level, basis, scale: scale?.id ?? null };
}

/** New questions are placed on the scale that holds the most. */
function mainScale(scales: Scale[]): Scale | null {
  return scales.reduce<Scale | null>(
    (best, scale) => (best && best.questionCount >= scale.questionCount ? best : scale),
    null,
  );
}
