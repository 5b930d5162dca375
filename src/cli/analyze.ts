import { Command } from "commander";
import type { Analysis } from "../domain/analysis.js";
import type { AttemptRule, Dataset } from "../domain/dataset.js";
import { DEFAULT_LEVEL_CUTS } from "../domain/difficulty.js";
import { analysisJson, analysisText } from "./analyze-output.js";
import { checkOut, outOption, writeOut } from "./out.js";
import { bloomHintsOf, materialOption, readCourse } from "./materials.js";
import { attemptsOption } from "./support/input-files.js";
import { withInference } from "./support/inference.js";
import { type ShowProgress, withProgress } from "./support/progress.js";
import { printJson } from "./support/terminal.js";

interface Options {
  json?: boolean;
  attempts: string;
  out?: string[];
  material?: string[];
}

export const analyzeCommand = new Command("analyze")
  .description("estimate each question's difficulty, and find the broken ones")
  .argument("<file...>", "any mix of supported files")
  .addOption(attemptsOption())
  .addOption(materialOption())
  .addOption(outOption())
  .option("--json", "print one JSON document")
  .action(async (files: string[], options: Options) => {
    await checkOut(options.out, [...files, ...(options.material ?? [])]);
    const { dataset, analysis } = await withProgress((show) => analyzeFiles(files, options, show));
    await writeOut(options.out, files, dataset, analysis);
    if (options.json) printJson(analysisJson(analysis));
    else console.log(analysisText(analysis));
  });

async function analyzeFiles(
  files: string[],
  options: Options,
  show: ShowProgress,
): Promise<{ dataset: Dataset; analysis: Analysis }> {
  show("Reading the files", 0.05);
  const [{ dataset, materials }, { analyze }, { encodeDataset }] = await Promise.all([
    readCourse(files, options.material),
    import("../analysis/analyze.js"),
    import("../analysis/encode-dataset.js"),
  ]);
  show("Reading the questions", 0.4);
  const encoded = await withInference(show, (inference) => encodeDataset(inference, dataset, () => inference.ready()));
  show("Estimating difficulties", 0.7);
  const attemptRule = options.attempts.toUpperCase() as AttemptRule;
  const bloomHints = await bloomHintsOf(dataset, materials);
  const { analysis } = analyze(dataset, encoded, {
    method: "BAYES",
    attemptRule,
    levelCuts: DEFAULT_LEVEL_CUTS,
    bloomHints,
  });
  return { dataset, analysis };
}
