import type { Command } from "commander";
import { keepFairSample } from "../../analysis/marking/fair-sample.js";
import { CALIBRATION_METHODS, type CalibrationMethod, type CalibrationSettings } from "../../domain/calibration.js";
import type { AttemptRule, Dataset } from "../../domain/dataset.js";
import { UserError } from "../../domain/errors.js";
import { quoted } from "../../domain/phrases.js";
import { attemptsOption, choiceOption, readInput } from "./input-files.js";

export interface CalibrationOptions {
  method: string;
  attempts: string;
  exclude?: string[];
  for?: string[];
  anchors?: string;
  priors?: string;
}

/** The indices of the students behind each name that `--for` gave. */
export type StudentGroups = Map<string, number[]>;

const another = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function withCalibrationOptions(command: Command): Command {
  return command
    .addOption(choiceOption("--method <method>", "the Rasch estimator", CALIBRATION_METHODS))
    .addOption(attemptsOption())
    .option(
      "--exclude <question>",
      "leave this question, by id or name, out of all other figures (repeatable)",
      another,
    )
    .option(
      "--for <students>",
      "also give each difficulty for this student, by id, or this section (repeatable)",
      another,
    )
    .option("--anchors <file>", "keep the scale of this earlier --json output")
    .option("--priors <file>", "a table of id, mean and sd in logits, for the Bayesian method");
}

/** Also changes the dataset as the server would: it marks the excluded questions, and evens out half-marked ones. */
export async function calibrationRequest(
  dataset: Dataset,
  options: CalibrationOptions,
): Promise<{ settings: CalibrationSettings; groups: StudentGroups }> {
  for (const name of options.exclude ?? []) exclude(dataset, name);
  keepFairSample(dataset.responses, new Uint8Array(dataset.responses.status.length), dataset);
  const settings: CalibrationSettings = {
    method: options.method.toUpperCase() as CalibrationMethod,
    attemptRule: options.attempts.toUpperCase() as AttemptRule,
  };
  if (options.anchors) {
    const { readAnchors } = await import("../../formats/calibration/anchors.js");
    settings.anchors = await readAnchors(await readInput(options.anchors), dataset.questions);
  }
  if (options.priors) {
    const { readPriors } = await import("../../formats/calibration/priors.js");
    settings.priors = await readPriors(await readInput(options.priors), dataset.questions);
  }
  return { settings, groups: new Map((options.for ?? []).map((name) => [name, studentsNamed(dataset, name)])) };
}

function exclude({ questions }: Dataset, name: string): void {
  const byId = questions.filter(({ id }) => id === name);
  const named =
    byId.length > 0
      ? byId
      : questions.filter(({ content, supersededBy }) => content.name === name && supersededBy === null);
  if (named.length !== 1) {
    const problem = named.length === 0 ? "No question has the id or name" : "Several questions have the name";
    throw new UserError("NOT_FOUND", `${problem} ${quoted(name)}. Give --exclude an id from the --json output.`);
  }
  const index = questions.indexOf(named[0]);
  for (const question of questions) question.excluded ||= question === named[0] || question.supersededBy === index;
}

function studentsNamed({ students }: Dataset, name: string): number[] {
  const found = students.flatMap(({ id, sections }, index) => (id === name || sections.includes(name) ? index : []));
  if (found.length === 0)
    throw new UserError("NOT_FOUND", `No student has the id ${quoted(name)}, and no section has that name.`);
  return found;
}
