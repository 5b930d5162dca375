import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import type { Request, RequestHandler, Response } from "express";
import { destination, type Logger, pino } from "pino";
import { UserError } from "../domain/errors.js";
import type { Context } from "../services/context.js";

/** What the handlers have learnt of a request, for its line in the log. None of it is the client's own text. */
export interface RequestFacts {
  ctx?: Context;
  rootFields?: string[];
  cost?: number;
  /** Of its first error. */
  code?: string;
}

export interface Served {
  route: string;
  status: number;
  seconds: number;
  code?: string;
}

const requestIds = new AsyncLocalStorage<string>();

/** What proxies make: a UUID, or its digits alone. */
const PROXY_ID = /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i;
/** The rest of an address can hold a signed link or a file's name. */
const ROUTE =
  /^\/(graphql|healthz|readyz|metrics|assets|canvas\/callback|files(\/(images|exports|data))?|lti\/(login|launch|jwks|register|canvas\.json))(?=\/|$)/;
const ROUTINE = new Set(["/healthz", "/readyz", "/metrics", "/assets", "/files/images"]);

/** JSON lines on standard error. A line written on behalf of a request carries its id. */
export function createLog(level: string): Logger {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: loggable },
      mixin: () => ({ requestId: requestIds.getStore() }),
    },
    destination({ dest: 2, sync: true }),
  );
}

export function factsOf(response: Response): RequestFacts {
  return response.locals;
}

/** Gives each request an id and one line in the log. `basePath` is that of the public address. */
export function logRequests(log: Logger, basePath: string, observe: (served: Served) => void): RequestHandler {
  return (request, response, next) => {
    const given = request.get("X-Request-Id") ?? "";
    const requestId = PROXY_ID.test(given) ? given : randomUUID();
    const route = routeOf(request, basePath);
    const start = performance.now();
    response.set("X-Request-Id", requestId).once("close", () => {
      const { ctx, rootFields, cost, code } = factsOf(response);
      const ms = Math.round((performance.now() - start) * 10) / 10;
      // As nginx has it, for a client that left before the reply.
      const status = response.headersSent ? response.statusCode : 499;
      observe({ route, status, seconds: ms / 1000, code });
      const caller = ctx && { caller: ctx.caller.member?.role ?? ctx.caller.kind, tokenId: ctx.caller.token?.id };
      log[ROUTINE.has(route) && status < 400 ? "debug" : "info"](
        { requestId, method: request.method, route, status, ms, ...caller, fields: rootFields, cost, code },
        "Request",
      );
    });
    requestIds.run(requestId, next);
  };
}

function routeOf({ path }: Request, basePath: string): string {
  const own = basePath !== "/" && path.startsWith(`${basePath}/`) ? path.slice(basePath.length) : path;
  return own === "/" ? own : (ROUTE.exec(own)?.[0] ?? "other");
}

/** Libraries, PostgreSQL and an LMS put the value at fault after a colon, or in quotes or brackets. */
export function withoutValues(message: string): string {
  return message.replace(/["'`:([{\n][^]*/, "…");
}

/** Says what failed and where. An error's other properties can hold a query's parameters or a request's body. */
function loggable(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const { code, syscall, status, table, column, constraint, routine } = error as unknown as Record<string, unknown>;
  const stack = error.stack ?? "";
  return {
    type: error.constructor.name,
    // Ours are written for the user, and quote their files freely.
    message: error instanceof UserError ? undefined : withoutValues(error.message),
    ...{ code, syscall, status, table, column, constraint, routine },
    stack: stack.replace(error.message, "").match(/(?<=^ +at ).*(:\d+:\d+\)?)$/gm),
    cause: error.cause instanceof Error && error.cause !== error ? loggable(error.cause) : undefined,
  };
}

/** Node would print the error with all its properties. */
export function logCrashes(log: Logger): void {
  process.once("uncaughtException", (err) => {
    log.fatal({ err }, "The process failed");
    process.exit(1);
  });
}
