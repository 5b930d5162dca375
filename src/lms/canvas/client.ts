import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import { UserError } from "../../domain/errors.js";
import { LIMITS } from "../../formats/limits.js";
import { LmsError, replyDetail } from "../http.js";

export interface Reply {
  status: number;
  headers: Headers;
  bytes: Buffer;
}

/** Gives the access token, renewing it if it is due or if Canvas has just refused it. */
export type AccessToken = (refused: boolean) => Promise<string>;

/** Canvas named an address outside its own origin, to which the token never goes. */
export class ElsewhereError extends UserError {
  constructor(readonly url: URL) {
    super("LMS_ELSEWHERE", `Canvas pointed to ${url.host}, and Itemwise takes your token nowhere outside your Canvas.`);
  }
}

/** A page of a hundred submissions with their histories can take Canvas a long time. */
const TIMEOUT_MS = 90_000;
export const MAX_REDIRECTS = 5;
const MAX_PAGES = 10_000;
const THROTTLED_RETRIES = 7;
const FAILED_RETRIES = 2;
const FIRST_PAUSE_MS = 500;
const MAX_PAUSE_MS = 60_000;
/** Of a quota of about 700, which refills as time passes. */
const LOW_QUOTA = 100;

/** One request, with no redirect followed. */
export async function send(url: URL, init: RequestInit): Promise<Reply> {
  try {
    const reply = await fetch(url, { ...init, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of reply.body ?? []) {
      if ((size += chunk.length) > LIMITS.fileBytes) throw new LmsError(reply.status, "a reply that is too large");
      chunks.push(chunk);
    }
    return { status: reply.status, headers: reply.headers, bytes: Buffer.concat(chunks) };
  } catch (error) {
    if (error instanceof LmsError) throw error;
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    throw new LmsError(null, cause?.code ?? name);
  }
}

export function parse<Value>(schema: z.ZodType<Value>, { status, bytes }: Reply): Value {
  if (status >= 300) throw new LmsError(status, replyDetail(bytes.toString()));
  try {
    return schema.parse(JSON.parse(bytes.toString()));
  } catch {
    throw new LmsError(status, "a reply that Itemwise does not understand");
  }
}

/** Canvas's REST API for one user. Requests go one at a time, since parallel ones cost more of the quota. */
export class CanvasClient {
  private quotaIsLow = false;

  constructor(
    readonly origin: string,
    private readonly accessToken: AccessToken,
  ) {}

  async get<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    return parse(schema, await this.request("GET", path));
  }

  /** Every page. Canvas may give fewer than were asked for, even none, and still have more. */
  async list<Item>(path: string, schema: z.ZodType<Item>): Promise<Item[]> {
    const items: Item[] = [];
    const seen = new Set<string>();
    for (let next: string | undefined = `${path}${path.includes("?") ? "&" : "?"}per_page=100`; next;) {
      if (seen.has(next) || seen.add(next).size > MAX_PAGES) throw new LmsError(200, "pages that never end");
      const reply = await this.request("GET", next);
      items.push(...parse(schema.array(), reply));
      next = /<([^>]*)>\s*;\s*rel="next"/.exec(reply.headers.get("link") ?? "")?.[1];
    }
    return items;
  }

  /** It is repeated only when Canvas has certainly not acted on it. */
  change(method: "POST" | "PUT", path: string, body: object): Promise<Reply> {
    return this.request(method, path, body);
  }

  async bytes(url: string): Promise<Buffer> {
    return (await this.request("GET", url)).bytes;
  }

  private async request(method: string, address: string, body?: object): Promise<Reply> {
    let [throttles, failures, refused] = [0, 0, false];
    let token = await this.accessToken(false);
    for (;;) {
      if (this.quotaIsLow) await sleep(2 * FIRST_PAUSE_MS);
      let reply: Reply | undefined;
      try {
        reply = await this.follow(method, address, token, body);
        if (reply.status >= 300) throw new LmsError(reply.status, replyDetail(reply.bytes.toString()));
        // It would otherwise pass for a list that has ended.
        if (method === "GET" && reply.bytes.length === 0) throw new LmsError(null, "an empty reply");
        return reply;
      } catch (error) {
        if (!(error instanceof LmsError)) throw error;
        // Without that header, a 401 means that a permission is missing.
        if (reply?.status === 401 && reply.headers.has("www-authenticate") && !refused) {
          token = await this.accessToken((refused = true));
        } else if (reply && isThrottled(reply)) {
          if (throttles === THROTTLED_RETRIES) throw new LmsError(429, "too many requests");
          await pause(throttles++, reply);
        } else if (method === "GET" && error.transient && failures < FAILED_RETRIES) await pause(failures++, reply);
        else throw error;
      }
    }
  }

  private async follow(method: string, address: string, token: string, body?: object): Promise<Reply> {
    let base = this.origin;
    for (let redirects = 0; ; redirects++) {
      if (!URL.canParse(address, base)) throw new LmsError(200, "an address that cannot be read");
      const url = new URL(address, base);
      if (url.origin !== this.origin) throw new ElsewhereError(url);
      const reply = await send(url, {
        method,
        headers: {
          // Ids can be too long for a JavaScript number.
          accept: "application/json+canvas-string-ids, application/json, */*",
          authorization: `Bearer ${token}`,
          "user-agent": "Itemwise",
          ...(body && { "content-type": "application/json" }),
        },
        body: body && JSON.stringify(body),
      });
      this.quotaIsLow = reply.status < 300 && quotaOf(reply) < LOW_QUOTA;
      const location = redirectOf(reply);
      if (!location || method !== "GET" || redirects === MAX_REDIRECTS) return reply;
      [base, address] = [url.href, location];
    }
  }
}

export function redirectOf({ status, headers }: Reply): string | null {
  return status >= 300 && status < 400 ? headers.get("location") : null;
}

function quotaOf({ headers }: Reply): number {
  return Number(headers.get("x-rate-limit-remaining") ?? Infinity);
}

function isThrottled(reply: Reply): boolean {
  return (
    reply.status === 429 || (reply.status === 403 && (quotaOf(reply) <= 0 || /rate limit/i.test(String(reply.bytes))))
  );
}

function pause(tries: number, reply?: Reply): Promise<void> {
  const asked = 1000 * Number(reply?.headers.get("retry-after") ?? NaN);
  return sleep(Math.min(asked >= 0 ? asked : FIRST_PAUSE_MS * 2 ** tries, MAX_PAUSE_MS));
}
