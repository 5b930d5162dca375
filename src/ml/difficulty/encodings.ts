import { setImmediate } from "node:timers/promises";
import type { QuestionContent } from "../../domain/question.js";
import type { EncoderIdentity, Inference } from "../runtime/inference.js";
import type { Priority } from "../runtime/settings.js";
import { dot, normalize } from "../text/vectors.js";
import { questionParts } from "./question-parts.js";

/** How many of a row's last values are similarities. */
export const SIMILARITY_COUNT = 6;

export interface QuestionEncodings {
  encoder: EncoderIdentity;
  /** The length of a row: the stem's vector, the keys', the distractors', then the similarities among them. */
  width: number;
  /** A row for each question. */
  values: Float32Array;
}

/** Null, at once, while the encoder is not ready. */
export async function encodeQuestions(
  inference: Inference,
  questions: QuestionContent[],
  priority: Priority,
): Promise<QuestionEncodings | null> {
  if (inference.status().state !== "READY") return null;
  const parts = questions.map(questionParts);
  const embeddings = await inference.embed(
    parts.flatMap(({ stem, keys, distractors }) => [stem, ...keys, ...distractors]),
    priority,
    "questions",
  );
  if (!embeddings) return null;

  const size = embeddings.width;
  const width = 3 * size + SIMILARITY_COUNT;
  const values = new Float32Array(questions.length * width);
  let taken = 0;
  const next = (): Float32Array => embeddings.values.subarray(taken * size, ++taken * size);
  for (const [at, { keys, distractors }] of parts.entries()) {
    summarize(values.subarray(at * width, (at + 1) * width), next(), keys.map(next), distractors.map(next));
    // This is the server's thread, and other requests must get their turn.
    if (at % 256 === 255) await setImmediate();
  }
  return { encoder: embeddings.encoder, width, values };
}

function summarize(row: Float32Array, stem: Float32Array, keys: Float32Array[], distractors: Float32Array[]): void {
  const size = stem.length;
  const [, key, distractor] = [[stem], keys, distractors].map((vectors, part) => {
    const centre = row.subarray(part * size, (part + 1) * size);
    for (const vector of vectors) for (let at = 0; at < size; at++) centre[at] += vector[at];
    normalize(centre);
    return centre;
  });
  const stemToKey = dot(stem, key);
  const toStem = distractors.map((vector) => dot(stem, vector));
  const toKey = distractors.map((vector) => dot(key, vector));
  const largest = (values: number[]): number => values.reduce((a, b) => Math.max(a, b), 0);
  const mean = (values: number[]): number => values.reduce((a, b) => a + b / values.length, 0);
  const alike = mean(distractors.map((vector) => dot(distractor, vector)));
  row.set([stemToKey, stemToKey - largest(toStem), mean(toStem), largest(toKey), mean(toKey), alike], 3 * size);
}
