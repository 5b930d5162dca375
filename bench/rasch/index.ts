import { parseArgs } from "node:util";
import { flagRates } from "./flags.js";
import { apiSpeed, commandSpeed } from "./interfaces.js";
import { realKeys } from "./real-keys.js";
import { SIZES } from "./sizes.js";
import { smallClasses } from "./small-classes.js";
import { fitSpeed, growth } from "./speed.js";

/** Priors and thresholds were chosen on seeds under a million. */
const REPORTING_SEED = 1_000_000;

export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      seed: { type: "string", default: String(REPORTING_SEED) },
      runs: { type: "string" },
      sizes: { type: "string", default: Object.keys(SIZES).join() },
      cap: { type: "string", default: "90" },
    },
  });
  const sizes = values.sizes.split(",").map((name) => {
    if (!(name in SIZES)) throw new Error(`The sizes are ${Object.keys(SIZES).join(", ")}; not ${name}.`);
    return SIZES[name];
  });
  const parts: Record<string, () => void | Promise<void>> = {
    fit: () => fitSpeed(sizes, Number(values.cap)),
    growth,
    command: () => commandSpeed(sizes),
    api: () => apiSpeed(sizes),
    small: () => smallClasses(Number(values.seed), Number(values.runs ?? 200)),
    keys: () => realKeys(Number(values.seed), Number(values.runs ?? 200)),
    flags: () => flagRates(Number(values.seed), Number(values.runs ?? 200)),
  };
  const unknown = positionals.find((name) => !(name in parts));
  if (unknown) throw new Error(`The parts of this benchmark are ${Object.keys(parts).join(", ")}; not ${unknown}.`);
  for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) await parts[name]();
}
