import { z } from "zod";
import type { Role } from "../domain/access.js";
import type { StudentAlias } from "../domain/dataset.js";
import type { LmsProduct } from "../domain/lms.js";
import { isTestUser, roleOf } from "./roles.js";

/** Someone in a course, as a launch or the roster tells of them. */
export interface Person {
  subject: string;
  role: Role;
  testUser: boolean;
  name: string | null;
  aliases: StudentAlias[];
  /** Null where the LMS does not say. */
  sections: string[] | null;
}

/** Ids can come as numbers, and a variable that the LMS cannot fill comes as its own name. */
export const customSchema = z
  .record(z.string(), z.unknown())
  .catch({})
  .transform((custom): Partial<Record<string, string>> => {
    const filled = Object.entries(custom).filter(([, value]) => value !== null && !/^\$[a-z]/i.test(String(value)));
    return Object.fromEntries(
      filled.map(([name, value]) => [name, typeof value === "object" ? JSON.stringify(value) : String(value)]),
    );
  });

export const idSchema = z.union([z.string().min(1).max(500), z.number().transform(String)]);
/** Optional text, where anything unusable counts as absent. */
export const textSchema = z
  .string()
  .transform(
    (text) =>
      text
        .replace(/\p{Cc}/gu, " ")
        .trim()
        .slice(0, 300) || null,
  )
  .nullable()
  .catch(null);
export const namesSchema = z.object({
  name: textSchema,
  given_name: textSchema,
  family_name: textSchema,
  email: textSchema,
});

interface PersonFacts extends z.output<typeof namesSchema> {
  subject: string;
  roles: string[];
  sisId: string | null;
  custom: z.output<typeof customSchema>;
}

export function personOf(product: LmsProduct, facts: PersonFacts): Person {
  const { subject, roles, custom } = facts;
  const aliases = {
    LTI_SUBJECT: subject,
    LMS_ID: product === "MOODLE" ? subject : custom.canvas_user_id,
    SIS_ID: facts.sisId,
    EMAIL: facts.email?.toLowerCase(),
  };
  return {
    subject,
    role: roleOf(roles),
    testUser: isTestUser(roles),
    name: facts.name ?? ([facts.given_name, facts.family_name].filter(Boolean).join(" ") || null),
    aliases: Object.entries(aliases).flatMap(([kind, value]) => (value ? [{ kind, value } as StudentAlias] : [])),
    sections: sectionsOf(custom),
  };
}

export function commaList(text: string | undefined): string[] {
  return (text ?? "").split(",").flatMap((part) => part.trim() || []);
}

function sectionsOf(custom: PersonFacts["custom"]): string[] | null {
  try {
    return z.array(z.string().trim().min(1).max(300)).parse(JSON.parse(custom.section_names ?? ""));
  } catch {
    // Moodle and older versions of Canvas give only ids.
    if (custom.section_ids !== undefined) return commaList(custom.section_ids).map((id) => `Section ${id}`);
    return custom.group_ids === undefined ? null : commaList(custom.group_ids).map((id) => `Group ${id}`);
  }
}
