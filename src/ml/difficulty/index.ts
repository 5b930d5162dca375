export { encodeQuestions, type QuestionEncodings } from "./encodings.js";
export { fitDifficultyModel, MIN_TRAINING_QUESTIONS, type DifficultyTarget } from "./fit.js";
export type { DifficultyModel } from "./model.js";
export { predictDifficulty, type PredictedDifficulty } from "./predict.js";
