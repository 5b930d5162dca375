import type { Notice } from "./errors.js";
import type { QuestionContent } from "./question.js";

/**
 * Questions and the responses to them, in no LMS's terms. Files are read into one, a stored course is loaded into one,
 * and the analysis takes one. Its parts refer to each other by index, and it survives `structuredClone`.
 */
export interface Dataset {
  /** In quiz or file order, without text-only items. */
  questions: DatasetQuestion[];
  quizzes: DatasetQuiz[];
  students: DatasetStudent[];
  attempts: DatasetAttempt[];
  responses: ResponseTable;
  images: Image[];
  warnings: Notice[];
}

export interface DatasetQuestion {
  /** What users call it: the file's own id, or the stored question's. Unique in the dataset. */
  id: string;
  /** Outside ids, each with its namespace: `moodle:<site>:entry:7`, `plain:q1`. */
  aliases: string[];
  content: QuestionContent;
  /** A bare column of marks whose question no file has identified. */
  placeholder: boolean;
  /** Pieced together from a report's flattened text. The question's own file replaces it, and that is no rewrite. */
  provisional?: boolean;
  /** Written or changed in Itemwise, so that no file overwrites it. */
  editedHere?: boolean;
  /** For an earlier wording of a rewritten question: the index of today's. */
  supersededBy: number | null;
  /** Left out of abilities and scales by the instructor. */
  excluded: boolean;
  /** A difficulty that the file states. */
  known: { errorRate: number | null; level: number | null } | null;
  /** Its last measure in the course that this one was copied from, whose scale does not exist here. */
  inherited?: { logit: number; se: number; errorRate: number } | null;
}

export const QUIZ_SOURCES = ["MOODLE", "CANVAS", "FILE", "ITEMWISE"] as const;
export type QuizSource = (typeof QUIZ_SOURCES)[number];

export interface DatasetQuiz {
  aliases: string[];
  name: string;
  /** Reports do not hold the quiz's name. */
  namedAfterFile?: boolean;
  source: QuizSource;
  items: QuizItem[];
}

/** The questions of a random slot are items that share a `slot`. */
export interface QuizItem {
  question: number;
  /** From 1, not counting text-only items. */
  slot: number;
  /** The number that students saw: "3", "1a". */
  label: string;
  /** What the question is worth in this quiz. Response scores are out of this. */
  maxScore: number;
  /** How far a report's rounding may have moved `maxScore` and each score. */
  rounding?: number;
  /** The file does not say what the question is worth. */
  guessed?: boolean;
  /** The file shows an essay that awaits its mark as a 0. */
  zeroMayBeUnmarked?: boolean;
}

export const STUDENT_ALIAS_KINDS = ["LTI_SUBJECT", "LMS_ID", "SIS_ID", "EMAIL", "FILE_ID"] as const;
export type StudentAliasKind = (typeof STUDENT_ALIAS_KINDS)[number];

export interface StudentAlias {
  kind: StudentAliasKind;
  /** An email is lower-case, and is replaced by its keyed hash before it is stored. */
  value: string;
}

export interface DatasetStudent {
  id: string;
  aliases: StudentAlias[];
  name: string | null;
  /** Sections or groups. */
  sections: string[];
}

export const ATTEMPT_RULES = ["FIRST", "LAST", "BEST", "ALL"] as const;
export type AttemptRule = (typeof ATTEMPT_RULES)[number];

export interface DatasetAttempt {
  quiz: number;
  student: number;
  /** From 1, in order of time, for this student and quiz. */
  number: number;
  finished: boolean;
  /** Milliseconds since 1970. */
  startedAt: number | null;
  /** The start is a wall-clock time of unknown zone, read as if it were UTC. */
  zoneless: boolean;
  /** From a report with no marks, whose statuses give way to any other file's. */
  answersOnly?: boolean;
}

/** A question that was not shown has no response at all. */
export const ResponseStatus = { MARKED: 0, BLANK: 1, AWAITING_MARK: 2 } as const;

/** Columns, since a large course has millions of responses. */
export interface ResponseTable {
  /** Attempt `a` owns the rows from `start[a]` up to `start[a + 1]`, in the order of the quiz's slots. */
  start: Uint32Array;
  question: Uint32Array;
  status: Uint8Array;
  /** In the quiz item's marks, possibly negative; 0 unless marked. */
  score: Float64Array;
  /** Bit `i` is set where option `i` was chosen; 0 where that is unknown. Null where no row knows. */
  chosen: Uint32Array | null;
  /** The raw answers. Null where no row has one. */
  text: (string | null)[] | null;
  /** The answers' own ids, where a file gives them. */
  id?: (string | null)[];
  /** Where some marks are approved suggestions: how far each is expected to be out, as a share of the marks. */
  expectedError?: Float32Array;
}

export interface Image {
  /** SHA-256 of the bytes, in hex. */
  hash: string;
  mediaType: string;
  bytes: Uint8Array;
}

export interface InputFile {
  name: string;
  bytes: Uint8Array;
}
