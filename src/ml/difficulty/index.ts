export type { DifficultyTarget } from "./cases.js";
export { encodeQuestions, type QuestionEncodings } from "./encodings.js";
export { fitDifficultyModel, MIN_TRAINING_QUESTIONS } from "./fit.js";
export type { DifficultyModel } from "./model.js";
export { predictDifficulty, type PredictedDifficulty, predictorOf } from "./predict.js";
