import type {
  Dataset,
  DatasetAttempt,
  DatasetQuestion,
  DatasetQuiz,
  DatasetStudent,
  Image,
  QuizItem,
} from "./dataset.js";
import type { Notice } from "./errors.js";
import { ResponseTableBuilder } from "./response-table.js";

type With<Whole, Needed extends keyof Whole> = Pick<Whole, Needed> & Partial<Whole>;

/** Each `add` gives the new part's index. */
export class DatasetBuilder {
  readonly questions: DatasetQuestion[] = [];
  readonly quizzes: DatasetQuiz[] = [];
  readonly students: DatasetStudent[] = [];
  readonly attempts: DatasetAttempt[] = [];
  readonly responses = new ResponseTableBuilder();
  readonly warnings: Notice[] = [];
  private readonly images = new Map<string, Image>();

  /** The join makes ids unique, so a reader need not. */
  addQuestion(question: With<DatasetQuestion, "id" | "content">): number {
    const defaults = { aliases: [], placeholder: false, supersededBy: null, excluded: false, known: null };
    return this.questions.push({ ...defaults, ...question }) - 1;
  }

  addQuiz(quiz: With<DatasetQuiz, "name" | "source">): number {
    return this.quizzes.push({ aliases: [], items: [], ...quiz }) - 1;
  }

  /** By default in a new last slot, and worth what the question is. */
  addItem(quiz: number, item: With<QuizItem, "question">): void {
    const { items } = this.quizzes[quiz];
    const slot = item.slot ?? (items.at(-1)?.slot ?? 0) + 1;
    const maxScore = item.maxScore ?? this.questions[item.question].content.maxScore;
    items.push({ ...item, slot, label: item.label ?? String(slot), maxScore });
  }

  addStudent({ id, aliases = [], name = null, sections = [] }: With<DatasetStudent, "id">): number {
    return this.students.push({ id, aliases, name, sections }) - 1;
  }

  addAttempt(attempt: With<DatasetAttempt, "quiz" | "student">): number {
    return this.attempts.push({ number: 1, finished: true, startedAt: null, zoneless: false, ...attempt }) - 1;
  }

  addImage(image: Image): void {
    this.images.set(image.hash, image);
  }

  warn(code: string, message: string): void {
    this.warnings.push({ code, message });
  }

  build(): Dataset {
    const { questions, quizzes, students, attempts, warnings } = this;
    const responses = this.responses.build(attempts.length);
    return { questions, quizzes, students, attempts, responses, images: [...this.images.values()], warnings };
  }
}
