import type { StudentAlias } from "../../domain/dataset.js";

export const STUDENT_KEYS = [
  "studentid",
  "student",
  "personid",
  "person",
  "userid",
  "user",
  "username",
  "respondent",
  "respondentid",
  "candidate",
  "examinee",
  "participant",
  "email",
  "emailaddress",
  "id",
];
export const SECTION_KEYS = ["section", "sections", "group", "class", "cohort"];
export const QUESTION_KEYS = ["questionid", "itemid", "question", "item"];

export function studentAlias(id: string): StudentAlias {
  return id.includes("@") ? { kind: "EMAIL", value: id.toLowerCase() } : { kind: "FILE_ID", value: id };
}
