export const ROLES = ["INSTRUCTOR", "ASSISTANT", "DESIGNER", "STUDENT", "OBSERVER"] as const;
export type Role = (typeof ROLES)[number];

export function isStaff(role: Role): boolean {
  return role !== "STUDENT" && role !== "OBSERVER";
}

export const PERMISSIONS = [
  "COURSE_READ",
  "COURSE_MANAGE",
  "QUESTIONS_READ",
  "QUESTIONS_WRITE",
  "STUDENTS_READ",
  "STUDENTS_WRITE",
  "MARK",
  "QUESTIONS_IMPORT",
  "RESPONSES_IMPORT",
  "CALIBRATE",
  "ADMINISTER",
] as const;
export type Permission = (typeof PERMISSIONS)[number];
