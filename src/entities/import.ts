import { Column, Entity, Index } from "typeorm";
import type { StudentAlias } from "../domain/dataset.js";
import type { ImportSummary } from "../domain/import.js";
import type { Attempt } from "./attempt.js";
import { CourseRow, OwnedBy, RefersTo, Row } from "./course-row.js";
import type { Question, QuestionAlias, QuestionVersion } from "./question.js";
import type { Quiz, QuizItem } from "./quiz.js";
import type { Response } from "./response.js";
import type { Student } from "./student.js";

export type ImportStatus = "READING" | "READY" | "COMMITTING" | "COMMITTED" | "FAILED" | "CANCELLED" | "UNDONE";

/** What an import added, and the rows that it changed or removed as they were before. It names no student. */
export interface UndoLog {
  added: Record<"questions" | "versions" | "quizzes" | "sections" | "students" | "attempts", number[]> & {
    images: string[];
  };
  before: {
    questions: Question[];
    /** Of the questions that it removed. */
    versions: QuestionVersion[];
    aliases: QuestionAlias[];
    quizzes: Quiz[];
    items: QuizItem[];
    attempts: Pick<Attempt, "id" | "number" | "finished" | "startedAt" | "zoneless">[];
  };
  /** The marks after this one were given by the import or since. */
  lastMarkId: number;
}

@Entity()
export class Import extends CourseRow {
  /** A job that has failed, or uploads that have expired, overrule this: read it through the service. */
  @Column("text")
  state!: ImportStatus;

  @Column("int", { array: true })
  uploadIds!: number[];

  @Column("text", { array: true })
  fileNames!: string[];

  /** The quiz that the user chose to add the files to. */
  @RefersTo("Quiz")
  quizId!: number | null;

  /** Whether the caller who set it off may import students' work. */
  @Column("boolean")
  mayHoldStudents!: boolean;

  /** The token that set it off. */
  @Column("int", { nullable: true })
  tokenId!: number | null;

  @RefersTo("Job")
  jobId!: number | null;

  @Column("jsonb", { nullable: true })
  summary!: ImportSummary | null;

  @Column("timestamptz", { nullable: true })
  committedAt!: Date | null;
}

/** The means to undo an import that changed something. Their order is the order of the commits. */
@Entity()
export class ImportUndo extends CourseRow {
  @OwnedBy("Import")
  @Index({ unique: true })
  importId!: number;

  /** With `questionIds`, all that it changed or relied on, to tell whether a later import builds on this one. */
  @Column("int", { array: true })
  quizIds!: number[];

  @Column("int", { array: true })
  questionIds!: number[];

  @Column("jsonb")
  log!: UndoLog;
}

export type ResponseBefore = Omit<Response, "courseId" | "text"> & { hadText: boolean };

/** What it takes to part two students again. */
export interface StudentMerge {
  gone: Student;
  /** What the student who was kept took over from the other. */
  took: { name: boolean; uncounted: boolean };
  /** All of `gone`'s, since one that both were in leaves no row to move back. */
  sectionIds: number[];
  /** The primary keys of the rows that changed hands, without the student's own column. */
  moved: { table: string; column: string; keys: object[] }[];
}

export interface StudentUndoLog {
  merges?: StudentMerge[];
  named?: boolean;
  aliases?: StudentAlias[];
  sectionIds?: number[];
  /** Each under its key after the import. With no `before`, the import added it. */
  responses?: { attemptId: number; questionId: number; before: ResponseBefore | null }[];
}

/** What an import changed of a student who was there before. It is kept apart so that it is erased with them. */
@Entity()
export class ImportStudentUndo extends Row {
  @OwnedBy("ImportUndo")
  @Index()
  undoId!: number;

  @OwnedBy("Student")
  @Index()
  studentId!: number;

  @Column("jsonb")
  log!: StudentUndoLog;
}
