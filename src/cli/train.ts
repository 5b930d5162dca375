import { Command, InvalidArgumentError } from "commander";
import type { TrainingReport } from "../ml/difficulty/report.js";
import { analyzeFiles } from "./analyze.js";
import { withInference } from "./support/inference.js";
import { attemptsOption } from "./support/input-files.js";
import { type ShowProgress, withProgress } from "./support/progress.js";
import { printable, printJson } from "./support/terminal.js";

interface Options {
  out: string;
  attempts: string;
  topLayers: number;
  json?: boolean;
}

export const trainCommand = new Command("train")
  .description("train a difficulty model for `analyze --model`")
  .argument("<file...>", "questions with their responses, or with a known errorRate or level")
  .requiredOption(
    "--out <dir>",
    "the folder for the model; one there for the same questions stays unless the new one does better",
  )
  .option("--top-layers <count>", "how many of the encoder's top layers ORMS-BERT trains", wholeNumber, 0)
  .addOption(attemptsOption())
  .option("--json", "print one JSON document")
  .action(async (files: string[], options: Options) => {
    const { warnings, ...report } = await withProgress((show) => train(files, options, show));
    if (options.json) return printJson({ ...report, warnings });
    for (const line of [...describe(report, options.out), ...warnings]) console.log(printable(line));
  });

function wholeNumber(text: string): number {
  if (!/^\d{1,2}$/.test(text)) throw new InvalidArgumentError("Give a whole number, such as 1.");
  return Number(text);
}

async function train(
  files: string[],
  { out, attempts, topLayers }: Options,
  show: ShowProgress,
): Promise<TrainingReport & { warnings: string[] }> {
  const [
    { contest, onScalesOf },
    { encodeQuestions },
    { tooFewQuestions, trainingReport },
    { rivalOf, runTraining },
    folder,
  ] = await Promise.all([
    import("../ml/difficulty/contest.js"),
    import("../ml/difficulty/index.js"),
    import("../ml/difficulty/report.js"),
    import("../ml/difficulty/run-training.js"),
    import("./support/model-folder.js"),
  ]);
  await folder.checkFolder(out);
  return withInference(show, async (inference) => {
    const early: ShowProgress = (step, done) => show(step, done && 0.4 * done);
    const fit = await analyzeFiles(files, { attempts, method: "bayes" }, early, inference);
    if (!fit.model) throw tooFewQuestions();
    const questions = fit.dataset.questions.map(({ content }) => content);
    const model = await runTraining(
      inference,
      { model: fit.model, questions, encodings: fit.encodings, targets: fit.targets },
      { topLayers, onProgress: (done, step) => show(step, 0.4 + 0.6 * done) },
    );

    // A model that cannot be read is no loss.
    const current = rivalOf(inference, (await folder.readModel(out).catch(() => null))?.model);
    const outcome = contest(
      current && onScalesOf(model, current),
      model,
      questions,
      current && (await encodeQuestions(inference, questions, "bulk", current)),
    );
    const { scales, prior, warnings } = fit.analysis;
    if (outcome.replaced) folder.writeModel(out, { model, trainedOn: { scales, prior } });
    return { ...trainingReport(model, outcome), warnings: warnings.map(({ message }) => message) };
  });
}

function describe(report: TrainingReport, folder: string): string[] {
  const { model, questions, spearman, rmse, baselineRmse, coverage, members, replaced, compared } = report;
  const errors = compared && `(${compared.newError.toFixed(2)} logits against ${compared.oldError.toFixed(2)})`;
  return [
    `Trained ${model} on ${questions} questions. On questions that were held out:`,
    `  Typical error (RMSE)      ${rmse.toFixed(2)} logits, against ${baselineRmse.toFixed(2)} for guessing the mean`,
    ...members.map(
      ({ name, rmse, share }) => `    ${`${name} alone`.padEnd(24)}${rmse.toFixed(2)}, with a share of ${share}`,
    ),
    `  Rank correlation          ${spearman?.toFixed(2) ?? "none"}`,
    `  Inside the 95% interval   ${Math.round(100 * coverage)}%`,
    ...(rmse < 0.99 * baselineRmse ? [] : ["The text of these questions says little about their difficulty so far."]),
    replaced
      ? `Saved it in ${folder}${errors ? `, since it did better than the model there ${errors}` : ""}.`
      : `Kept the model in ${folder}, since the new one did no better ${errors}.`,
  ];
}
