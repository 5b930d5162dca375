import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import Papa from "papaparse";
import type { BloomProcess } from "../../src/domain/bloom.js";
import { tokens } from "../../src/ml/text/ngrams.js";

export interface ExamQuestion {
  text: string;
  process: BloomProcess;
  /** Half of the questions, chosen by a hash of their words, are never read or trained on. */
  heldOut: boolean;
}

/** The set uses the names of the 1956 taxonomy. */
const REVISED: Record<string, BloomProcess> = {
  knowledge: "REMEMBER",
  comprehension: "UNDERSTAND",
  application: "APPLY",
  analysis: "ANALYZE",
  evaluation: "EVALUATE",
  synthesis: "CREATE",
};

export function wordsOf(text: string): string[] {
  return tokens(text).filter((token) => /[\p{L}\p{N}]/u.test(token));
}

/** Reads `data/DASQBT/train.csv` of the repository Jiho-YesNLP/QYTL. */
export function examQuestions(path: string): ExamQuestion[] {
  const { data } = Papa.parse<string[]>(readFileSync(path, "utf8"), { skipEmptyLines: true });
  return data.slice(1).map(([text, level]) => {
    const process = REVISED[level.trim().toLowerCase()];
    if (!process) throw new Error(`${path} has the unknown level "${level}".`);
    return { text, process, heldOut: hash("sha256", wordsOf(text).join(" "), "buffer")[0] % 2 === 1 };
  });
}
