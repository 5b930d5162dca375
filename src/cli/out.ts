import { access, constants, stat, writeFile } from "node:fs/promises";
import { basename, dirname, extname } from "node:path";
import { Option } from "commander";
import type { Analysis } from "../domain/analysis.js";
import type { Dataset } from "../domain/dataset.js";
import { UserError } from "../domain/errors.js";
import { EXPORT_FORMATS, type ExportFormat } from "../formats/export-formats.js";
import type { Results } from "../formats/results/results.js";
import { printable } from "./support/terminal.js";

const KINDS = "results as .html, .csv or .xlsx; questions as .xml (Moodle) or .zip (Canvas QTI)";

export function outOption(): Option {
  return new Option("--out <file>", `also write a file, and may be repeated: ${KINDS}`).argParser(
    (path, earlier: string[] = []) => [...earlier, path],
  );
}

/** Finds what would go wrong before the analysis, which can take a while. */
export async function checkOut(paths: string[] = [], inputs: string[]): Promise<void> {
  for (const path of paths) {
    formatOf(path);
    await checkWritable(path, inputs);
  }
}

export async function checkWritable(path: string, inputs: string[]): Promise<void> {
  const identity = (path: string): Promise<string | null> =>
    stat(path).then(
      ({ dev, ino }) => `${dev}:${ino}`,
      () => null,
    );
  await access(dirname(path), constants.W_OK).catch(() => {
    throw new UserError("BAD_OUT", `Cannot write ${path}: its folder does not exist, or you may not write there.`);
  });
  const existing = await identity(path);
  if (existing !== null && (await Promise.all(inputs.map(identity))).includes(existing)) {
    throw new UserError(
      "BAD_OUT",
      `${path} is one of the files to analyse, and would be overwritten. Choose another name.`,
    );
  }
}

export async function writeOut(
  paths: string[] = [],
  inputs: string[],
  dataset: Dataset,
  analysis: Analysis,
): Promise<void> {
  // A report gets passed around, and should not show the folders of whoever made it.
  const withoutFolders = (message: string): string =>
    inputs.reduce((text, input) => text.split(input).join(basename(input)), message);
  const shareable = {
    ...analysis,
    warnings: analysis.warnings.map(({ code, message }) => ({ code, message: withoutFolders(message) })),
  };
  for (const path of paths) {
    const { writeExport } = await import("../formats/write-export.js");
    const { bytes, warnings } = await writeExport(formatOf(path), await resultsOf(path, dataset, shareable));
    await writeFile(path, bytes);
    for (const line of [`Wrote ${path}`, ...warnings.map(({ message }) => `- ${message}`)])
      console.error(printable(line));
  }
}

function formatOf(path: string): ExportFormat {
  const extension = extname(path)
    .toLowerCase()
    .replace(/^\.htm$/, ".html");
  const format = (Object.keys(EXPORT_FORMATS) as ExportFormat[]).find(
    (name) => EXPORT_FORMATS[name].extension === extension,
  );
  if (format === undefined)
    throw new UserError("BAD_OUT", `Cannot tell what to write to ${path}. --out writes ${KINDS}.`);
  return format;
}

async function resultsOf(
  path: string,
  dataset: Dataset,
  { questions: analyzed, abilities, ...summary }: Analysis,
): Promise<Results> {
  const { inQuiz } = await import("../formats/question-export.js");
  const byIndex = analyzed.map((question, index) =>
    question.superseded ? undefined : { ...question, aliases: dataset.questions[index].aliases },
  );
  const questions = byIndex.filter((question) => question !== undefined);
  const quiz = dataset.quizzes.length === 1 ? dataset.quizzes[0] : null;
  // Canvas can take a quiz whole. Moodle XML holds only a bank, where the chapters matter more.
  const test = quiz && formatOf(path) === "CANVAS_QTI" ? inQuiz(quiz.items, (index) => byIndex[index]) : null;
  const whole = test?.length === questions.length;
  return {
    name: quiz?.name ?? basename(path, extname(path)),
    kind: whole ? "TEST" : "BANK",
    questions: whole ? test : questions,
    images: dataset.images,
    createdAt: new Date(),
    summary,
    students: dataset.students.flatMap(({ id, name, sections }, index) => {
      const ability = abilities[index];
      return ability ? [{ id, name, sections, ability }] : [];
    }),
  };
}
