import { writeFile } from "node:fs/promises";
import { extname } from "node:path";
import {
  fileQuestions,
  loopWith,
  nextBatch,
  writtenAnswers,
  type FileResponse,
} from "../analysis/marking/file-marking.js";
import { gradebookOf, type GradebookFile } from "../analysis/marking/gradebook.js";
import { marksOf } from "../analysis/marking/loop.js";
import { nearMisses } from "../analysis/marking/near-misses.js";
import { worthByQuiz } from "../analysis/calibration/counted-responses.js";
import { ResponseStatus, type Dataset } from "../domain/dataset.js";
import { UserError } from "../domain/errors.js";
import type { MarkRow } from "../domain/marking.js";
import { readMarkingSheet, writeMarkingSheet } from "../formats/marking-sheet.js";
import { GradingModels } from "../ml/grading/models.js";
import { inferenceSettings } from "../ml/runtime/settings.js";
import type { GradeOptions } from "./grade.js";
import { gradingJson, gradingText, sheetRows, type Grading } from "./grade-output.js";
import { checkWritable } from "./out.js";
import { withInference } from "./support/inference.js";
import { readDataset, readInput } from "./support/input-files.js";
import { withProgress, type ShowProgress } from "./support/progress.js";
import { printable, printJson } from "./support/terminal.js";

export async function gradeFiles(files: string[], options: GradeOptions): Promise<void> {
  await checkOptions(files, options);
  const grading = await withProgress((show) => grade(files, options, show));
  const gradebook = options.gradebook ? gradebookFrom(grading, options) : null;
  const json = gradingJson(grading);
  if (options.out) {
    const lines = (values: object[]): string => values.map((value) => `${JSON.stringify(value)}\n`).join("");
    const kind = extname(options.out).toLowerCase();
    await writeFile(
      options.out,
      kind === ".csv" ? writeMarkingSheet(sheetRows(grading)) : lines(kind === ".json" ? [json] : json.suggestions),
    );
    console.error(printable(`Wrote ${options.out}`));
  }
  if (gradebook) {
    await writeFile(options.gradebook!, gradebook.csv);
    const notes = [
      `Wrote ${options.gradebook}. ${gradebook.instructions}`,
      ...gradebook.warnings.map(({ message }) => `- ${message}`),
    ];
    for (const note of notes) console.error(printable(note));
  }
  if (options.json) printJson(json);
  else console.log(gradingText(grading));
}

async function checkOptions(
  files: string[],
  { out, marks, gradebook, approve, acceptNearMisses, outOf }: GradeOptions,
): Promise<void> {
  if (!gradebook && (approve || acceptNearMisses || outOf)) {
    throw new UserError(
      "BAD_OPTIONS",
      "--approve, --accept-near-misses and --out-of shape the gradebook file. Name one with --gradebook.",
    );
  }
  const isSheet = /\.csv$/i.test(out ?? "");
  if (out && !isSheet && !/\.jsonl?$/i.test(out))
    throw new UserError("BAD_OUT", `Cannot tell what to write to ${out}. --out writes .csv, .json or .jsonl.`);
  if (out && out === gradebook) throw new UserError("BAD_OUT", "Give --out and --gradebook different files.");
  const kept = marks ? [...files, marks] : files;
  // A new sheet holds all the marks of the old one, so it may replace it.
  if (out) await checkWritable(out, isSheet ? files : kept);
  if (gradebook) await checkWritable(gradebook, kept);
}

async function grade(files: string[], options: GradeOptions, show: ShowProgress): Promise<Grading> {
  show("Reading the files", 0);
  const dataset = await readDataset(files);
  const written = writtenAnswers(dataset);
  if (written.size === 0) {
    throw new UserError(
      "NO_ANSWERS",
      "These files hold no written answers. Add the quiz's responses, such as Moodle's Responses report.",
    );
  }
  const byId = new Map(
    [...written].flatMap(([index, all]) =>
      all.map((each) => [`${dataset.questions[index].id}\n${each.id}`, each] as const),
    ),
  );
  const read = async (path: string): Promise<Map<FileResponse, MarkRow>> => {
    const marks = await readMarkingSheet(await readInput(path), (id, question) => byId.get(`${question}\n${id}`));
    const isNew = ([{ share, maxScore }, { score }]: [FileResponse, MarkRow]): boolean =>
      share === null || Math.abs(share * maxScore - score) > 1e-6;
    return new Map([...marks].filter(isNew));
  };
  const marks = options.marks ? await read(options.marks) : new Map<FileResponse, MarkRow>();
  if (options.out && options.out !== options.marks && /\.csv$/i.test(options.out)) {
    const earlier = await read(options.out).catch(() => marks);
    if ([...earlier.keys()].some((response) => !marks.has(response))) {
      throw new UserError(
        "BAD_OUT",
        `${options.out} holds marks of yours that would be lost. Add --marks ${options.out} to keep them.`,
      );
    }
  }

  const questions = await withInference(show, async (inference) => {
    const models = new GradingModels(inference, { ...inferenceSettings(process.env), onProgress: show });
    try {
      const prepared = await fileQuestions(dataset, written, models.encode.bind(models), (done, total) =>
        show("Reading the answers", done / total),
      );
      const { state, message } = inference.status();
      if (state === "UNAVAILABLE") dataset.warnings.push({ code: "ENCODER_UNAVAILABLE", message });
      return prepared;
    } finally {
      await models.close();
    }
  });
  const loop = loopWith(questions, marks);
  const misses = [...written].flatMap(([index, responses]) =>
    nearMisses(
      dataset.questions[index].content,
      responses.filter((each) => !marks.has(each)),
    ).map((miss) => ({ ...miss, index })),
  );
  return { dataset, loop, marks, batch: nextBatch(loop), nearMisses: misses };
}

function gradebookFrom(
  { dataset, loop, marks, nearMisses }: Grading,
  { approve, acceptNearMisses, outOf }: GradeOptions,
): GradebookFile {
  const taken = new Set(dataset.attempts.map(({ quiz }) => quiz));
  if (taken.size > 1)
    throw new UserError("BAD_OPTIONS", "A gradebook file is for one quiz, and these files hold several.");
  const scores = new Map<number, number>([...marks].map(([{ row }, { score }]) => [row, score]));
  for (const { response, share, confident } of loop.pending) {
    if (approve === "all" || (approve && confident)) scores.set(response.row, marksOf(share, response.maxScore));
  }
  for (const { responses, credit } of acceptNearMisses ? nearMisses : []) {
    for (const { row, maxScore } of responses) scores.set(row, credit * maxScore);
  }
  return gradebookOf(dataset.quizzes[[...taken][0]], attemptTotals(dataset, scores), outOf ?? null);
}

/** `scores` overrides the dataset's, by row. */
function attemptTotals(dataset: Dataset, scores: Map<number, number>): Parameters<typeof gradebookOf>[1] {
  const { start, question, status, score } = dataset.responses;
  const worth = worthByQuiz(dataset);
  return dataset.attempts.flatMap(({ quiz, student, finished }, attempt) => {
    const totals = { student: dataset.students[student], total: 0, maxScore: 0, awaiting: false };
    for (let row = start[attempt]; row < start[attempt + 1]; row++) {
      totals.total += scores.get(row) ?? score[row];
      totals.maxScore += worth[quiz][question[row]];
      totals.awaiting ||= status[row] === ResponseStatus.AWAITING_MARK && !scores.has(row);
    }
    return finished ? [totals] : [];
  });
}
