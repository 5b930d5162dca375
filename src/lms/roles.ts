import type { Role } from "../domain/access.js";

const VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2";
const TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser";
const ADMINISTRATORS = ["institution", "system"].map((scope) => `${VOCABULARY}/${scope}/person#Administrator`);
const COURSE_ROLE = new RegExp(`^(?:${VOCABULARY}/membership(?:#|/(?=\\w+#)))?(\\w+)(?:#(\\w+))?$`);

/**
 * A person's part in the course at hand. Institution roles sum up all their enrolments, so a student who teaches
 * elsewhere is an institution's Instructor: only course roles count.
 */
export function roleOf(uris: string[]): Role {
  const held = uris.map((uri) => COURSE_ROLE.exec(uri.trim())).filter((match) => match !== null);
  const has = (name: string): boolean => held.some(([, role]) => role === name);
  if (has("TeachingAssistant") || held.some(([, , subRole]) => subRole?.startsWith("TeachingAssistant"))) {
    return "ASSISTANT";
  }
  if (has("Instructor")) return "INSTRUCTOR";
  if (has("ContentDeveloper")) return "DESIGNER";
  if (has("Learner")) return "STUDENT";
  if (has("Mentor")) return "OBSERVER";
  return has("Administrator") || uris.some((uri) => ADMINISTRATORS.includes(uri)) ? "INSTRUCTOR" : "OBSERVER";
}

export function isTestUser(uris: string[]): boolean {
  return uris.includes(TEST_USER);
}
