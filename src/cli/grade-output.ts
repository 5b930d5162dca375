import { percent } from "../analysis/flags/wording.js";
import type { FileQuestion, FileResponse, FileSuggestion } from "../analysis/marking/file-marking.js";
import { marksOf, type MarkingLoop, type TaskKind } from "../analysis/marking/loop.js";
import type { NearMiss } from "../analysis/marking/near-misses.js";
import type { Dataset } from "../domain/dataset.js";
import type { MarkRow } from "../domain/marking.js";
import type { SheetRow } from "../formats/marking-sheet.js";
import { counted, quoted } from "../domain/phrases.js";
import { DOUBTS } from "../ml/grading/guards.js";
import { partsOf } from "../ml/grading/prepare.js";
import { formatTable, printable } from "./support/terminal.js";

export interface Grading {
  dataset: Dataset;
  loop: MarkingLoop<FileQuestion>;
  /** From `--marks`. */
  marks: Map<FileResponse, MarkRow>;
  batch: Map<FileResponse, TaskKind>;
  nearMisses: (NearMiss<FileResponse> & { index: number })[];
}

const MOST_ROWS_SHOWN = 25;

function nearestOf({ question, nearest }: FileSuggestion): FileResponse | undefined {
  return question.responses.find(({ answer, share }) => answer === nearest?.answer && share === nearest.share);
}

function scoreOf({ share, response }: FileSuggestion): number {
  return marksOf(share, response.maxScore);
}

function reasonsOf(suggestion: FileSuggestion): string {
  const { question, response, doubt, basis } = suggestion;
  if (basis === "MARKED") return "The same answer has been marked.";
  const nearest = nearestOf(suggestion);
  const parts = partsOf(question.grader.question, response.answer);
  const titles = { CONTRADICTED: "Contradicts", MISSING: "Misses", COVERED: "Covers" };
  return [
    doubt && DOUBTS[doubt],
    ...Object.entries(titles).flatMap(([kind, title]) => {
      const texts = parts.filter(({ verdict }) => verdict === kind).map(({ text }) => quoted(text));
      return texts.length > 0 ? [`${title} ${texts.join(", ")}.`] : [];
    }),
    nearest && `Most like ${quoted(nearest.text)}, which got ${marksOf(nearest.share!, nearest.maxScore)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function gradingJson({ dataset, loop, batch, nearMisses }: Grading): {
  suggestions: object[];
  [field: string]: unknown;
} {
  const suggestions = loop.pending
    .toSorted((a, b) => a.response.row - b.response.row)
    .map((suggestion) => {
      const { question, response, confidence, confident, doubt } = suggestion;
      return {
        answerId: response.id,
        questionId: dataset.questions[question.index].id,
        studentId: dataset.students[dataset.attempts[response.attempt].student].id,
        score: scoreOf(suggestion),
        maxScore: response.maxScore,
        confidence: Number(confidence.toFixed(4)),
        confident,
        doubt,
        parts: partsOf(question.grader.question, response.answer),
        nearestMarked: nearestOf(suggestion)?.id ?? null,
      };
    });
  return {
    suggestions,
    questions: loop.questions.map(({ index, depth, grader }) => ({
      id: dataset.questions[index].id,
      model: grader.question.model,
      depth,
    })),
    advice: loop.advice(),
    agreement: loop.agreement,
    next: [...batch].map(([{ id }, kind]) => ({ answerId: id, kind })),
    nearMisses: nearMisses.map(({ index, responses, ...miss }) => {
      return { questionId: dataset.questions[index].id, ...miss, answerIds: responses.map(({ id }) => id) };
    }),
    warnings: dataset.warnings,
  };
}

/** What is to be marked comes first. A spot check shows no suggestion until it is marked, lest that sway the marker. */
export function sheetRows({ dataset, loop, batch, marks }: Grading): SheetRow[] {
  const suggestions = new Map(loop.pending.map((suggestion) => [suggestion.response, suggestion]));
  const rows = loop.questions.flatMap(({ index, responses }) =>
    responses.map((response): SheetRow => {
      const { id, text, maxScore, share, checked } = response;
      const isCheck = batch.get(response) === "SPOT_CHECK" || checked !== null;
      const shown = isCheck ? undefined : suggestions.get(response);
      const confidence = (shown ?? checked)?.confidence;
      return {
        id,
        questionId: dataset.questions[index].id,
        studentId: dataset.students[dataset.attempts[response.attempt].student].id,
        task: isCheck ? "spot check" : batch.has(response) ? "mark" : "",
        text,
        score: marks.get(response)?.score ?? (share === null ? null : marksOf(share, maxScore)),
        maxScore,
        suggestedScore: shown ? scoreOf(shown) : checked && marksOf(checked.suggested, maxScore),
        confidence: confidence === undefined ? null : Number(confidence.toFixed(4)),
        confident: shown ? (shown.confident ? "yes" : "no") : "",
        reasons: shown ? reasonsOf(shown) : "",
      };
    }),
  );
  const isDue = ({ task, score }: SheetRow): number => Number(task !== "" && score === null);
  return rows.sort((a, b) => isDue(b) - isDue(a));
}

export function gradingText({ dataset, loop, batch, nearMisses }: Grading): string {
  const nameOf = (index: number): string => {
    const { id, content } = dataset.questions[index];
    return quoted(content.name || content.text || id);
  };
  const sections = loop.questions.map((question) => {
    const own = loop.pending.filter((each) => each.question === question).sort((a, b) => a.confidence - b.confidence);
    const confident = own.filter((each) => each.confident).length;
    const title = printable(
      `${nameOf(question.index)}: ${counted(own.length, "suggestion")}, ${confident} confident. ${question.depth.reason}`,
    );
    const shown = own.slice(0, MOST_ROWS_SHOWN);
    if (shown.length === 0) return title;
    const table = formatTable(shown, [
      { title: "Answer", cell: ({ response }) => response.text, maxWidth: 50 },
      {
        title: "Mark",
        cell: (each) => `${Number(scoreOf(each).toFixed(2))}/${each.response.maxScore}`,
        align: "right",
      },
      { title: "Confidence", cell: ({ confidence }) => percent(Math.floor(100 * confidence) / 100), align: "right" },
      {
        title: "",
        cell: ({ response, confident }) => (batch.has(response) ? "mark next" : confident ? "confident" : ""),
      },
      { title: "Reasons", cell: reasonsOf, maxWidth: 70 },
    ]);
    return `${title}\n${table}${own.length > shown.length ? `\n…and ${own.length - shown.length} more, which --out lists.` : ""}`;
  });
  const misses = nearMisses.map(({ index, text, accepted, responses }) =>
    printable(`- ${nameOf(index)}: ${quoted(text)} for ${quoted(accepted)}, in ${counted(responses.length, "answer")}`),
  );
  const { action, message } = loop.advice();
  const steps = {
    DONE: "",
    MARK: " Write a sheet with --out, fill in the scores at its top, and run again with --marks.",
    APPROVE: " Add --approve all to count the suggestions.",
  };
  return [
    ...sections,
    ...(misses.length > 0
      ? [["The keys reject these near misses, which --accept-near-misses accepts:", ...misses].join("\n")]
      : []),
    ...(dataset.warnings.length > 0
      ? [dataset.warnings.map((warning) => printable(`Note: ${warning.message}`)).join("\n")]
      : []),
    `${message}${steps[action === "SPOT_CHECK" ? "MARK" : action]}\nNothing is written back to the LMS: --gradebook writes a file that its gradebook imports.`,
  ].join("\n\n");
}
