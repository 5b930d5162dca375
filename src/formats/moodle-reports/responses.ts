import { cached, groupBy } from "../../domain/collections.js";
import { DatasetBuilder } from "../../domain/dataset-builder.js";
import { ResponseStatus, type Dataset } from "../../domain/dataset.js";
import { counted } from "../../domain/phrases.js";
import { tableReader } from "../reader.js";
import { cellAt, type Row, type Table } from "../table/table.js";
import { summaryKey } from "../wording.js";
import { addReportQuiz, readAttempts } from "./attempts.js";
import { warnOfDeletedColumns } from "./headings.js";
import { isDash } from "./layout.js";
import { addPlaceholder } from "./placeholder.js";
import { responsesLayout, type ResponsesLayout, type SlotColumns } from "./responses-layout.js";
import { contentFromSummary, type Sightings } from "./summary.js";

/** One question as one slot showed it. */
interface Variant extends Sightings {
  key: string;
  question: number;
}

const SAMPLE = 30;

export const moodleResponsesReader = tableReader("Moodle Responses report", responsesLayout, readResponses);

function readResponses(table: Table, layout: ResponsesLayout): Dataset {
  const builder = new DatasetBuilder();
  const quiz = addReportQuiz(table, builder);
  const slots = layout.slots.map((columns, index) => new SlotReader(columns, index + 1));
  warnOfDeletedColumns(
    table.name,
    layout.slots.map(({ label }) => label),
    builder,
  );
  const sheets = new Map<number, { variants: Variant[]; answers: (string | null)[] }>();
  readAttempts(withLastTries(table, layout), layout, builder, {
    readRow(row, attempt) {
      const answers = slots.map((slot) => slot.answerIn(row));
      sheets.set(attempt, { answers, variants: slots.map((slot, index) => slot.variantIn(row, answers[index])) });
    },
  });

  // Random slots can draw on one pool. No attempt shows a question twice, so look-alikes in one attempt are distinct.
  const twins = new Set<string>();
  const keys = groupBy(
    slots.flatMap((slot) => [...slot.variants.values()]),
    (variant) => variant.key,
  );
  for (const { variants } of sheets.values()) {
    const shared = variants.filter((variant) => keys.get(variant.key)!.length > 1);
    for (const [key, alike] of groupBy(shared, (variant) => variant.key)) if (alike.length > 1) twins.add(key);
  }
  const questions = new Map<string, number>();
  for (const { columns, number, variants } of slots) {
    const item = { slot: number, label: columns.label, maxScore: 1, guessed: true };
    if (variants.size === 0) builder.addItem(quiz, { ...item, question: addPlaceholder(builder, columns.label, 1) });
    const sorted = [...variants.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
    sorted.forEach((variant, index) => {
      const label = sorted.length > 1 ? `${columns.label}.${index + 1}` : columns.label;
      const bare = variant.summaries.length === 0;
      variant.question = cached(
        questions,
        bare || twins.has(variant.key) ? `${number} ${variant.key}` : variant.key,
        () => {
          if (bare) return addPlaceholder(builder, label, 1);
          const content = { ...contentFromSummary(variant), name: `Question ${label}` };
          return builder.addQuestion({ id: `Q${label}`, content, provisional: true });
        },
      );
      builder.addItem(quiz, { ...item, question: variant.question });
    });
  }

  for (const [attempt, { variants, answers }] of sheets) {
    answers.forEach((text, index) => {
      const status = text === "-" || text === "" ? ResponseStatus.BLANK : ResponseStatus.AWAITING_MARK;
      builder.responses.add(attempt, variants[index].question, status, 0, { text: text || null });
    });
  }
  if (table.lostCells) {
    const answers = counted(table.lostCells, "answer");
    builder.warn(
      "LOST_ANSWERS",
      `${table.name} lacks the text of ${answers} starting with "=", which Moodle cannot write to ods. Download it as CSV to get them.`,
    );
  }
  for (const attempt of builder.attempts) attempt.answersOnly = true;
  return builder.build();
}

class SlotReader {
  readonly variants = new Map<string, Variant>();
  /** Most cells repeat, and tidying them is most of the work. */
  private readonly tidied = new Map<string, string>();
  private readonly keys = new Map<string, string>();

  constructor(
    readonly columns: SlotColumns,
    readonly number: number,
  ) {}

  answerIn(row: Row): string | null {
    return this.textIn(row, this.columns.answer);
  }

  variantIn(row: Row, answer: string | null): Variant {
    const [summary, rightAnswer] = [this.columns.question, this.columns.rightAnswer].map((column) => {
      const text = this.textIn(row, column);
      return text === "-" ? "" : text;
    });
    // The key tells apart the questions of a pool that differ only in an image.
    const key = summary ? `${this.keyOf(summary)}\n\n${this.keyOf(rightAnswer ?? "")}` : "";
    const variant = cached(this.variants, key, (): Variant => {
      return { key, question: -1, summaries: [], answers: [], rightAnswer };
    });
    if (summary) sample(variant.summaries, summary);
    if (answer && answer !== "-") sample(variant.answers, answer);
    return variant;
  }

  /** Line breaks arrive as runs of spaces, or in ods as one. */
  private textIn(row: Row, column: number): string | null {
    if (column < 0) return null;
    const cell = cellAt(row, column);
    return cached(this.tidied, cell, () =>
      isDash(cell) ? "-" : cell.replace(/^'(?=[=+\-@])/, "").replace(/\s+/g, " "),
    );
  }

  private keyOf(text: string): string {
    return cached(this.keys, text, () => summaryKey(text));
  }
}

function sample(list: string[], text: string): void {
  if (list.length < SAMPLE && !list.includes(text)) list.push(text);
}

/** Set to "all tries", the report repeats an attempt for each try, with no grade until the last. */
function withLastTries(table: Table, { names, identities, started, grade }: ResponsesLayout): Table {
  const attemptOf = (row: Row): string =>
    [...names, ...identities, started].map((column) => row.cells[column]).join("\n");
  return {
    ...table,
    forEachRow(header, visit) {
      let held: Row | null = null;
      table.forEachRow(header, (row) => {
        if (held && !(isDash(cellAt(held, grade)) && attemptOf(held) === attemptOf(row))) visit(held);
        held = row;
      });
      if (held) visit(held);
    },
  };
}
