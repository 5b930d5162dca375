import { Command } from "commander";
import type { AnalysisResult } from "../analysis/analyze.js";
import type { Dataset } from "../domain/dataset.js";
import { DEFAULT_LEVEL_CUTS } from "../domain/difficulty.js";
import type { QuestionEncodings } from "../ml/difficulty/index.js";
import type { Inference } from "../ml/runtime/inference.js";
import { analysisJson, analysisText } from "./analyze-output.js";
import { checkOut, outOption, writeOut } from "./out.js";
import { bloomHintsOf, materialOption, readCourse } from "./materials.js";
import {
  type CalibrationOptions,
  calibrationRequest,
  type StudentGroups,
  withCalibrationOptions,
} from "./support/calibration-options.js";
import { withInference } from "./support/inference.js";
import { type ShowProgress, withProgress } from "./support/progress.js";

interface Options extends CalibrationOptions {
  json?: boolean;
  out?: string[];
  material?: string[];
  model?: string;
}

export const analyzeCommand = withCalibrationOptions(new Command("analyze"))
  .description("estimate each question's difficulty, and find the broken ones")
  .argument("<file...>", "any mix of supported files")
  .addOption(materialOption())
  .option("--model <dir>", "predict with a model that `itemwise train` wrote")
  .addOption(outOption())
  .option("--json", "print one JSON document")
  .action(async (files: string[], options: Options) => {
    await checkOut(options.out, [...files, ...(options.material ?? [])]);
    const { dataset, analysis, groups, model, encodings } = await withProgress((show) =>
      withInference(show, (inference) => analyzeFiles(files, options, show, inference)),
    );
    await writeOut(options.out, files, dataset, analysis);
    const { reasonsOf } = await import("../ml/difficulty/reasons.js");
    const reasons = analysis.questions.map(({ id, content, difficulty, prediction }, row) =>
      prediction && difficulty.basis !== "MEASURED"
        ? // Only a stated question can be among those learned; a draft may share its id with one from another file.
          reasonsOf(model, content, encodings?.optionCosines[row], difficulty.basis === "STATED" ? id : null)
        : null,
    );
    console.log(
      options.json ? analysisJson(dataset, analysis, groups, reasons) : analysisText(analysis, groups, reasons),
    );
  });

export async function analyzeFiles(
  files: string[],
  options: Options,
  show: ShowProgress,
  inference: Inference,
): Promise<AnalysisResult & { dataset: Dataset; encodings: QuestionEncodings | null; groups: StudentGroups }> {
  show("Reading the files", 0.05);
  const saved =
    options.model === undefined ? null : await (await import("./support/model-folder.js")).readModel(options.model);
  const [{ dataset, materials }, { analyze }, { encodeDataset }] = await Promise.all([
    readCourse(files, options.material),
    import("../analysis/analyze.js"),
    import("../analysis/encode-dataset.js"),
  ]);
  const { settings, groups } = await calibrationRequest(dataset, options);
  show("Reading the questions", 0.4);
  const encoded = await encodeDataset(inference, dataset, () => inference.ready(), { model: saved?.model });
  show("Estimating difficulties", 0.7);
  const bloomHints = await bloomHintsOf(dataset, materials);
  const result = analyze(dataset, encoded, { ...settings, levelCuts: DEFAULT_LEVEL_CUTS, bloomHints, ...saved });
  return { dataset, ...result, model: saved?.model ?? result.model, encodings: encoded.questions, groups };
}
