import { Command } from "commander";
import { UserError } from "../domain/errors.js";
import { withProgress } from "./support/progress.js";
import { printable } from "./support/terminal.js";

export const modelsCommand = new Command("models")
  .description("fetch and prepare the text models ahead, for a server with no network")
  .option("--cuda", "first add ONNX Runtime's CUDA provider, for an NVIDIA GPU on Linux")
  .action(async ({ cuda }: { cuda?: boolean }) => {
    const { inferenceSettings } = await import("../ml/runtime/settings.js");
    const settings = inferenceSettings(process.env);
    const { cacheDir, encoder } = settings;
    if (encoder === null) throw new UserError("NO_ENCODER", "ITEMWISE_ENCODER is none, so there is nothing to fetch.");
    if (cuda) {
      const { installCudaProvider } = await import("../ml/runtime/cuda-provider.js");
      await installCudaProvider();
      // So that a missing driver or library is an error now, rather than a quiet start on the CPU later.
      settings.device = "cuda";
    }
    const { Inference } = await import("../ml/runtime/inference.js");
    const { ENTAILMENT_MODEL } = await import("../ml/grading/models.js");
    const { entailment = ENTAILMENT_MODEL } = settings;
    for (const name of entailment === null ? [encoder] : [encoder, entailment]) {
      const { state, message } = await withProgress(async (onProgress) => {
        const inference = new Inference({ ...settings, encoder: name, onProgress });
        return inference
          .ready()
          .then(() => (name === encoder ? inference.prepareReading() : undefined))
          .then(() => inference.status())
          .finally(() => inference.close());
      });
      if (state !== "READY") throw new UserError("NO_ENCODER", message);
      console.log(printable(message));
    }
    console.log(`For a server with no network, copy ${cacheDir} there and set ITEMWISE_CACHE_DIR to the copy.`);
  });
