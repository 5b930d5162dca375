import { cached } from "../../domain/collections.js";
import { ResponseStatus, type Dataset } from "../../domain/dataset.js";
import { chosenBits, movedBits } from "../wording.js";
import type { JoinContext } from "./context.js";

/** Works out which options of a joined question a response chose. Students choose alike, so answers are remembered. */
export class ChosenOptions {
  private readonly known: Map<string | number, number>[] = [];

  constructor(private readonly context: JoinContext) {}

  /** `bits` counts the options of `source`, as its side held them. */
  of(question: number, source: number, bits: number, text: string | null): number {
    const { options } = this.context.pool.questions[question].content;
    if (options.length === 0) return 0;
    const fromBits = bits === 0 ? 0 : this.moved(question, source, bits);
    if (fromBits !== 0 || text === null) return fromBits;
    return cached((this.known[question] ??= new Map()), text, () => chosenBits(options, text));
  }

  private moved(question: number, source: number, bits: number): number {
    const { pool, base, incoming } = this.context;
    const { options } = pool.questions[question].content;
    const before =
      source < pool.baseCount ? base.data.questions[source] : incoming.data.questions[source - pool.baseCount];
    // A table of chosen options gives only their letters, which count through the question's own.
    if (before.placeholder || before.content.options === options)
      return options.length >= 32 || bits >>> options.length === 0 ? bits : 0;
    return cached((this.known[question] ??= new Map()), source * 2 ** 32 + bits, () =>
      movedBits(bits, before.content.options, options),
    );
  }
}

/** Where a report gave the options but not the key, the options that earned full marks are the key. */
export function inferKeys({ questions, quizzes, attempts, responses }: Dataset): void {
  const open = questions.map(({ provisional, content }) => {
    return provisional && content.options.length > 0 && !content.options.some((option) => option.correct);
  });
  if (responses.chosen === null || !open.includes(true)) return;
  const worth = quizzes.map(({ items }) => new Map(items.map((item) => [item.question, item.maxScore])));
  const keys = new Map<number, number>();
  attempts.forEach(({ quiz }, attempt) => {
    for (let row = responses.start[attempt]; row < responses.start[attempt + 1]; row++) {
      const question = responses.question[row];
      const full =
        responses.status[row] === ResponseStatus.MARKED && responses.score[row] === worth[quiz].get(question);
      if (open[question] && full) keys.set(question, (keys.get(question) ?? 0) | responses.chosen![row]);
    }
  });
  for (const [question, key] of keys) {
    const { content } = questions[question];
    const keyed = content.options.map((_, index) => (key & (1 << index)) !== 0);
    const credit = content.type === "MULTIPLE_CHOICE" ? 1 / keyed.filter(Boolean).length : 1;
    const options = content.options.map((option, index) => ({
      ...option,
      correct: keyed[index],
      credit: keyed[index] ? credit : 0,
    }));
    questions[question].content = { ...content, options };
  }
}
