import type { Notice } from "./errors.js";

/** What one file was understood to be. */
export interface FileSummary {
  name: string;
  format: string;
  questions: number;
  students: number;
  attempts: number;
}

/** A quiz that the files are about, as it stands after the import. */
export interface QuizSummary {
  /** Null for a new quiz that is not yet stored. */
  quizId: number | null;
  name: string;
  isNew: boolean;
  questions: number;
  attempts: number;
}

export interface ImportChanges {
  questionsAdded: number;
  questionsUpdated: number;
  questionsIdentified: number;
  questionsUnchanged: number;
  studentsAdded: number;
  studentsMerged: number;
  attemptsAdded: number;
  responsesAdded: number;
  responsesUpdated: number;
  marksChanged: number;
  marksKept: number;
}

/** What an import will do, or did. It names no student. */
export interface ImportSummary {
  files: FileSummary[];
  quizzes: QuizSummary[];
  changes: ImportChanges;
  changesNothing: boolean;
  holdsStudents: boolean;
  warnings: Notice[];
}
