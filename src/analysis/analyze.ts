import type { Analysis, AnalyzedQuestion } from "../domain/analysis.js";
import type { CalibrationSettings, Measure } from "../domain/calibration.js";
import type { Dataset } from "../domain/dataset.js";
import { type DifficultyModel, type DifficultyTarget, fitDifficultyModel } from "../ml/difficulty/index.js";
import { calibrateCourse } from "./calibration/calibrate-course.js";
import type { Encoded } from "./encode-dataset.js";
import {
  measuredDifficulty,
  predictFromText,
  STATED_SCALE,
  statedDifficulty,
  unansweredDifficulty,
} from "./estimate.js";

export interface AnalysisSettings extends CalibrationSettings {
  levelCuts: readonly number[];
  /** A text model to use, in place of one trained on this dataset. */
  model?: DifficultyModel;
}

/** The main job, which the command line and the server share: evidence in, an estimate for every question out. */
export function analyze(
  dataset: Dataset,
  encoded: Encoded,
  settings: AnalysisSettings,
): { analysis: Analysis; model: DifficultyModel | null } {
  const { levelCuts } = settings;
  const calibration = calibrateCourse(dataset, settings);
  const contents = dataset.questions.map(({ content }) => content);
  const stated = dataset.questions.map(({ known }) => statedDifficulty(known, levelCuts));

  const targets = calibration.questions.map(({ measure }, index): DifficultyTarget | null => {
    if (dataset.questions[index].excluded) return null;
    return (
      measure ?? (stated[index] && { logit: stated[index].difficulty.logit, se: stated[index].se, scale: STATED_SCALE })
    );
  });
  const fit = settings.model ? null : fitDifficultyModel(contents, encoded.questions, targets);
  const course = { scales: calibration.scales, levelCuts, model: settings.model ?? fit?.model ?? null };
  const predictions = predictFromText(contents, encoded.questions, course);

  const previous = new Map<number, Measure>();
  dataset.questions.forEach(({ supersededBy }, index) => {
    const { measure } = calibration.questions[index];
    if (supersededBy !== null && measure) previous.set(supersededBy, measure);
  });

  const questions = dataset.questions.map(({ id, content, supersededBy }, index): AnalyzedQuestion => {
    const statistics = calibration.questions[index];
    const heldOut = fit?.heldOut[index];
    const prediction = heldOut ? { ...heldOut, model: fit.model.name } : predictions[index];
    const difficulty = statistics.measure
      ? measuredDifficulty(statistics.measure, levelCuts)
      : (stated[index]?.difficulty ?? unansweredDifficulty(previous.get(index) ?? null, prediction, course));
    return { id, content, superseded: supersededBy !== null, statistics, difficulty, prediction };
  });
  const warnings = [...dataset.warnings, ...calibration.warnings, ...encoded.warnings];
  return { analysis: { ...calibration, questions, warnings }, model: course.model };
}
