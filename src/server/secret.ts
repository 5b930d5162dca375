import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../domain/errors.js";
import type { Config } from "./config.js";

export function secretFile({ dataDir }: Config): string {
  return join(dataDir, "secret");
}

/** Null where the embedded database has not been started yet. */
export function readSecret(config: Config): string | null {
  if (config.secret) return config.secret;
  if (config.databaseUrl) {
    throw new UserError(
      "SECRET_MISSING",
      "With DATABASE_URL, also set ITEMWISE_SECRET, the same for every process. `openssl rand -hex 32` makes one.",
    );
  }
  return existsSync(secretFile(config)) ? readFileSync(secretFile(config), "utf8").trim() : null;
}

export function generateSecret(config: Config): string {
  const secret = randomBytes(32).toString("hex");
  writeFileSync(secretFile(config), `${secret}\n`, { mode: 0o600, flag: "wx", flush: true });
  return secret;
}

export function wrongSecret(config: Config): UserError {
  return new UserError(
    "WRONG_SECRET",
    "This database was made with another secret, without which its tokens and students cannot be recognised. " +
      `Set ITEMWISE_SECRET to that secret${config.databaseUrl ? "" : `, or put it back in ${secretFile(config)}`}.`,
  );
}
