import { readFileSync } from "node:fs";
import { referenceData } from "./reference-data.js";
import type { ScoreRows } from "./score-datasets.js";

export const RASCH_SETS = [
  "lsat7",
  "mathexam",
  "fims-dif",
  "verbal-aggression",
  "sat12-options",
  "timss07-booklets",
  "timss11-booklets",
];

/** These files have a header, an id in the first column, and no quoting. */
export function referenceTable(set: string, file: string): { columns: string[]; rows: string[][] } {
  const lines = readFileSync(referenceData("rasch", set, file), "utf8")
    .trimEnd()
    .split(/\r?\n/);
  const [columns, ...rows] = lines.map((line) => line.split(",").slice(1));
  return { columns, rows };
}

export function referenceScores(set: string): { ids: string[]; rows: ScoreRows } {
  const { columns, rows } = referenceTable(set, "responses.csv");
  return { ids: columns, rows: rows.map((row) => row.map((cell) => (cell === "" ? null : Number(cell)))) };
}
