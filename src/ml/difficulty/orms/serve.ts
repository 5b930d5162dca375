import type { QuestionContent } from "../../../domain/question.js";
import { dot } from "../../../psychometrics/statistics.js";
import type { HeadModel } from "../../runtime/head-runner.js";
import type { Inference } from "../../runtime/inference.js";
import { levelChances } from "../../training/ordinal.js";
import type { QuestionReadings } from "../read-questions.js";
import { ormsInput, type TagValues } from "./input.js";
import { ormsFeeds } from "./network.js";

/** For each of the two encoders. */
export const MAX_TOKENS = 48;

export interface StoredNetwork extends HeadModel {
  topLayers: number;
  tags: TagValues;
  /** Each level's mean deviation from its scale's mean, in logits. */
  levels: number[];
}

export function deviationOf(bits: ArrayLike<number>, levels: number[]): number {
  return dot(levelChances(bits, levels.length), levels);
}

/** Each question's deviation from its scale's mean, as the exported model has it. */
export async function runNetwork(
  inference: Inference,
  network: StoredNetwork,
  contents: QuestionContent[],
  { questions, width }: QuestionReadings,
): Promise<number[]> {
  const inputs = contents.map((content, at) => ormsInput(content, questions[at], network.tags, MAX_TOKENS));
  const outputs = await inference.runHead(
    network,
    inputs.map((input) => ormsFeeds([input], width)),
  );
  return outputs.map((bits) => deviationOf(bits, network.levels));
}
