import { EncryptJWT, errors, jwtDecrypt } from "jose";
import type { App } from "../context.js";

type RecordKind = "nonce" | "access token" | "registration link";

/** Encrypts a value under the installation's secret. */
export function seal(app: App, purpose: string, value: unknown, expiresAt?: Date): Promise<string> {
  const token = new EncryptJWT({ value }).setProtectedHeader({ alg: "dir", enc: "A256GCM" });
  return (expiresAt ? token.setExpirationTime(expiresAt) : token).encrypt(app.keys.key(`sealed ${purpose}`));
}

/** Null for a value that is forged, expired or sealed for another purpose. */
export async function unseal<Value>(app: App, purpose: string, sealed: string): Promise<Value | null> {
  try {
    return (await jwtDecrypt<{ value: Value }>(sealed, app.keys.key(`sealed ${purpose}`))).payload.value;
  } catch (error) {
    if (error instanceof errors.JOSEError) return null;
    throw error;
  }
}

export async function putRecord(
  app: App,
  kind: RecordKind,
  key: string,
  value: object,
  expiresAt: Date,
): Promise<void> {
  await app.db.query(
    `INSERT INTO lti_record (kind, key, sealed, "expiresAt") VALUES ($1, $2, $3, $4)
     ON CONFLICT (kind, key) DO UPDATE SET sealed = $3, "expiresAt" = $4`,
    [kind, app.keys.hash(kind, key), await seal(app, kind, value), expiresAt],
  );
}

/** False if the key was there already. */
export async function claimRecord(app: App, kind: RecordKind, key: string, expiresAt: Date): Promise<boolean> {
  const added = await app.db.query(
    `INSERT INTO lti_record (kind, key, "expiresAt") VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING kind`,
    [kind, app.keys.hash(kind, key), expiresAt],
  );
  return added.length > 0;
}

export function readRecord<Value>(app: App, kind: RecordKind, key: string): Promise<Value | null> {
  return fetchRecord(app, kind, key, (condition) => `SELECT sealed FROM lti_record WHERE ${condition}`);
}

/** Reads and deletes it, so that of several callers at once only one gets it. */
export function takeRecord<Value>(app: App, kind: RecordKind, key: string): Promise<Value | null> {
  return fetchRecord(app, kind, key, (condition) => `DELETE FROM lti_record WHERE ${condition} RETURNING sealed`);
}

async function fetchRecord<Value>(
  app: App,
  kind: RecordKind,
  key: string,
  statement: (condition: string) => string,
): Promise<Value | null> {
  const sql = statement(`kind = $1 AND key = $2 AND "expiresAt" > now()`);
  const [record] = await app.db.query<{ sealed: string }>(sql, [kind, app.keys.hash(kind, key)]);
  return record ? unseal(app, kind, record.sealed) : null;
}

export async function deleteExpiredLtiRecords(app: App): Promise<void> {
  await app.db.query(`DELETE FROM lti_record WHERE "expiresAt" < now()`);
  await app.db.query(`DELETE FROM tool_key WHERE "expiresAt" < now()`);
}
