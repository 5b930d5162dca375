import type { Dataset, InputFile } from "../../domain/dataset.js";
import { joinDatasets } from "../join/join.js";
import { readFiles } from "../read-files.js";
import { NoAttemptsError } from "./attempts.js";

/** A quiz's questions, with the answers in a report that is known to be that quiz's. */
export async function withCanvasReport(quiz: Dataset, report: InputFile): Promise<Dataset> {
  try {
    return joinDatasets(quiz, await readFiles([report]), { together: true, quiz: 0 }).dataset;
  } catch (error) {
    if (error instanceof NoAttemptsError) return quiz;
    throw error;
  }
}
