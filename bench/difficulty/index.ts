// npm run bench -- difficulty [naep] [copies] [transfer] [scale] [ship] [--precision fp32] [--size 30000] [--json]
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { SHIPPED_MODEL_FILE } from "../../src/ml/difficulty/shipped.js";
import type { Inference } from "../../src/ml/runtime/inference.js";
import type { Precision } from "../../src/ml/runtime/settings.js";
import { withEncoder } from "../support/difficulty.js";
import { dtQdcQuestions } from "../support/dt-qdc.js";
import { naepQuestions } from "../support/naep.js";
import { crossValidate } from "./folds.js";
import { timeTraining } from "./scale.js";
import { trainShipped } from "./shipped.js";
import { transferTable } from "./transfer.js";

export async function run(args: string[]): Promise<void> {
  const options = {
    json: { type: "boolean" },
    precision: { type: "string" },
    size: { type: "string", default: "30000" },
  } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const naep = naepQuestions();
  if (positionals.includes("ship")) {
    return writeFileSync(SHIPPED_MODEL_FILE, `${JSON.stringify(trainShipped(naep), null, 2)}\n`);
  }
  const parts: Record<string, (inference: Inference) => Promise<object>> = {
    naep: (inference) => crossValidate(inference, naep, false),
    copies: (inference) => crossValidate(inference, naep, true),
    transfer: (inference) => transferTable(inference, naep, dtQdcQuestions()),
    scale: async (inference) => ({ [values.size]: await timeTraining(inference, naep, Number(values.size)) }),
  };
  if (positionals.some((part) => !parts[part]))
    throw new Error(`The parts are ${Object.keys(parts).join(", ")} and ship.`);

  const results: Record<string, object> = {};
  await withEncoder({ precision: values.precision as Precision | undefined }, async (inference) => {
    for (const part of positionals.length > 0 ? positionals : ["naep"]) {
      console.log(part);
      console.table((results[part] = await parts[part](inference)));
    }
  });
  if (values.json) console.log(JSON.stringify(results));
}
