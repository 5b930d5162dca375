import { PERMISSIONS, type Permission, type Role } from "../domain/access.js";
import type { StudentDataKind } from "../domain/privacy.js";
import type { Member, Token } from "../entities/index.js";

/** Who is asking. A caller has the same permissions in every course that it reaches. */
export interface Caller {
  kind: "ANONYMOUS" | "ADMIN" | "MEMBER" | "CONNECTOR" | "JOB";
  /** Null for every course. */
  courseIds: number[] | null;
  permissions: ReadonlySet<Permission>;
  member: Member | null;
  token: Token | null;
  /** The stamp of the token's course when this request began. */
  courseStamp?: string;
  /** What this request has read of students, for the access log. The server's own work has none. */
  reads?: {
    made: Set<StudentRead>;
    /** Of the rows that were fetched, for a caller who reaches every course. */
    courseIds: Set<number>;
  };
}

export interface StudentRead {
  data: StudentDataKind;
}

/** A request that its credentials do not allow. It is a fault of the client, not a mistake in the input. */
export class AccessError extends Error {
  constructor(
    readonly code: "UNAUTHENTICATED" | "FORBIDDEN",
    message: string,
  ) {
    super(message);
  }
}

const IN_A_COURSE = PERMISSIONS.filter((permission) => permission !== "ADMINISTER");
const GRANTS: Record<Role | "ADMIN" | "CONNECTOR", readonly Permission[]> = {
  ADMIN: PERMISSIONS,
  INSTRUCTOR: IN_A_COURSE,
  ASSISTANT: ["COURSE_READ", "QUESTIONS_READ", "STUDENTS_READ", "MARK", "CALIBRATE"],
  DESIGNER: ["COURSE_READ", "QUESTIONS_READ", "QUESTIONS_WRITE", "QUESTIONS_IMPORT"],
  STUDENT: ["COURSE_READ"],
  OBSERVER: ["COURSE_READ"],
  CONNECTOR: ["COURSE_READ", "QUESTIONS_IMPORT", "RESPONSES_IMPORT"],
};
const READING: readonly Permission[] = ["COURSE_READ", "QUESTIONS_READ", "STUDENTS_READ"];
const ABOUT_STUDENTS: readonly Permission[] = ["STUDENTS_READ", "STUDENTS_WRITE", "MARK", "RESPONSES_IMPORT"];
/** These can issue tokens or reach every student, and so would undo a token's or a member's limits. */
const UNLIMITED_ONLY: readonly Permission[] = ["ADMINISTER", "COURSE_MANAGE", "STUDENTS_WRITE", "RESPONSES_IMPORT"];

export const ANONYMOUS: Caller = {
  kind: "ANONYMOUS",
  courseIds: [],
  permissions: new Set(),
  member: null,
  token: null,
};

export function adminCaller(token: Token | null): Caller {
  return { kind: "ADMIN", courseIds: null, permissions: limited(GRANTS.ADMIN, token, null), member: null, token };
}

export function memberCaller(member: Member, token: Token): Caller {
  const permissions = limited(GRANTS[member.role], token, member);
  return { kind: "MEMBER", courseIds: [member.courseId], permissions, member, token };
}

export function connectorCaller(courseIds: number[], token: Token): Caller {
  return { kind: "CONNECTOR", courseIds, permissions: limited(GRANTS.CONNECTOR, token, null), member: null, token };
}

/** Work that a permitted caller set off. It reaches that one course and no other. */
export function jobCaller(courseId: number): Caller {
  return { kind: "JOB", courseIds: [courseId], permissions: new Set(IN_A_COURSE), member: null, token: null };
}

function limited(granted: readonly Permission[], token: Token | null, member: Member | null): Set<Permission> {
  const narrowed = token?.aggregatesOnly || member?.sectionIds;
  return new Set(
    granted.filter(
      (permission) =>
        !(token?.readOnly && !READING.includes(permission)) &&
        !(token?.aggregatesOnly && ABOUT_STUDENTS.includes(permission)) &&
        !(narrowed && UNLIMITED_ONLY.includes(permission)),
    ),
  );
}

/** What a record of their action calls a member. */
export function memberName(member: Member, token: Token | null): string {
  return member.name ?? (token?.kind === "API" ? token.name : `Member ${member.id}`);
}

export function requireSignedIn(caller: Caller): void {
  if (caller.kind !== "ANONYMOUS") return;
  throw new AccessError(
    "UNAUTHENTICATED",
    "Sign in, or send a valid token in the header `Authorization: Bearer <token>`.",
  );
}

/** No student's data is read without this check, so it is here that each reading is noted. */
export function requirePermission(caller: Caller, permission: Permission, read?: StudentRead): void {
  requireSignedIn(caller);
  if (!caller.permissions.has(permission)) {
    throw new AccessError("FORBIDDEN", `This needs the ${permission} permission, which you do not have.`);
  }
  if (permission === "STUDENTS_READ") caller.reads?.made.add(read ?? { data: "ANSWERS" });
}
