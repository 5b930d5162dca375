import type { Permission, Role } from "../domain/access.js";
import type { CalibrationMethod } from "../domain/calibration.js";
import type { AttemptRule, QuizSource } from "../domain/dataset.js";
import type { MarkOrigin } from "../domain/mark.js";
import type { QuestionType } from "../domain/question.js";
import { describeEnum } from "./support/describe.js";

export const RoleEnum = describeEnum<Role>("Role", "A member's part in a course.", {
  INSTRUCTOR: "May do everything in the course.",
  ASSISTANT: "Reads questions and students' work, and marks it.",
  DESIGNER: "Writes questions and sees their statistics, but no student data.",
  STUDENT: "Sees only their own activity.",
  OBSERVER: "Sees only that the course exists.",
});

export const PermissionEnum = describeEnum<Permission>("Permission", "Something that a caller may do.", {
  COURSE_READ: "See a course's name and settings.",
  COURSE_MANAGE: "Change a course's settings and issue tokens for it.",
  QUESTIONS_READ: "See questions, keys, quizzes, and statistics that name no student.",
  QUESTIONS_WRITE: "Create, edit and delete questions and quizzes.",
  STUDENTS_READ: "See students, their attempts, answers and marks.",
  STUDENTS_WRITE: "Change or delete students' data.",
  MARK: "Mark answers.",
  QUESTIONS_IMPORT: "Upload files and import questions.",
  RESPONSES_IMPORT: "Import students' responses.",
  CALIBRATE: "Start a calibration.",
  ADMINISTER: "Create and delete courses, and manage the installation.",
});

export const QuestionTypeEnum = describeEnum<QuestionType>("QuestionType", "How a question is answered.", {
  SINGLE_CHOICE: "By choosing one option.",
  MULTIPLE_CHOICE: "By ticking any number of options.",
  TRUE_FALSE: "By choosing one of two options.",
  SHORT_ANSWER: "With a word or a few sentences.",
  ESSAY: "With free text that a person marks.",
  NUMERIC: "With a number.",
  MATCHING: "By pairing prompts with matches.",
  CLOZE: "By filling gaps in the text.",
  OTHER: "In some other or unknown way. It is still calibrated.",
});

export const QuizSourceEnum = describeEnum<QuizSource>("QuizSource", "Where a quiz is taken.", {
  MOODLE: "In Moodle.",
  CANVAS: "In Canvas.",
  FILE: "Elsewhere; it came in a plain file.",
  ITEMWISE: "It was made in Itemwise.",
});

export const AttemptRuleEnum = describeEnum<AttemptRule>("AttemptRule", "Which finished attempts count.", {
  FIRST: "Each student's first.",
  LAST: "Each student's last.",
  BEST: "Each student's highest-scoring.",
  ALL: "Every one.",
});

export const CalibrationMethodEnum = describeEnum<CalibrationMethod>("CalibrationMethod", "A Rasch estimator.", {
  BAYES: "Bayesian: finite for every question, and the most accurate in small classes.",
  MML: "Marginal maximum likelihood.",
  CML: "Conditional maximum likelihood.",
  JML: "Joint maximum likelihood.",
});

export const MarkOriginEnum = describeEnum<MarkOrigin>("MarkOrigin", "How a mark came about.", {
  LMS: "It was imported.",
  KEY: "The question's key gave it.",
  RANDOM_PICK: "A person marked an answer that was drawn at random.",
  MODEL_PICK: "A person marked an answer that the grader asked about.",
  INSTRUCTOR_PICK: "A person marked an answer of their own choosing.",
  SUGGESTION: "A person approved the grader's suggestion.",
});
