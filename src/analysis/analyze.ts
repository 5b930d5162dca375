import type { Analysis, AnalyzedQuestion } from "../domain/analysis.js";
import type { CalibrationSettings, CourseCalibration, Measure } from "../domain/calibration.js";
import type { Dataset } from "../domain/dataset.js";
import type { QuestionEvidence } from "../domain/evidence.js";
import { recall } from "../ml/difficulty/cases.js";
import { contest } from "../ml/difficulty/contest.js";
import { copyKey } from "../ml/difficulty/folds.js";
import { type DifficultyModel, type DifficultyTarget, fitDifficultyModel } from "../ml/difficulty/index.js";
import { calibrateCourse } from "./calibration/calibrate-course.js";
import type { Encoded } from "./encode-dataset.js";
import {
  mainScale,
  populationOf,
  predictFromText,
  STATED_SCALE,
  statedDifficulty,
  unansweredEstimate,
} from "./estimate.js";
import type { BloomHints } from "./evidence/bloom.js";
import { gatherEvidence } from "./evidence/gather.js";
import { highVariationFlags } from "./evidence/high-variation.js";
import { measuredEstimates } from "./evidence/measured.js";
import { oftenSkippedFlags } from "./evidence/misunderstood.js";
import { fitPrior } from "./evidence/prior.js";
import { scoresOf } from "./evidence/scores.js";
import { studyDifficulty } from "./evidence/study.js";
import { type KnownDifficulty, targetsOf } from "./evidence/targets.js";
import { type EvidenceWeights, shippedWeights } from "./evidence/weights.js";
import { withLevels } from "./text-prediction.js";

export interface AnalysisSettings extends CalibrationSettings {
  levelCuts: readonly number[];
  /** A text model to use, in place of one trained on this dataset. */
  model?: DifficultyModel;
  /** The course that it was trained on. A dataset of nothing but drafts is taken to be for that course's students. */
  trainedOn?: Pick<Analysis, "scales" | "prior">;
  /** The course's text model so far, which stays in use unless the one fitted here does better. */
  currentModel?: DifficultyModel;
  /** By question index: what a text model is to call it. By default, its id. */
  modelIds?: string[];
  /** By question index: what teaching material and instructors add to the Bloom levels. */
  bloomHints?: BloomHints[];
}

export interface AnalysisResult {
  analysis: Analysis;
  /** The text model fitted here, and what it learned from, by question index. */
  model: DifficultyModel | null;
  targets: (DifficultyTarget | null)[];
  /** Whether `currentModel` did at least as well, and so made the predictions. */
  modelKept: boolean;
}

/** The main job, which the command line and the server share: evidence in, an estimate for every question out. */
export function analyze(dataset: Dataset, encoded: Encoded, settings: AnalysisSettings): AnalysisResult {
  const evidence = gatherEvidence(dataset, settings.attemptRule, settings.bloomHints);
  return joinEvidence(dataset, encoded, settings, evidence, shippedWeights());
}

