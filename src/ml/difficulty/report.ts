import { UserError } from "../../domain/errors.js";
import type { Contest } from "./contest.js";
import { MIN_TRAINING_QUESTIONS } from "./fit.js";
import { type CrossValidation, type DifficultyModel, type Member, MEMBERS } from "./model.js";

/** What users are told of a model. */
export interface ModelSummary extends CrossValidation {
  model: string;
  encoder: DifficultyModel["encoder"];
  questions: number;
  /** Those that were tried: each one's share, and its held-out RMSE on its own. */
  members: { name: Member; share: number; rmse: number }[];
}

export type TrainingReport = ModelSummary & Contest;

export function summaryOf({ name, encoder, sampleSize, crossValidation, ensemble }: DifficultyModel): ModelSummary {
  const members: ModelSummary["members"] = ensemble
    ? MEMBERS.flatMap((name) =>
        name in ensemble.tried ? { name, share: ensemble.shares[name], rmse: ensemble.tried[name]! } : [],
      )
    : [{ name: "ridge", share: 1, rmse: crossValidation.rmse }];
  return { model: name, encoder, questions: sampleSize, ...crossValidation, members };
}

export function trainingReport(model: DifficultyModel, outcome: Contest): TrainingReport {
  return { ...summaryOf(model), ...outcome };
}

export function tooFewQuestions(): UserError {
  return new UserError(
    "TOO_FEW_QUESTIONS",
    `Training needs at least ${MIN_TRAINING_QUESTIONS} different questions that have both a text and a difficulty. ` +
      "Add the file with the questions' text, the responses to them, or an errorRate or level for each.",
  );
}
