import { Command } from "commander";
import { UserError } from "../domain/errors.js";
import type { DifficultyModel } from "../ml/difficulty/index.js";
import { analyzeFiles } from "./analyze.js";
import { attemptsOption } from "./support/input-files.js";
import { withProgress } from "./support/progress.js";
import { printable, printJson } from "./support/terminal.js";

interface Options {
  out: string;
  attempts: string;
  json?: boolean;
}

export const trainCommand = new Command("train")
  .description("train a difficulty model for `analyze --model`")
  .argument("<file...>", "questions with their responses, or with a known errorRate or level")
  .requiredOption("--out <dir>", "the folder to write the model to")
  .addOption(attemptsOption())
  .option("--json", "print one JSON document")
  .action(async (files: string[], { out, attempts, json }: Options) => {
    const { analysis, model } = await withProgress((show) => analyzeFiles(files, { attempts, method: "bayes" }, show));
    if (!model) {
      const { MIN_TRAINING_QUESTIONS } = await import("../ml/difficulty/index.js");
      throw new UserError(
        "TOO_FEW_QUESTIONS",
        `Training needs at least ${MIN_TRAINING_QUESTIONS} different questions that have both a text and a difficulty. ` +
          "Add the file with the questions' text, the responses to them, or an errorRate or level for each.",
      );
    }
    const { writeModel } = await import("./support/model-folder.js");
    writeModel(out, { model, trainedOn: { scales: analysis.scales, prior: analysis.prior } });

    const { name, encoder, sampleSize, crossValidation } = model;
    const warnings = analysis.warnings.map(({ message }) => message);
    if (json) return printJson({ model: name, encoder, questions: sampleSize, ...crossValidation, warnings });
    for (const line of [...describe(model, out), ...warnings]) console.log(printable(line));
  });

function describe({ name, sampleSize, crossValidation }: DifficultyModel, folder: string): string[] {
  const { spearman, rmse, baselineRmse, coverage } = crossValidation;
  return [
    `Trained ${name} on ${sampleSize} questions, and saved it in ${folder}. On questions that were held out:`,
    `  Typical error (RMSE)      ${rmse.toFixed(2)} logits, against ${baselineRmse.toFixed(2)} for guessing the mean`,
    `  Rank correlation          ${spearman?.toFixed(2) ?? "none"}`,
    `  Inside the 95% interval   ${Math.round(100 * coverage)}%`,
    ...(rmse < 0.99 * baselineRmse ? [] : ["The text of these questions says little about their difficulty so far."]),
  ];
}
