import { LRUCache } from "lru-cache";
import { cached } from "../domain/collections.js";
import type { AccessAction, StudentDataKind } from "../domain/privacy.js";
import { AccessEntry, Member } from "../entities/index.js";
import type { Context } from "./context.js";
import type { Listing } from "./listing.js";
import { scoped } from "./scope.js";

export type AccessView = AccessEntry & { name: string | null; subject: string | null };

/** One entry stands for a caller's like views in this time. */
const SITTING_MS = 10 * 60_000;

/** By database, the sittings that this process has written. It only saves writes: the unique column decides. */
const written = new WeakMap<object, LRUCache<string, true>>();

/** A context that notes each reading of students' data, for `recordReads`. */
export function watched<Watched extends Context>(ctx: Watched): Watched {
  return { ...ctx, caller: { ...ctx.caller, reads: { made: new Set(), courseIds: new Set() } } };
}

/** Call it before anything that was read is sent, and send nothing if it fails. */
export async function recordReads(ctx: Context, action: "VIEWED" | "EXPORTED"): Promise<void> {
  const { reads, courseIds } = ctx.caller;
  if (!reads?.made.size) return;
  const reached = courseIds ?? (reads.courseIds.size > 0 ? [...reads.courseIds] : [null]);
  const kinds = new Set(Array.from(reads.made, ({ data }) => data));
  await record(
    ctx,
    reached.flatMap((courseId) => Array.from(kinds, (data) => ({ courseId, action, data, studentId: null }))),
  );
}

/** Of all that is stored about a course or one of its students. */
export function recordAccess(
  ctx: Context,
  action: AccessAction,
  courseId: number,
  studentId: number | null = null,
): Promise<void> {
  return record(ctx, [{ courseId, action, data: "EVERYTHING", studentId }]);
}

async function record(
  { db, caller: { kind, member, token } }: Context,
  accesses: { courseId: number | null; action: AccessAction; data: StudentDataKind; studentId: number | null }[],
): Promise<void> {
  const known = cached(written, db, () => new LRUCache<string, true>({ max: 10_000 }));
  const who = [member?.role ?? kind, member?.id, token?.id, Math.floor(Date.now() / SITTING_MS)];
  const fresh = accesses
    .map((access) => ({
      ...access,
      sitting: access.action === "VIEWED" ? [access.courseId, access.data, ...who].join() : null,
    }))
    .filter(({ sitting }) => sitting === null || !known.has(sitting));
  if (fresh.length === 0) return;
  // The request itself may have deleted the course or the member.
  await db.query(
    `INSERT INTO access_entry ("courseId", action, data, "studentId", sitting, role, "memberId", "tokenName")
     SELECT "courseId", action, data, (SELECT id FROM student WHERE id = "studentId"), sitting,
       $2, (SELECT id FROM member WHERE id = $3), $4
     FROM json_populate_recordset(NULL::access_entry, $1)
     WHERE "courseId" IS NULL OR "courseId" IN (SELECT id FROM course) ON CONFLICT DO NOTHING`,
    [JSON.stringify(fresh), member?.role ?? kind, member?.id ?? null, token?.kind === "API" ? token.name : null],
  );
  for (const { sitting } of fresh) if (sitting !== null) known.set(sitting, true);
}

export function listAccess(
  ctx: Context,
  filter: { courseId: number | null; action?: AccessAction | null },
): Listing<AccessView> {
  const rows = scoped(ctx, AccessEntry as new () => AccessView)
    .leftJoin(Member, "member", `member.id = it."memberId"`)
    .addSelect(`COALESCE(it."tokenName", member.name)`, "name")
    .addSelect("member.subject", "subject");
  if (filter.courseId !== null) rows.andWhere(`it."courseId" = :courseId`, { courseId: filter.courseId });
  if (filter.action) rows.andWhere("it.action = :action", { action: filter.action });
  return { rows, descending: true };
}
