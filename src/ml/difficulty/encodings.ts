import { setImmediate } from "node:timers/promises";
import type { QuestionContent } from "../../domain/question.js";
import type { EncoderIdentity, Inference } from "../runtime/inference.js";
import type { Priority } from "../runtime/settings.js";
import { messageOf } from "../runtime/thread.js";
import { dot, normalize } from "../text/vectors.js";
import type { DifficultyModel } from "./model.js";
import { runNetwork } from "./orms/serve.js";
import { type QuestionReading, readQuestions } from "./read-questions.js";

/** How many of a row's last values are similarities. */
export const SIMILARITY_COUNT = 6;
const VECTOR_COUNT = 4;
/** How many questions' tokens are held at once. */
const QUESTIONS_A_PART = 250;

export interface QuestionEncodings {
  encoder: EncoderIdentity;
  /** The length of a row: the vectors of the stem, the keys, the distractors and the notes, then similarities. */
  width: number;
  /** A row for each question. */
  values: Float32Array;
  /** For each question, the cosine of each key with each distractor. */
  optionCosines: number[][][];
  /** What the ORMS-BERT with that id says of each question. */
  network: { id: string; deviations: number[] } | null;
}

export function vectorsIn(row: Float32Array): Float32Array[] {
  const size = (row.length - SIMILARITY_COUNT) / VECTOR_COUNT;
  return Array.from({ length: VECTOR_COUNT }, (_, part) => row.subarray(part * size, (part + 1) * size));
}

/** All that predicting with `model`, or fitting another, needs of the encoder. Null, at once, while that is not ready. */
export async function encodeQuestions(
  inference: Inference,
  questions: QuestionContent[],
  priority: Priority,
  model?: DifficultyModel | null,
): Promise<QuestionEncodings | null> {
  const read = (from: number, topLayers: number): ReturnType<typeof readQuestions> =>
    readQuestions(inference, questions.slice(from, from + QUESTIONS_A_PART), priority, topLayers);
  let readings = await read(0, 0);
  if (!readings) return null;
  const { encoder } = readings;
  const width = VECTOR_COUNT * readings.width + SIMILARITY_COUNT;
  let network = (model?.encoder?.revision === encoder.revision && model.ensemble?.network) || null;
  const values = new Float32Array(questions.length * width);
  const [optionCosines, deviations]: [number[][][], number[]] = [[], []];

  const digest = async (from: number, part: NonNullable<typeof readings>): Promise<boolean> => {
    for (const [at, question] of part.questions.entries()) {
      optionCosines.push(summarize(values.subarray((from + at) * width, (from + at + 1) * width), question));
    }
    // This is the server's thread, and other requests must get their turn.
    await setImmediate();
    if (!network) return true;
    const own = network.topLayers > 0 ? await read(from, network.topLayers) : part;
    if (!own) return false;
    try {
      deviations.push(...(await runNetwork(inference, network, questions.slice(from, from + QUESTIONS_A_PART), own)));
    } catch (error) {
      // Saving a question or calibrating must not fail for it. The ridge predicts, and each result says so.
      inference.warn(`ORMS-BERT could not be run, so these predictions go without it. ${messageOf(error)}`);
      network = null;
    }
    return true;
  };
  for (let from = 0; from < questions.length; from += QUESTIONS_A_PART) {
    if (!readings) return null;
    const next = from + QUESTIONS_A_PART;
    const [following, whole] = await Promise.all([
      next < questions.length ? read(next, 0) : null,
      digest(from, readings),
    ]);
    if (!whole) return null;
    readings = following as typeof readings | null;
  }
  return { encoder, width, values, optionCosines, network: network && { id: network.id, deviations } };
}

/** Fills the row, and returns the options' cosines. */
function summarize(row: Float32Array, reading: QuestionReading): number[][] {
  const parts = [[reading.stem], reading.keys, reading.distractors, reading.notes ? [reading.notes] : []];
  const [stem, key, distractor] = vectorsIn(row).map((centre, part) => {
    for (const { vector } of parts[part]) for (let at = 0; at < centre.length; at++) centre[at] += vector[at];
    normalize(centre);
    return centre;
  });
  const toDistractors = (own: Float32Array): number[] => reading.distractors.map(({ vector }) => dot(own, vector));
  const [toStem, toKey, alike] = [stem, key, distractor].map(toDistractors);
  const stemToKey = dot(stem, key);
  const largest = (values: number[]): number => values.reduce((a, b) => Math.max(a, b), 0);
  const mean = (values: number[]): number => values.reduce((a, b) => a + b / values.length, 0);
  const similarities = [stemToKey, stemToKey - largest(toStem), mean(toStem), largest(toKey), mean(toKey), mean(alike)];
  row.set(similarities, row.length - SIMILARITY_COUNT);
  return reading.keys.map(({ vector }) => toDistractors(vector));
}
