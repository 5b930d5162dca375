import { Command, InvalidArgumentError, Option } from "commander";

export interface GradeOptions {
  json?: boolean;
  out?: string;
  marks?: string;
  gradebook?: string;
  approve?: "confident" | "all";
  acceptNearMisses?: boolean;
  outOf?: number;
}

function positive(text: string): number {
  if (!(Number(text) > 0 && Number(text) <= 1e6)) throw new InvalidArgumentError("Give a number above 0.");
  return Number(text);
}

export const gradeCommand = new Command("grade")
  .description("suggest marks for unmarked free-text answers, learning from the marked ones")
  .argument("<file...>", "any mix of supported files")
  .option("--out <file>", "write the answers, the suggestions and what to mark next, as .csv, .json or .jsonl")
  .option("--marks <file>", "an earlier --out sheet, with your marks in its score column")
  .option("--gradebook <file>", "write the students' totals as a CSV file that the LMS's gradebook imports")
  .addOption(new Option("--approve <which>", "count these suggestions in the gradebook").choices(["confident", "all"]))
  .option("--accept-near-misses", "in the gradebook, accept the slips that an exact-match key rejects")
  .option("--out-of <marks>", "the quiz's maximum in the gradebook", positive)
  .option("--json", "print one JSON document")
  .action(async (files: string[], options: GradeOptions) =>
    (await import("./grade-files.js")).gradeFiles(files, options),
  );
