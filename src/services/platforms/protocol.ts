import { inSeconds } from "../../domain/time.js";
import type { Platform } from "../../entities/index.js";
import { type Protocol, protocolFor } from "../../lms/ltijs.js";
import type { App } from "../context.js";
import { claimRecord, putRecord, readRecord, takeRecord } from "./records.js";
import { signingKey } from "./tool-keys.js";

/** How long a login waits for its launch. A spent nonce is kept longer than that. */
export const LOGIN_SECONDS = 15 * 60;

/** The protocol with one platform, its state kept in the database and so shared by every process. */
export function protocolOf(app: App, platform: Platform): Protocol {
  let key: Awaited<ReturnType<typeof signingKey>> | undefined;
  return protocolFor(platform, {
    signingKey: async () => (key ??= await signingKey(app)),
    spendNonce: (nonce) => claimRecord(app, "nonce", nonce, inSeconds(2 * LOGIN_SECONDS)),
    accessToken: (key) => readRecord(app, "access token", key),
    async keepAccessToken(key, token, seconds) {
      if (token) await putRecord(app, "access token", key, token, inSeconds(seconds));
      else await takeRecord(app, "access token", key);
    },
  });
}
