import { UserError } from "../domain/errors.js";
import { counted } from "../domain/phrases.js";
import type { ExportFormat } from "./export-formats.js";
import type { WrittenFile } from "./question-export.js";
import type { Results } from "./results/results.js";

/** Every file that leaves Itemwise, for the command line and the server alike. */
export async function writeExport(format: ExportFormat, results: Results): Promise<WrittenFile> {
  if (format === "CSV") return { bytes: (await import("./results/csv.js")).resultsCsv(results), warnings: [] };
  if (format === "XLSX") return { bytes: (await import("./results/xlsx.js")).resultsXlsx(results), warnings: [] };
  if (format === "HTML") return { bytes: (await import("./results/report.js")).resultsReport(results), warnings: [] };

  const questions = results.questions.filter(({ content }) => content.text !== "");
  if (questions.length === 0) {
    throw new UserError(
      "NO_QUESTIONS",
      "No question here has its text, so there is none to export. Add a quiz backup or a file of questions.",
    );
  }
  const write =
    format === "MOODLE_XML"
      ? (await import("./moodle-xml/write.js")).writeMoodleXml
      : (await import("./qti/write.js")).writeQti;
  const { bytes, warnings } = write({ ...results, questions });
  const bare = results.questions.length - questions.length;
  if (bare > 0)
    warnings.push({
      code: "NO_TEXT",
      message: `Left out ${counted(bare, "question")} known only as a column of marks.`,
    });
  return { bytes, warnings };
}
