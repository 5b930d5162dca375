export type AccessAction = "VIEWED" | "EXPORTED" | "ERASED";

/** `STUDENTS` is who they are, `ANSWERS` their work and marks, `RESULTS` their totals and abilities. */
export type StudentDataKind = "STUDENTS" | "ANSWERS" | "RESULTS" | "EVERYTHING";
