import ipaddr from "ipaddr.js";
import { LRUCache } from "lru-cache";
import { UserError } from "../domain/errors.js";
import type { Caller } from "../services/access.js";
import type { App } from "../services/context.js";
import { addToRateCount, MINUTE_MS } from "../services/rate-counts.js";

/** Requests a minute. */
export interface RateLimits {
  token: number;
  student: number;
  /** For requests with no token. A whole campus may launch from one address. */
  address: number;
}

interface Tally {
  minute: number;
  /** By all processes, as far as this one knows. */
  used: number;
  unreported: number;
}

/** A process reports a caller's use each time that it has grown by this share of the limit. */
const REPORTED_SHARE = 1 / 20;

export class RateLimited extends UserError {
  constructor(
    limit: number,
    readonly retrySeconds: number,
  ) {
    super(
      "RATE_LIMITED",
      `Too many requests: the limit is ${limit.toLocaleString("en")} a minute. Try again in ${retrySeconds} s.`,
    );
  }
}

/**
 * Counts in the database, so that a limit holds across processes, but in lumps: a quiet caller costs no write, and the
 * busiest at most twenty a minute. In return, each further process may let one lump too many through.
 */
export class RateLimiter {
  private readonly tallies = new LRUCache<string, Tally>({ max: 50_000 });

  constructor(
    private readonly app: App,
    private readonly limits: RateLimits,
  ) {}

  /** Counts `requests` against the caller, or against the address of one who has no token. */
  async spend({ kind, member, token }: Caller, address: string | undefined, requests = 1): Promise<void> {
    if (kind === "ANONYMOUS") return this.count(`address ${networkOf(address)}`, this.limits.address, requests);
    // By member, since each launch gives a new token.
    const who = member ? `member ${member.id}` : `token ${token?.id}`;
    return this.count(who, member?.role === "STUDENT" ? this.limits.student : this.limits.token, requests);
  }

  private async count(who: string, limit: number, requests: number): Promise<void> {
    const now = Date.now();
    const minute = Math.floor(now / MINUTE_MS);
    let tally = this.tallies.get(who);
    if (tally?.minute !== minute) this.tallies.set(who, (tally = { minute, used: 0, unreported: 0 }));
    if (tally.used >= limit) throw new RateLimited(limit, Math.ceil(((minute + 1) * MINUTE_MS - now) / 1000));
    tally.used += requests;
    tally.unreported += requests;
    if (tally.unreported >= limit * REPORTED_SHARE) await this.report(who, tally);
  }

  private async report(who: string, tally: Tally): Promise<void> {
    const { minute, unreported } = tally;
    tally.unreported = 0;
    try {
      const used = await addToRateCount(this.app, who, minute, unreported);
      tally.used = Math.max(tally.used, used + tally.unreported);
    } catch (err) {
      // This process's own count still holds, and a full disk must not stop reads.
      this.app.log.warn({ err }, "A rate limit's count was not shared");
    }
  }
}

/** One IPv6 machine has a whole /64 to choose from. */
function networkOf(address = ""): string {
  if (!ipaddr.isValid(address)) return "unknown";
  const parsed = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(":") : parsed.toString();
}
