import { Command } from "commander";
import { calibrationJson, calibrationText } from "./calibrate-output.js";
import { type CalibrationOptions, calibrationRequest, withCalibrationOptions } from "./support/calibration-options.js";
import { readDataset } from "./support/input-files.js";
import { withProgress } from "./support/progress.js";

export const calibrateCommand = withCalibrationOptions(new Command("calibrate"))
  .description("fit the Rasch model alone, with every statistic of the questions and students")
  .argument("<file...>", "any mix of supported files")
  .option("--json", "print one JSON document")
  .action(async (files: string[], options: CalibrationOptions & { json?: boolean }) => {
    const output = await withProgress(async (show) => {
      show("Reading the files", 0.05);
      const [dataset, { calibrateCourse }] = await Promise.all([
        readDataset(files),
        import("../analysis/calibration/calibrate-course.js"),
      ]);
      const { settings, groups } = await calibrationRequest(dataset, options);
      show("Calibrating", 0.5);
      const calibration = calibrateCourse(dataset, settings);
      const warnings = [...dataset.warnings, ...calibration.warnings];
      return (options.json ? calibrationJson : calibrationText)(dataset, { ...calibration, warnings }, groups);
    });
    console.log(output);
  });
