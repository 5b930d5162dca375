import { DatasetBuilder } from "../domain/dataset-builder.js";
import { ResponseStatus, type Dataset, type InputFile } from "../domain/dataset.js";
import { FileError, UserError, type Notice } from "../domain/errors.js";
import type { FileSummary } from "../domain/import.js";
import { gapsIn } from "./join/gaps.js";
import { joinDatasets, withDistinctIds } from "./join/join.js";
import { checkLimit } from "./limits.js";
import type { Reader } from "./reader.js";
import { READERS } from "./readers.js";
import { SourceFile } from "./source-file.js";
import { unrecognised } from "./wrong-files.js";

/** Reads any mix of files, in any order, into one dataset. Throws `FileError` for a file that it cannot use. */
export async function readFiles(files: InputFile[]): Promise<Dataset> {
  const { dataset } = await readAndJoin(files);
  dataset.warnings.push(...gapsIn(dataset, [...dataset.quizzes.keys()]));
  return dataset;
}

/** Says nothing yet of what the files leave unknown, since a stored course may know it. */
export async function readAndJoin(files: InputFile[]): Promise<{ dataset: Dataset; files: FileSummary[] }> {
  if (files.length === 0) throw new UserError("NO_FILES", "Give at least one file.");
  checkLimit(files.at(-1)!.name, "files", files.length);
  const warnings: Notice[] = [];
  const readable: { file: SourceFile; reader: Reader }[] = [];
  for (const file of files) readable.push(...(await recognise(file, warnings)));

  const parts: Dataset[] = [];
  const summaries: FileSummary[] = [];
  for (const { file, reader } of readable) {
    const part = await reader.read(
      file,
      readable.map(({ file }) => file),
    );
    checkLimit(file.name, "questions", part.questions.length);
    parts.push(part);
    summaries.push({
      name: file.name,
      format: reader.format,
      questions: part.questions.filter((question) => question.supersededBy === null).length,
      students: part.students.length,
      attempts: part.attempts.length,
    });
  }
  const dataset = joinParts(parts);
  dataset.warnings.push(...warnings);
  return { dataset, files: summaries };
}

/** A workbook may hold notes beside its data, so it is enough that one of its sheets is known. */
async function recognise(input: InputFile, warnings: Notice[]): Promise<{ file: SourceFile; reader: Reader }[]> {
  checkLimit(input.name, "fileBytes", input.bytes.length);
  if (input.bytes.length === 0) throw new FileError(input.name, null, "it is empty.");
  const whole = new SourceFile(input);
  const known = [];
  for (const file of await whole.sheets()) {
    const reader = await readerOf(file);
    if (reader) known.push({ file, reader });
    else
      warnings.push({ code: "LEFT_OUT", message: `${file.name} holds nothing that Itemwise reads, and was left out.` });
  }
  if (known.length === 0) throw await unrecognised(whole);
  return known;
}

async function readerOf(file: SourceFile): Promise<Reader | null> {
  for (const reader of READERS) if (await reader.recognises(file)) return reader;
  return null;
}

/**
 * The result does not depend on the order of the files. Those that define questions come first, the fullest leading.
 * An LMS's reports are joined to each other before that, since together they are the better proof of their quiz.
 */
function joinParts(parts: Dataset[]): Dataset {
  const [first] = parts;
  // Bare marks gain nothing from a join, and are the largest files.
  const bare = first.responses.text === null && first.questions.every((question) => question.placeholder);
  if (parts.length === 1 && (bare || first.quizzes.every((quiz) => quiz.source === "FILE"))) {
    return { ...first, questions: withDistinctIds(first.questions) };
  }
  const isDefinition = ({ questions }: Dataset): boolean =>
    questions.some((one) => !one.placeholder && !one.provisional);
  const isReport = (part: Dataset): boolean =>
    !isDefinition(part) && part.attempts.length > 0 && part.quizzes.every((quiz) => quiz.source !== "FILE");
  const join = (base: Dataset, incoming: Dataset): Dataset => joinDatasets(base, incoming, { together: true }).dataset;

  const definitions = sortedBy(parts.filter(isDefinition), (part) => [
    -part.quizzes.length,
    -detailOf(part),
    latestIn(part),
  ]);
  const reports = sortedBy(parts.filter(isReport), (part) => [
    Number(Boolean(part.attempts[0].answersOnly)),
    latestIn(part),
    marksIn(part),
  ]);
  const others = sortedBy(
    parts.filter((part) => !isDefinition(part) && !isReport(part)),
    (part) => [Number(part.attempts.length === 0)],
  );
  const ordered = [...definitions, ...(reports.length > 0 ? [reports.reduce(join)] : []), ...others];
  return ordered.length > 1
    ? ordered.reduce(join)
    : reports.length > 1
      ? ordered[0]
      : join(new DatasetBuilder().build(), ordered[0]);
}

function sortedBy(parts: Dataset[], ranksOf: (part: Dataset) => number[]): Dataset[] {
  return parts
    .map((part) => ({ part, ranks: ranksOf(part) }))
    .sort((a, b) => a.ranks.map((rank, at) => rank - b.ranks[at]).find(Boolean) ?? 0)
    .map(({ part }) => part);
}

/** How much a file says of each question: Moodle XML more than GIFT, and GIFT more than Aiken. */
function detailOf({ questions }: Dataset): number {
  const fields = questions.flatMap(({ content }) => [
    content.html,
    content.explanation,
    content.chapter,
    content.keywords[0],
    content.referenceAnswers[0],
  ]);
  return fields.filter(Boolean).length / questions.length;
}

/** Of two exports with the same attempts, the one with more marks is the later. */
function marksIn({ responses }: Dataset): number {
  return responses.status.reduce((count, status) => count + Number(status === ResponseStatus.MARKED), 0);
}

function latestIn({ attempts }: Dataset): number {
  return attempts.reduce((latest, attempt) => Math.max(latest, attempt.startedAt ?? 0), 0);
}
