import { isUsablePrior, PRIOR_RULE } from "../../domain/calibration.js";
import type { DatasetQuestion, InputFile } from "../../domain/dataset.js";
import type { Normal } from "../../domain/difficulty.js";
import { FileError } from "../../domain/errors.js";
import { quoted } from "../../domain/phrases.js";
import { SourceFile } from "../source-file.js";
import { parseNumber } from "../table/numbers.js";
import { cellAt, columnOf, findHeader, place } from "../table/table.js";

/** By question index, from a table with the columns id, mean and sd. */
export async function readPriors(file: InputFile, questions: DatasetQuestion[]): Promise<(Normal | null)[]> {
  const table = await new SourceFile(file).table();
  const layout =
    table &&
    findHeader(table, (header) => {
      const [id, mean, sd] = [["id", "questionid"], ["mean"], ["sd"]].map((keys) => columnOf(header, keys));
      return Math.min(id, mean, sd) < 0 ? null : { header, id, mean, sd };
    });
  if (!layout) throw new FileError(file.name, null, "a table of priors needs the columns id, mean and sd.");

  const indexOf = new Map(questions.map(({ id }, index) => [id, index]));
  const priors = questions.map((): Normal | null => null);
  table.forEachRow(layout.header, (row) => {
    const id = cellAt(row, layout.id);
    const index = indexOf.get(id);
    if (index === undefined)
      throw new FileError(file.name, place(row, layout.id), `no question has the id ${quoted(id)}.`);
    if (priors[index]) throw new FileError(file.name, place(row, layout.id), `${quoted(id)} already has a prior.`);
    const [mean, sd] = [layout.mean, layout.sd].map((column) => parseNumber(cellAt(row, column)) ?? NaN);
    if (!isUsablePrior({ mean, sd })) throw new FileError(file.name, `row ${row.number}`, PRIOR_RULE.replace("A", "a"));
    priors[index] = { mean, sd };
  });
  return priors;
}
