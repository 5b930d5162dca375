import type { Inference } from "../runtime/inference.js";
import { Thread } from "../runtime/thread.js";
import type { DifficultyModel } from "./model.js";
import { readQuestions } from "./read-questions.js";
import type { TrainingData } from "./train.js";
import type { TrainingApi, TrainingEvent } from "./training-thread.js";

/** With fewer questions, cross-validation cannot tell whether a network has learned anything. */
export const NETWORK_QUESTIONS = 100;

export interface TrainingOptions {
  /** How many of the encoder's top layers each of ORMS-BERT's two encoders trains. */
  topLayers: number;
  onProgress: (done: number, step: string) => void;
  signal?: AbortSignal;
}

/** The model that a training run has to beat. One whose encoder is switched off can never again do what it scored. */
export function rivalOf(inference: Inference, current: DifficultyModel | undefined): DifficultyModel | null {
  return current && !(current.encoder && inference.status().encoder === null) ? current : null;
}

/** The full predictor, from the regressions that a calibration fits. */
export async function runTraining(
  inference: Inference,
  data: Omit<TrainingData, "readings">,
  { topLayers, onProgress, signal }: TrainingOptions,
): Promise<DifficultyModel> {
  const { model, questions, targets } = data;
  const taught = questions.filter((_, at) => targets[at]);
  const wanted = model.encoder && model.sampleSize >= NETWORK_QUESTIONS;
  const read = wanted ? await readQuestions(inference, taught, "bulk", topLayers) : null;
  let next = 0;
  const readings = read && { ...read, questions: targets.map((target) => (target ? read.questions[next++] : null)) };

  signal?.throwIfAborted();
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const abort = (): void => void Atomics.store(stop, 0, 1);
  signal?.addEventListener("abort", abort);
  const thread = new Thread<TrainingApi, TrainingEvent>(new URL("./training-thread.js", import.meta.url), (event) =>
    onProgress(event.done, event.step),
  );
  try {
    return await thread.call("train", { ...data, readings }, stop);
  } finally {
    signal?.removeEventListener("abort", abort);
    await thread.close();
  }
}
