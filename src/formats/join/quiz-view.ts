import { groupBy } from "../../domain/collections.js";
import type { DatasetQuiz, QuizItem } from "../../domain/dataset.js";
import type { Side } from "./context.js";

/** One side's quiz, with what the join asks of it at hand. */
export class QuizView {
  readonly quiz: DatasetQuiz;
  /** By slot. Their `question` is an index into the pool. */
  readonly slots: Map<number, QuizItem[]>;
  readonly items: QuizItem[];
  readonly slotCount: number;
  private readonly itemsOfQuestion: Map<number, QuizItem[]>;

  constructor(
    readonly side: Side,
    readonly index: number,
    /** Indexes into the side's attempts. */
    readonly attempts: number[],
  ) {
    this.quiz = side.data.quizzes[index];
    this.items = this.quiz.items
      .map((item) => ({ ...item, question: item.question + side.offset }))
      .sort((a, b) => a.slot - b.slot);
    this.slots = groupBy(this.items, (item) => item.slot);
    this.slotCount = this.items.at(-1)?.slot ?? 0;
    this.itemsOfQuestion = groupBy(this.items, (item) => item.question - side.offset);
  }

  studentOf(attempt: number): number {
    return this.side.students[this.side.data.attempts[attempt].student];
  }

  /**
   * Visits an attempt's rows, each with the item that it answers. Several slots can draw on one pool, and it is the
   * order of the rows that tells which drew what.
   */
  forEachResponse(attempt: number, visit: (row: number, item: QuizItem | undefined) => void): void {
    const { responses, questions } = this.side.data;
    let slot = 0;
    for (let row = responses.start[attempt]; row < responses.start[attempt + 1]; row++) {
      const question = responses.question[row];
      const items = this.itemsOfQuestion.get(questions[question].supersededBy ?? question);
      const item = items && (items.length === 1 ? items[0] : (items.find((item) => item.slot > slot) ?? items[0]));
      slot = item?.slot ?? slot;
      visit(row, item);
    }
  }
}

export function quizViews(side: Side): QuizView[] {
  const attempts = groupBy(side.data.attempts.keys(), (attempt) => side.data.attempts[attempt].quiz);
  return side.data.quizzes.map((_, index) => new QuizView(side, index, attempts.get(index) ?? []));
}
