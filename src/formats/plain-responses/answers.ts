import { cached } from "../../domain/collections.js";
import { DatasetBuilder } from "../../domain/dataset-builder.js";
import { ResponseStatus, type Dataset } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { counted, quoted } from "../../domain/phrases.js";
import { checkLimit } from "../limits.js";
import { anonymousAlias, digest, idKey, nameAfterFile } from "../reports.js";
import { addPlainQuestion, setMaximum } from "./questions.js";
import { studentAlias } from "./students.js";

/** One line of a file of answers. */
export interface Answer {
  id: string | null;
  questionId: string;
  studentId: string | null;
  text: string | null;
  score: number | null;
  maxScore?: number | null;
  attempt?: number | null;
  section?: string | null;
}

/** Turns answers, one a line, into attempts. */
export class AnswerCollector {
  private readonly builder = new DatasetBuilder();
  private readonly questions = new Map<string, number>();
  private readonly students = new Map<string, number>();
  /** By student, then by the attempt's number. */
  private readonly attempts: Map<number, number>[] = [];
  /** By question: the number of the attempt in which each student last answered it. */
  private readonly answered: Map<number, number>[] = [];
  private readonly alike = new Map<string, number>();
  private readonly highest: number[] = [];
  private readonly stated: (number | null)[] = [];
  private anonymous = 0;
  private repeats = 0;

  constructor(private readonly file: string) {
    this.builder.addQuiz({ ...nameAfterFile(file), source: "FILE" });
  }

  add(answer: Answer, place: () => string): void {
    const { builder } = this;
    const { id, text, score, maxScore } = answer;
    if (score !== null && maxScore && score > maxScore) {
      throw new FileError(this.file, place(), `the score ${score} is above the maximum, ${maxScore}.`);
    }
    const question = cached(this.questions, idKey(answer.questionId), () => {
      checkLimit(this.file, "questions", this.answered.push(new Map()));
      return addPlainQuestion(builder, answer.questionId);
    });
    const student = this.studentOf(answer);
    const last = this.answered[question].get(student) ?? 0;
    const number = answer.attempt ?? last + 1;
    if (answer.attempt == null && last > 0) this.repeats++;
    if (answer.attempt != null && this.tally(`${student} ${question} ${number}`) > 1) {
      throw new FileError(
        this.file,
        place(),
        `question ${quoted(answer.questionId)} is answered twice in one attempt.`,
      );
    }
    this.answered[question].set(student, Math.max(last, number));
    const attempt = cached((this.attempts[student] ??= new Map()), number, () =>
      builder.addAttempt({ quiz: 0, student, number }),
    );
    this.highest[question] = Math.max(this.highest[question] ?? 0, score ?? 0);
    this.stated[question] ??= maxScore ?? null;
    const { MARKED, BLANK, AWAITING_MARK } = ResponseStatus;
    const status = score !== null ? MARKED : text?.trim() ? AWAITING_MARK : BLANK;
    builder.responses.add(attempt, question, status, score ?? 0, { id, text });
  }

  build(): Dataset {
    const { builder, file } = this;
    if (builder.attempts.length === 0) throw new FileError(file, null, "it holds no answers.");
    this.highest.forEach((highest, question) => setMaximum(builder, question, highest, this.stated[question]));
    if (this.anonymous > 0) {
      const answers = counted(this.anonymous, "answer");
      builder.warn(
        "NO_STUDENT_IDS",
        `${file} has no studentId for ${answers}, so each counts as a student of its own.`,
      );
    }
    if (this.repeats > 0) {
      const answers = counted(this.repeats, "answer");
      builder.warn(
        "REPEATED_STUDENTS",
        `${file} repeats a student and question in ${answers}, read as later attempts.`,
      );
    }
    return builder.build();
  }

  /** How many times this has now been seen. */
  private tally(facts: string): number {
    const count = (this.alike.get(facts) ?? 0) + 1;
    this.alike.set(facts, count);
    return count;
  }

  private studentOf({ studentId, section, id, questionId, text, score }: Answer): number {
    const sections = section ? [section] : [];
    if (studentId !== null) {
      const alias = studentAlias(studentId);
      return cached(this.students, idKey(alias.value), () =>
        this.builder.addStudent({ id: studentId, aliases: [alias], sections }),
      );
    }
    const facts = digest([questionId, id, text ?? (id === null ? score : null)]);
    const aliases = [anonymousAlias(facts, this.tally(facts))];
    this.anonymous++;
    return this.builder.addStudent({ id: id ?? `anonymous-${this.anonymous}`, aliases, sections });
  }
}
