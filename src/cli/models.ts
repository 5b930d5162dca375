import { Command } from "commander";
import { UserError } from "../domain/errors.js";
import { withInference } from "./support/inference.js";
import { withProgress } from "./support/progress.js";
import { printable } from "./support/terminal.js";

export const modelsCommand = new Command("models")
  .description("fetch and prepare the text models ahead, for a server with no network")
  .option("--cuda", "first add ONNX Runtime's CUDA provider, for an NVIDIA GPU on Linux")
  .action(async ({ cuda }: { cuda?: boolean }) => {
    const { inferenceSettings } = await import("../ml/runtime/settings.js");
    const { cacheDir, encoder } = inferenceSettings(process.env);
    if (encoder === null) throw new UserError("NO_ENCODER", "ITEMWISE_ENCODER is none, so there is nothing to fetch.");
    if (cuda) {
      const { installCudaProvider } = await import("../ml/runtime/cuda-provider.js");
      await installCudaProvider();
      // So that a missing driver or library is an error now, rather than a quiet start on the CPU later.
      process.env.ITEMWISE_DEVICE = "cuda";
    }
    const { state, message } = await withProgress((show) =>
      withInference(show, (inference) => inference.ready().then(() => inference.status())),
    );
    if (state !== "READY") throw new UserError("NO_ENCODER", message);
    console.log(printable(message));
    console.log(`For a server with no network, copy ${cacheDir} there and set ITEMWISE_CACHE_DIR to the copy.`);
  });
