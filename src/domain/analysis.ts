import type { CourseCalibration, QuestionStatistics } from "./calibration.js";
import type { Difficulty, Normal } from "./difficulty.js";
import type { CoursePrior, DifficultyStudy, EstimateEvidence } from "./evidence.js";
import type { QuestionContent } from "./question.js";

/** All that is known of a dataset's questions: what the commands print, the exports hold and the server stores. */
export interface Analysis extends Omit<CourseCalibration, "questions"> {
  /** By question index. */
  questions: AnalyzedQuestion[];
  prior: CoursePrior;
  study: DifficultyStudy;
  /** How many questions a text model can learn from; 0 while they are too few. */
  trainableQuestions: number;
}

export interface AnalyzedQuestion extends Estimate {
  id: string;
  content: QuestionContent;
  /** An earlier wording of another question here. Reports leave it out. */
  superseded: boolean;
  statistics: QuestionStatistics;
}

export interface Estimate {
  difficulty: Difficulty;
  /** What the text alone says; for a calibrated question, from a model that never saw it. */
  prediction: TextPrediction | null;
  evidence: EstimateEvidence;
}

export interface TextPrediction extends Normal {
  model: string;
  /** For levels 1 to 5. */
  levelProbabilities: number[];
  /** The best single guess. */
  level: number;
}

export interface PredictionReasons {
  similar: SimilarQuestion[];
  confusable: ConfusableOptions[];
}

/** A question that the model was trained on, with the difficulty that it then had. */
export interface SimilarQuestion {
  id: string;
  /** The start of its stem. */
  text: string;
  logit: number;
  /** From 0 to 1. */
  similarity: number;
}

export interface ConfusableOptions {
  key: string;
  distractor: string;
  similarity: number;
}
