import { calculateJwkThumbprint, exportJWK, exportPKCS8, generateKeyPair } from "jose";
import { inSeconds } from "../../domain/time.js";
import { ToolKey } from "../../entities/index.js";
import { requirePermission } from "../access.js";
import type { App, Context } from "../context.js";
import { seal, unseal } from "./records.js";

/** How long a replaced key stays published, for messages under way and for an LMS's cache. */
const OVERLAP_SECONDS = 7 * 86_400;

export async function signingKey(app: App): Promise<{ kid: string; pem: string }> {
  const { kid, sealedPrivateKey } = await currentKey(app);
  return { kid, pem: (await unseal<string>(app, "tool key", sealedPrivateKey))! };
}

export async function publishedKeys(app: App): Promise<{ keys: object[] }> {
  await currentKey(app);
  const keys = await app.db.query<ToolKey>(
    `SELECT * FROM tool_key WHERE "expiresAt" IS NULL OR "expiresAt" > now() ORDER BY id DESC`,
  );
  return { keys: keys.map(({ kid, publicJwk }) => ({ ...publicJwk, kid, alg: "RS256", use: "sig" })) };
}

/** Returns the new key's id. `revoke` withdraws the old keys at once, as after a leak. */
export async function rotateKey(ctx: Context, revoke: boolean): Promise<string> {
  requirePermission(ctx.caller, "ADMINISTER");
  const key = await generateKey(ctx);
  await ctx.db.transaction(async () => {
    if (revoke) await ctx.db.query("DELETE FROM tool_key");
    await ctx.db.query(`UPDATE tool_key SET "expiresAt" = $1 WHERE "expiresAt" IS NULL`, [inSeconds(OVERLAP_SECONDS)]);
    await ctx.db.insert(ToolKey, [key]);
  });
  return key.kid;
}

/** Processes that start together may each add a key. That does no harm, since all are published. */
async function currentKey(app: App): Promise<ToolKey> {
  const [key] = await app.db.query<ToolKey>(
    `SELECT * FROM tool_key WHERE "expiresAt" IS NULL ORDER BY id DESC LIMIT 1`,
  );
  return key ?? (await app.db.insert(ToolKey, [await generateKey(app)]))[0];
}

async function generateKey(app: App): Promise<Pick<ToolKey, "kid" | "publicJwk" | "sealedPrivateKey">> {
  const { publicKey, privateKey } = await generateKeyPair("RS256", { extractable: true });
  const publicJwk = await exportJWK(publicKey);
  const sealedPrivateKey = await seal(app, "tool key", await exportPKCS8(privateKey));
  return { kid: await calculateJwkThumbprint(publicJwk), publicJwk, sealedPrivateKey };
}
