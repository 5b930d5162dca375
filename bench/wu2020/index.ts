// npm run bench -- wu2020 [tables] [rotated] [files] [grouped] [curve] [--minutes 120] [--json]
import { parseArgs } from "node:util";
import { withEncoder } from "../support/difficulty.js";
import { dtQdcQuestions } from "../support/dt-qdc.js";
import { predictorTable, PROTOCOLS } from "./predictor.js";
import { paperTables } from "./tables.js";

const PARTS = [...Object.keys(PROTOCOLS), "tables"];

export async function run(args: string[]): Promise<void> {
  const options = { json: { type: "boolean" }, minutes: { type: "string", default: "120" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (positionals.some((part) => !PARTS.includes(part))) throw new Error(`The parts are ${PARTS.join(", ")}.`);
  const deadline = Date.now() + 60_000 * Number(values.minutes);
  const bank = dtQdcQuestions();
  const results = await withEncoder({}, async (inference) => {
    const rows = {};
    for (const part of positionals.length > 0 ? positionals : PARTS) {
      const table = part === "tables" ? paperTables(bank, inference, deadline) : predictorTable(bank, inference, part);
      Object.assign(rows, await table);
    }
    return rows;
  });
  if (values.json) console.log(JSON.stringify(results));
}
