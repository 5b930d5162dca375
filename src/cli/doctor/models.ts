import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { EVIDENCE_WEIGHTS_FILE } from "../../analysis/evidence/weights.js";
import { UserError } from "../../domain/errors.js";
import { BLOOM_FOLDER } from "../../ml/bloom/classifier.js";
import { ENTAILMENT_MODEL } from "../../ml/grading/models.js";
import { PRIOR_FILE } from "../../ml/grading/prior.js";
import { openCheckpoint } from "../../ml/runtime/checkpoint.js";
import { usableDevices } from "../../ml/runtime/devices.js";
import type { InferenceStatus } from "../../ml/runtime/inference.js";
import { hubSettings, type InferenceSettings } from "../../ml/runtime/settings.js";
import { fail, ok, type Verdict, warn } from "./finding.js";

export type EncoderStatus = Pick<InferenceStatus, "state" | "device" | "message">;

const FETCH = "Run `itemwise models`. With no network here, run it elsewhere and copy the cache folder.";

export async function checkModels(settings: InferenceSettings, running?: EncoderStatus): Promise<Verdict[]> {
  const { encoder, entailment = ENTAILMENT_MODEL } = settings;
  const missing = [new URL("weights.json", BLOOM_FOLDER), PRIOR_FILE, EVIDENCE_WEIGHTS_FILE]
    .filter((file) => !existsSync(file))
    .map((file) => fail(`${fileURLToPath(file)} is missing.`, "Install Itemwise again."));
  if (encoder === null) {
    const message = "The text encoder is switched off, so predictions and suggested marks rest on words alone.";
    return [...missing, warn(message, "Unset ITEMWISE_ENCODER to use it.")];
  }
  // Looking into the cache would wait for the download.
  if (running?.state === "LOADING") return [...missing, warn(running.message, "Run this again once it has finished.")];
  const own =
    running?.state === "UNAVAILABLE"
      ? warn(running.message, `${FETCH} Then restart the server.`)
      : await checkModel(settings, encoder, "ITEMWISE_ENCODER");
  return [
    ...missing,
    own,
    ...(entailment === null ? [] : [await checkModel(settings, entailment, "ITEMWISE_ENTAILMENT")]),
  ];
}

async function checkModel(settings: InferenceSettings, encoder: string, setting: string): Promise<Verdict> {
  const hub = { ...(settings.hub ?? hubSettings({})), offline: true };
  try {
    const { name, folder } = await openCheckpoint({ ...settings, encoder, hub }, () => undefined);
    return ok(`${name} is in ${folder}.`);
  } catch (error) {
    const { message } = error as Error;
    return message.includes("is not in the cache")
      ? warn(`${encoder.split("@")[0]} is not in ${settings.cacheDir} yet. Itemwise does without it until then.`, FETCH)
      : fail(message, `Set ${setting} to a model's hub name or folder, or unset it.`);
  }
}

export async function checkDevice({ device }: InferenceSettings, running?: EncoderStatus): Promise<Verdict> {
  if (running?.device) return ok(`The server runs its models on: ${running.device}.`);
  process.env.ORT_DISABLE_TELEMETRY = "1";
  try {
    const [best] = await usableDevices(device);
    const why = device === "auto" && best === "cpu" ? ", since no faster GPU was found" : "";
    return ok(`Models run on ${best}${why}.`);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return fail(`The server would not start on ${device}.`, error.message);
  }
}