/** Everything that learns, tests or flags reads the calibration, which no prediction has touched. */
export function joinEvidence(
  dataset: Dataset,
  encoded: Encoded,
  settings: AnalysisSettings,
  evidence: QuestionEvidence[],
  weights: EvidenceWeights,
): AnalysisResult {
  const { levelCuts } = settings;
  const calibration = calibrateCourse(dataset, settings);
  const contents = dataset.questions.map(({ content }) => content);
  const stated = dataset.questions.map(({ known }) => statedDifficulty(known, levelCuts));
  const known = calibration.questions.map(({ measure }, index): KnownDifficulty | null => {
    if (dataset.questions[index].excluded) return null;
    if (measure) return { ...measure, shrunk: calibration.method === "BAYES" };
    const { difficulty, se } = stated[index] ?? {};
    return difficulty ? { logit: difficulty.logit, se: se!, scale: STATED_SCALE, shrunk: false } : null;
  });
  const targets = targetsOf(known);

  const lessons = targets.map((target) => target && { ...target, scale: target.scale.id });
  const { currentModel = null, modelIds = dataset.questions.map(({ id }) => id) } = settings;
  const fit = settings.model ? null : fitDifficultyModel(contents, encoded.questions, lessons, modelIds);
  const modelKept = fit !== null && !contest(currentModel, fit.model, contents, encoded.questions).replaced;
  const model = settings.model ?? (modelKept ? currentModel : (fit?.model ?? null));
  const borrowed = known.every((each) => each === null) ? settings.trainedOn : undefined;
  const { scales } = borrowed ?? calibration;
  const recalled = settings.model && recall(settings.model);
  // A given model that was trained on a question's difficulty would only say it again.
  const heldOuts = contents.map((content, row) =>
    targets[row] && recalled ? recalled(content) : (fit?.heldOut[row] ?? undefined),
  );
  const predictions = predictFromText(
    contents,
    encoded.questions,
    { scales, model, levelCuts },
    (row) => heldOuts[row] === undefined,
  );
  const previous = previousMeasures(dataset, calibration);
  const questions = dataset.questions.map(({ content, supersededBy, inherited }, index) => {
    const statistics = calibration.questions[index];
    const heldOut = heldOuts[index];
    const population = populationOf(scales.find(({ id }) => id === statistics.measure?.scale) ?? null);
    const prediction = heldOut
      ? withLevels({ ...heldOut, model: (fit?.model ?? model!).name }, population, levelCuts)
      : predictions[index];
    const earlier = { previous: previous[index], inherited };
    return {
      content,
      supersededBy,
      statistics,
      prediction,
      ...earlier,
      stated: stated[index]?.difficulty.logit ?? null,
      ...evidence[index],
    };
  });

  const scores = scoresOf(questions, weights);
  const { prior: fitted, heldOut } = fitPrior(
    contents.map((content, index) => ({
      scores: scores[index],
      target: targets[index],
      copyKey: content.text === "" ? String(index) : copyKey(content),
    })),
    weights.sources,
  );
  const tried = questions.find(({ prediction }, index) => prediction && targets[index])?.prediction?.model;
  // The record is of the model fitted here, which knows the scale of new questions. One that was kept may not.
  const stranger = modelKept && !model!.scales.some(({ id }) => id === (mainScale(scales)?.id ?? STATED_SCALE));
  const prior = tried && !stranger ? { ...fitted, textModel: tried } : fitted;
  const measured = measuredEstimates(
    questions.map((question, index) => ({ ...question, heldOut: heldOut[index] })),
    calibration,
    levelCuts,
  );
  const course = { scales, levelCuts, prior: borrowed?.prior ?? prior };
  const varied = highVariationFlags(questions, weights);
  const skipped = oftenSkippedFlags(dataset, settings.attemptRule);

  const analyzed = questions.map(({ content, supersededBy, statistics }, index): AnalyzedQuestion => {
    const { difficulty, sources, prediction } = {
      prediction: questions[index].prediction,
      ...(measured[index] ??
        stated[index] ??
        unansweredEstimate({ ...questions[index], scores: scores[index] }, course)),
    };
    // A wrong key explains a question's hardness, and one fault should ask for one action.
    const miskeyed = statistics.flags.some(({ code }) => code === "MISKEY" || code === "NEGATIVE_DISCRIMINATION");
    const warning = skipped[index] ?? (miskeyed ? null : (measured[index]?.tooHard ?? varied[index]));
    const flags = warning ? [...statistics.flags, warning] : statistics.flags;
    return {
      id: dataset.questions[index].id,
      content,
      superseded: supersededBy !== null,
      statistics: { ...statistics, flags },
      difficulty,
      prediction,
      evidence: { ...evidence[index], sources },
    };
  });
  const study = studyDifficulty(
    questions.flatMap(({ statistics: { measure }, supersededBy }, index) =>
      measure &&
      targets[index] &&
      supersededBy === null &&
      calibration.scales.find(({ id }) => id === measure.scale)!.questionCount > 1
        ? { ...evidence[index], logit: measure.logit - targets[index].scale.mean }
        : [],
    ),
  );
  const warnings = [...dataset.warnings, ...calibration.warnings, ...encoded.warnings];
  const trainableQuestions = fit?.model.sampleSize ?? 0;
  const analysis = { ...calibration, questions: analyzed, prior, study, trainableQuestions, warnings };
  return { analysis, model: fit?.model ?? null, targets: lessons, modelKept };
}

/** For each rewritten question, what responses to its latest earlier wording said. */
function previousMeasures({ questions }: Dataset, calibration: CourseCalibration): (Measure | null)[] {
  const previous: (Measure | null)[] = questions.map(() => null);
  questions.forEach(({ supersededBy }, index) => {
    if (supersededBy !== null) previous[supersededBy] = calibration.questions[index].measure ?? previous[supersededBy];
  });
  return previous;
}
