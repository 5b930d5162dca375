import type { RequestHandler } from "express";
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import { UserError } from "../domain/errors.js";
import { JOB_KINDS } from "../entities/index.js";
import { AccessError } from "../services/access.js";
import type { App } from "../services/context.js";
import type { Served } from "./log.js";
import { succeedsSoon } from "./readiness.js";

export interface Metrics {
  observe(served: Served): void;
  route: RequestHandler;
}

const OFF: Metrics = {
  observe() {},
  route() {
    throw new UserError("NOT_FOUND", "Metrics are off. Set ITEMWISE_METRICS_TOKEN to switch them on.");
  },
};

/** The token is a setting and not an API token: it opens nothing else, and works while the database is away. */
export function createMetrics(app: App, token: string | null): Metrics {
  if (token === null) return OFF;
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const about = (name: string, help: string, ...labelNames: string[]) => {
    return { name: `itemwise_${name}`, help, labelNames, registers: [registry] };
  };
  const durations = new Histogram({
    ...about("http_request_duration_seconds", "Time to answer a request.", "route", "status"),
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60],
  });
  const errors = new Counter(about("request_errors_total", "Requests that failed or were refused.", "code"));
  const database = new Gauge(about("database_up", "Whether this process reaches the database."));
  const encoder = new Gauge(about("encoder_ready", "Whether this process has loaded the text encoder."));
  const jobs = new Gauge(about("jobs", "Unfinished jobs, and those that failed in the last hour.", "kind", "status"));
  const oldest = new Gauge(about("oldest_unfinished_job_seconds", "Since the oldest was queued.", "kind"));
  const scores = new Gauge(about("scores_pending", "Grades that wait to be sent to an LMS."));

  async function readDatabase(): Promise<void> {
    const tallies = await app.db.query<{ kind: string; status: string; count: number; age: number }>(
      `SELECT kind, status, count(*)::int, extract(epoch FROM now() - min("createdAt"))::float8 AS age FROM job
       WHERE "finishedAt" IS NULL OR (status = 'FAILED' AND "finishedAt" > now() - interval '1 hour') GROUP BY 1, 2`,
    );
    const [{ count }] = await app.db.query<{ count: number }>(
      "SELECT count(*)::int FROM participant WHERE status = 'PENDING'",
    );
    scores.set(count);
    for (const kind of JOB_KINDS) {
      const own = tallies.filter((tally) => tally.kind === kind);
      for (const status of ["QUEUED", "RUNNING", "FAILED"]) {
        jobs.set({ kind, status }, own.find((tally) => tally.status === status)?.count ?? 0);
      }
      oldest.set({ kind }, Math.max(0, ...own.filter(({ status }) => status !== "FAILED").map(({ age }) => age)));
    }
  }

  // Comparing keyed hashes tells nothing of the token by its timing.
  const expected = app.keys.hash("metrics", `Bearer ${token}`);
  return {
    observe({ route, status, seconds, code }) {
      durations.observe({ route, status }, seconds);
      if (code) errors.inc({ code });
    },
    async route(request, response) {
      if (app.keys.hash("metrics", request.headers.authorization ?? "") !== expected) {
        throw new AccessError("UNAUTHENTICATED", "Send ITEMWISE_METRICS_TOKEN as `Authorization: Bearer <token>`.");
      }
      database.set(Number(await succeedsSoon(readDatabase())));
      encoder.set(Number(app.inference.status().state === "READY"));
      response.set({ "Content-Type": registry.contentType, "Cache-Control": "no-store" }).end(await registry.metrics());
    },
  };
}
