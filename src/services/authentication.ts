import { randomBytes } from "node:crypto";
import { UserError } from "../domain/errors.js";
import { Installation, type Member, Token } from "../entities/index.js";
import { adminCaller, ANONYMOUS, type Caller, connectorCaller, memberCaller, requirePermission } from "./access.js";
import type { App, Context } from "./context.js";

const TOKEN_PREFIX = "iw_";
const SIGN_IN_LINK_MS = 24 * 3600_000;
const SESSION_MS = 8 * 3600_000;
const UNEXPIRED = `("expiresAt" IS NULL OR "expiresAt" > now())`;

export interface IssuedToken {
  token: Token;
  /** Shown once. */
  secret: string;
}

export type TokenHolder = Partial<Pick<Token, "admin" | "memberId" | "courseId" | "siteId">>;

/** The context of a request with this Authorization header. */
export async function contextOf(app: App, authorization: string | undefined): Promise<Context> {
  return { ...app, caller: await authenticate(app, authorization) };
}

/** Whoever sends a token that is unknown, revoked or expired is anonymous. */
async function authenticate(app: App, authorization: string | undefined): Promise<Caller> {
  const secret = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
  if (!secret) return ANONYMOUS;
  if (!secret.startsWith(TOKEN_PREFIX))
    return (await app.keys.verify("operator", secret)) ? adminCaller(null) : ANONYMOUS;
  return (await callerWith(app, "hash", app.keys.hash("token", secret))) ?? ANONYMOUS;
}

/** Whoever made a signed link, as they are now; null once their token has gone. The command line has no token. */
export async function makerOfLink(app: App, { tokenId }: { tokenId: number | null }): Promise<Caller | null> {
  return tokenId === null ? adminCaller(null) : callerWith(app, "id", tokenId);
}

async function callerWith(app: App, column: "hash" | "id", value: string | number): Promise<Caller | null> {
  const [token] = await app.db.query<
    Token & { member: Member | null; connectedCourses: number[]; courseStamp: string }
  >(
    `SELECT token.*, (SELECT to_json(member) FROM member WHERE id = "memberId") AS member,
       (SELECT xmin FROM course WHERE id = token."courseId") AS "courseStamp",
       ARRAY(SELECT id FROM course WHERE course."siteId" = token."siteId" AND connected) AS "connectedCourses"
     FROM token WHERE ${column} = $1 AND kind <> 'SIGN_IN' AND ${UNEXPIRED}`,
    [value],
  );
  if (!token) return null;
  if (token.member) return { ...memberCaller(token.member, token), courseStamp: token.courseStamp };
  return token.admin ? adminCaller(token) : connectorCaller(token.connectedCourses, token);
}

export async function issueToken(
  app: App,
  fields: Partial<Token> & Pick<Token, "kind" | "name">,
): Promise<IssuedToken> {
  const secret = newSecret();
  const [token] = await app.db.insert(Token, [{ ...fields, hash: app.keys.hash("token", secret) }]);
  return { token, secret };
}

export function startSession(app: App, holder: TokenHolder): Promise<IssuedToken> {
  return issueToken(app, { ...holder, kind: "SESSION", name: "Session", expiresAt: new Date(Date.now() + SESSION_MS) });
}

/** The code travels in the fragment, which browsers send to no server and so to no log. */
export async function createSignInLink(ctx: Context): Promise<string> {
  requirePermission(ctx.caller, "ADMINISTER");
  const expiresAt = new Date(Date.now() + SIGN_IN_LINK_MS);
  const { secret } = await issueToken(ctx, { kind: "SIGN_IN", name: "Sign-in link", admin: true, expiresAt });
  return `${ctx.url}/#sign-in=${secret}`;
}

export function signIn(app: App, code: string): Promise<IssuedToken> {
  return app.db.transaction(async () => {
    const [link] = await app.db.query<Token>(
      `DELETE FROM token WHERE hash = $1 AND kind = 'SIGN_IN' AND ${UNEXPIRED} RETURNING *`,
      [app.keys.hash("token", code)],
    );
    if (!link) {
      const message = "This sign-in link has been used or has expired. Run `itemwise login` for a new one.";
      throw new UserError("SIGN_IN_EXPIRED", message, "code");
    }
    const { admin, memberId, courseId } = link;
    if (admin) await app.db.manager.update(Installation, 1, { adminSignedIn: true });
    return startSession(app, { admin, memberId, courseId });
  });
}

/**
 * Gives a token a new secret, and as long again to live. The old secret stops working. A launch's session gains no
 * time, since only the LMS knows whether its holder is still in the course.
 */
export async function renewSecret(app: App, token: Token): Promise<IssuedToken> {
  const secret = newSecret();
  const [renewed] = await app.db.query<Token>(
    `UPDATE token SET hash = $2, "createdAt" = now(), "expiresAt" = CASE
       WHEN EXISTS (SELECT FROM member WHERE id = "memberId" AND subject IS NOT NULL) THEN "expiresAt"
       ELSE now() + ("expiresAt" - "createdAt") END
     WHERE id = $1 RETURNING *`,
    [token.id, app.keys.hash("token", secret)],
  );
  return { token: renewed, secret };
}

export async function adminHasSignedIn(app: App): Promise<boolean> {
  return app.db.manager.existsBy(Installation, { adminSignedIn: true });
}

export async function deleteExpiredSessions(app: App): Promise<void> {
  await app.db.query(`DELETE FROM token WHERE kind <> 'API' AND NOT ${UNEXPIRED}`);
}

function newSecret(): string {
  return TOKEN_PREFIX + randomBytes(32).toString("base64url");
}
