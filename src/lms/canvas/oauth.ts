import { z } from "zod";
import { idSchema, textSchema } from "../person.js";
import { parse, send } from "./client.js";

export interface DeveloperKey {
  origin: string;
  clientId: string;
  clientSecret: string;
  redirectUri: string;
}

export interface Tokens {
  access: string;
  refresh: string;
  /** Milliseconds since 1970. */
  expiresAt: number;
}

/** Every call that Itemwise makes, for a key that enforces scopes. */
export const CANVAS_SCOPES = [
  "url:GET|/api/v1/courses/:course_id/users/:id",
  "url:GET|/api/v1/courses/:course_id/sections",
  "url:GET|/api/v1/courses/:course_id/assignments",
  "url:GET|/api/v1/courses/:course_id/assignments/:assignment_id/submissions",
  "url:GET|/api/v1/courses/:course_id/assignments/:assignment_id/submissions/:user_id",
  "url:GET|/api/v1/courses/:course_id/quizzes",
  "url:GET|/api/v1/courses/:course_id/quizzes/:id",
  "url:GET|/api/v1/courses/:course_id/quizzes/:quiz_id/questions",
  "url:GET|/api/v1/courses/:course_id/quizzes/:quiz_id/groups/:id",
  "url:PUT|/api/v1/courses/:course_id/quizzes/:quiz_id/submissions/:id",
  "url:GET|/api/quiz/v1/courses/:course_id/quizzes/:assignment_id/items",
  "url:POST|/api/quiz/v1/courses/:course_id/quizzes/:assignment_id/reports",
  "url:GET|/api/v1/progress/:id",
];

const TOKEN_PATH = "/login/oauth2/token";
const refreshedSchema = z.object({
  access_token: z.string().min(1),
  refresh_token: z.string().nullish(),
  expires_in: z.number().catch(3600),
});
const grantedSchema = refreshedSchema.extend({
  refresh_token: z.string().min(1),
  user: z.object({ id: idSchema, name: textSchema }),
});

export function authorizationUrl({ origin, clientId, redirectUri }: DeveloperKey, state: string): string {
  const query = { client_id: clientId, response_type: "code", redirect_uri: redirectUri, state };
  return `${origin}/login/oauth2/auth?${new URLSearchParams({ ...query, scope: CANVAS_SCOPES.join(" ") })}`;
}

export async function redeemCode(
  key: DeveloperKey,
  code: string,
): Promise<{ tokens: Tokens; user: { id: string; name: string | null } }> {
  const reply = await requestToken(key, grantedSchema, { grant_type: "authorization_code", code });
  return { tokens: tokensOf(reply, reply.refresh_token), user: reply.user };
}

/** Canvas keeps the refresh token as it is, unless it gives a new one. */
export async function refreshTokens(key: DeveloperKey, { refresh }: Tokens): Promise<Tokens> {
  const reply = await requestToken(key, refreshedSchema, { grant_type: "refresh_token", refresh_token: refresh });
  return tokensOf(reply, reply.refresh_token ?? refresh);
}

export async function revokeTokens({ origin }: DeveloperKey, accessToken: string): Promise<void> {
  const headers = { authorization: `Bearer ${accessToken}`, "user-agent": "Itemwise" };
  await send(new URL(TOKEN_PATH, origin), { method: "DELETE", headers });
}

async function requestToken<Value>(key: DeveloperKey, schema: z.ZodType<Value>, grant: object): Promise<Value> {
  const client = { client_id: key.clientId, client_secret: key.clientSecret, redirect_uri: key.redirectUri };
  const init = {
    method: "POST",
    headers: { "user-agent": "Itemwise" },
    body: new URLSearchParams({ ...client, ...grant }),
  };
  return parse(schema, await send(new URL(TOKEN_PATH, key.origin), init));
}

function tokensOf({ access_token, expires_in }: z.output<typeof refreshedSchema>, refresh: string): Tokens {
  return { access: access_token, refresh, expiresAt: Date.now() + expires_in * 1000 };
}
