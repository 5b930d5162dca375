import { z } from "zod";
import type { Role } from "../domain/access.js";
import { UserError } from "../domain/errors.js";
import { Member, Section, Site, Token } from "../entities/index.js";
import { requirePermission, requireSignedIn } from "./access.js";
import { type IssuedToken, issueToken, renewSecret, type TokenHolder } from "./authentication.js";
import type { Context } from "./context.js";
import { requireCourse } from "./courses.js";
import { inCourse, notFound, requireRow, requireRows, scoped, type Source } from "./scope.js";
import { nameSchema, validate } from "./validation.js";

export interface TokenRequest {
  name: string;
  admin: boolean;
  courseId: number | null;
  siteId: number | null;
  role: Role;
  sectionIds: number[] | null;
  readOnly: boolean;
  aggregatesOnly: boolean;
  expiresInDays?: number | null;
}

const requestSchema = z.object({ name: nameSchema, expiresInDays: z.int().min(1).max(3650).nullish() });

export const apiTokens: Source<Token & { role: Role | null }> = (ctx) =>
  scoped(ctx, Token as new () => Token & { role: Role | null })
    .addSelect(`(SELECT role FROM member WHERE id = it."memberId")`, "role")
    .andWhere("it.kind = 'API'");

export async function createToken(ctx: Context, request: TokenRequest): Promise<IssuedToken> {
  requirePermission(ctx.caller, "COURSE_MANAGE");
  const { name, expiresInDays } = validate(requestSchema, request);
  const expiresAt = expiresInDays ? new Date(Date.now() + expiresInDays * 86_400_000) : null;
  const { readOnly, aggregatesOnly } = request;
  return ctx.db.transaction(async () =>
    issueToken(ctx, { ...(await createHolder(ctx, request)), kind: "API", name, readOnly, aggregatesOnly, expiresAt }),
  );
}

async function createHolder(ctx: Context, request: TokenRequest): Promise<TokenHolder> {
  const { admin, courseId, siteId, role, sectionIds, name } = request;
  if ([admin, courseId !== null, siteId !== null].filter(Boolean).length !== 1) {
    throw new UserError("INVALID_INPUT", "Say whom the token is for: one course, one site or the admin.", "courseId");
  }
  if (courseId === null) {
    requirePermission(ctx.caller, "ADMINISTER");
    if (sectionIds)
      throw new UserError("INVALID_INPUT", "Only a course's token can be limited to sections.", "sectionIds");
    if (siteId !== null && !(await ctx.db.manager.existsBy(Site, { id: siteId }))) throw notFound("Site", "siteId");
    return { admin, siteId };
  }
  await requireCourse(ctx, courseId, "COURSE_MANAGE");
  if (sectionIds) await requireRows(inCourse(scoped(ctx, Section), courseId), sectionIds, "sectionIds");
  const [member] = await ctx.db.insert(Member, [{ courseId, role, sectionIds, name }]);
  return { memberId: member.id, courseId };
}

/** With no id, the caller's own token. */
export async function renewToken(ctx: Context, id: number | null): Promise<IssuedToken> {
  return renewSecret(ctx, await ownOrManaged(ctx, id));
}

/** With no id, the caller's own token, which signs it out. */
export async function revokeToken(ctx: Context, id: number | null): Promise<number> {
  const token = await ownOrManaged(ctx, id);
  await ctx.db.manager.delete(Token, token.id);
  return token.id;
}

async function ownOrManaged(ctx: Context, id: number | null): Promise<Token> {
  requireSignedIn(ctx.caller);
  if (id !== null) return requireRow(apiTokens(ctx), id);
  if (!ctx.caller.token) throw notFound("Token", "id");
  return ctx.caller.token;
}
