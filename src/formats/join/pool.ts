import { cached } from "../../domain/collections.js";
import type { Dataset, DatasetQuestion } from "../../domain/dataset.js";
import { type QuestionContent, wordingHash } from "../../domain/question.js";
import { looseKey, summaryKey, summaryOf } from "../wording.js";

/** How much is known of a question. When two turn out to be one, the better known is kept. */
export const Known = { ID_ONLY: 0, FROM_REPORT: 1, FULLY: 2 } as const;

const SAMPLE = 30;
/** Files are joined one after another, and each join meets the same questions again. */
const KEYS = new WeakMap<QuestionContent, Keys>();

/** The questions of both sides of a join in one list, the base's first, with a record of which are really one. */
export class QuestionPool {
  readonly questions: DatasetQuestion[];
  readonly baseCount: number;
  /** By question: some of the distinct answers to it. */
  readonly answers: Set<string>[];
  private readonly forward: number[];
  private readonly keys: Keys[] = [];

  constructor(base: Dataset, incoming: Dataset) {
    const offset = (this.baseCount = base.questions.length);
    this.questions = [
      ...base.questions.map((question) => ({ ...question })),
      ...incoming.questions.map((question) => {
        return { ...question, supersededBy: question.supersededBy === null ? null : question.supersededBy + offset };
      }),
    ];
    this.forward = [...this.questions.keys()];
    this.answers = [base, incoming].flatMap(sampleAnswers);
  }

  /** The question that stands for this wording now. */
  resolve(index: number): number {
    while (this.forward[index] !== index) index = this.forward[index];
    return index;
  }

  /** Today's wording of the same question. */
  current(index: number): number {
    index = this.resolve(index);
    const { supersededBy } = this.questions[index];
    return supersededBy === null ? index : this.current(supersededBy);
  }

  /** Every question that is today's wording and still stands for itself. */
  currents(): number[] {
    return [...this.questions.keys()].filter((index) => this.current(index) === index);
  }

  known(index: number): number {
    const { placeholder, provisional } = this.questions[index];
    return placeholder ? Known.ID_ONLY : provisional ? Known.FROM_REPORT : Known.FULLY;
  }

  keysOf(index: number): Keys {
    const { content } = this.questions[index];
    return (this.keys[index] ??= cached(KEYS, content, () => keysOf(content)));
  }

  /** `gone` is the same wording as `kept`, or is less known. */
  absorb(kept: number, gone: number): void {
    if (kept === gone) return;
    this.passIdentity(this.current(kept), gone);
    this.forward[gone] = kept;
  }

  /** `earlier` becomes an earlier wording of `today`, and keeps its responses. */
  supersede(today: number, earlier: number): void {
    this.passIdentity(today, earlier);
    this.questions[earlier].supersededBy = today;
  }

  private passIdentity(to: number, from: number): void {
    const [heir, source] = [this.questions[to], this.questions[from]];
    if (heir === source) return;
    heir.aliases = [...new Set([...heir.aliases, ...source.aliases])];
    heir.excluded ||= source.excluded;
    heir.known = (from > to ? source.known : null) ?? heir.known ?? source.known;
    source.aliases = [];
  }
}

/** Ways to tell that two questions read alike, from the strictest. */
export interface Keys {
  wording: string;
  summary: string;
  loose: string;
  stem: string;
}

function keysOf(content: QuestionContent): Keys {
  const summary = summaryOf(content);
  // A Canvas report writes a gap by its name in brackets, which the loose key drops.
  const stem = looseKey(content.text);
  return { wording: wordingHash(content), summary: summaryKey(summary), loose: looseKey(summary), stem };
}

function sampleAnswers({ questions, responses }: Dataset): Set<string>[] {
  const samples = questions.map(() => new Set<string>());
  responses.text?.forEach((text, row) => {
    const sample = samples[responses.question[row]];
    if (text && text !== "-" && sample.size < SAMPLE) sample.add(text);
  });
  return samples;
}

/** Whether the two have ids of one kind, such as one site's, and none in common. They are then two questions. */
export function haveOtherIds(a: { aliases: string[] }, b: { aliases: string[] }): boolean {
  const kindOf = (alias: string): string => (alias.startsWith("plain:") ? "plain" : alias.replace(/:[^:]*$/, ""));
  const kinds = new Set(a.aliases.map(kindOf));
  return !a.aliases.some((alias) => b.aliases.includes(alias)) && b.aliases.some((alias) => kinds.has(kindOf(alias)));
}

/** "Q3" and "Question 3" tell only of a place, and every quiz has one. */
export function isPositional(name: string): boolean {
  return /^(q|qu|question|item|i|v|x|p|f|frage|aufgabe|task|problem)?[\s._#-]*\d{1,3}([a-z]|\.\d+)?$/i.test(name);
}
