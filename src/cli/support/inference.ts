import type { Inference } from "../../ml/runtime/inference.js";
import type { ShowProgress } from "./progress.js";

/** Lends `work` an inference runtime, which starts only if it is asked to. */
export async function withInference<T>(show: ShowProgress, work: (inference: Inference) => Promise<T>): Promise<T> {
  const [{ Inference }, { inferenceSettings }] = await Promise.all([
    import("../../ml/runtime/inference.js"),
    import("../../ml/runtime/settings.js"),
  ]);
  const inference = new Inference({ ...inferenceSettings(process.env), onProgress: show });
  try {
    return await work(inference);
  } finally {
    await inference.close();
  }
}
