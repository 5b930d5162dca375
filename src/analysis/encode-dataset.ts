import type { Dataset } from "../domain/dataset.js";
import type { Notice } from "../domain/errors.js";
import { encodeQuestions, MIN_TRAINING_QUESTIONS, type QuestionEncodings } from "../ml/difficulty/index.js";
import type { Inference } from "../ml/runtime/inference.js";
import type { AnalysisSettings } from "./analyze.js";

/** What the encoder adds to a dataset. It is all that the analysis needs from another thread. */
export interface Encoded {
  questions: QuestionEncodings | null;
  /** Says so where an encoder would have been used and was not to be had. */
  warnings: Notice[];
}

export const NOT_ENCODED: Encoded = { questions: null, warnings: [] };

/** `ready` is awaited only where a text model can be had, so a bare table of marks never loads the encoder. */
export async function encodeDataset(
  inference: Inference,
  dataset: Dataset,
  ready: () => Promise<void>,
  { model, currentModel }: Pick<AnalysisSettings, "model" | "currentModel"> = {},
): Promise<Encoded> {
  const contents = dataset.questions.map(({ content }) => content);
  const worded = contents.filter(({ text }) => text !== "").length;
  const hasTargets = dataset.attempts.length > 0 || dataset.questions.some(({ known }) => known);
  if (model ? worded === 0 || !model.encoder : worded < MIN_TRAINING_QUESTIONS || !hasTargets) return NOT_ENCODED;

  await ready();
  const questions = await encodeQuestions(inference, contents, "bulk", model ?? currentModel);
  if (model?.encoder && questions?.encoder.revision !== model.encoder.revision) {
    const message =
      `The model was trained with the encoder ${model.encoder.name} (${model.encoder.revision.slice(0, 7)}), which is ` +
      "not in use, so it predicts from words and tags alone. Set ITEMWISE_ENCODER to that encoder, or train again.";
    return { questions: null, warnings: [{ code: "NO_ENCODER", message }] };
  }
  const { state, message } = inference.status();
  return { questions, warnings: questions || state === "OFF" ? [] : [{ code: "NO_ENCODER", message }] };
}
