import type { ApolloServerPlugin } from "@apollo/server";
import express, { type RequestHandler, type Response } from "express";
import { GraphQLError, type GraphQLSchema } from "graphql";
import { UserError } from "../domain/errors.js";
import { requireSignedIn } from "../services/access.js";
import { recordReads } from "../services/access-log.js";
import { contextOf } from "../services/authentication.js";
import type { App, Context } from "../services/context.js";
import { publicError } from "./errors.js";
import { factsOf } from "./log.js";
import { measure, oversized } from "./query-cost.js";
import { RateLimited, type RateLimiter } from "./rate-limit.js";

export interface HttpContext extends Context {
  response: Response;
}

export const MAX_QUERY_TOKENS = 20_000;
const MB = 1024 * 1024;
/** Without a token there is only signing in and reading the schema. */
const MAX_BODY_BYTES = { ANONYMOUS: 64 * 1024, STUDENT: 2 * MB, OTHER: 20 * MB };
/** Each so much of cost or of body counts as one more request against the rate limit. */
const A_REQUEST = { cost: 10_000, bytes: 100_000 };

const parsers = new Map(Object.values(MAX_BODY_BYTES).map((limit) => [limit, express.json({ limit })]));

/** Learns who is asking, and only then reads the body, so that a stranger cannot make the server hold a large one. */
export function admitRequest(app: App, limiter: RateLimiter): RequestHandler {
  return async (request, response, next) => {
    response.set("Cache-Control", "no-store");
    const { caller } = (factsOf(response).ctx = await contextOf(app, request.headers.authorization));
    const { ANONYMOUS, STUDENT, OTHER } = MAX_BODY_BYTES;
    const limit = caller.kind === "ANONYMOUS" ? ANONYMOUS : caller.member?.role === "STUDENT" ? STUDENT : OTHER;
    const bytes = Math.min(Number(request.headers["content-length"] ?? 0), limit);
    await limiter.spend(caller, request.ip, 1 + Math.floor(bytes / A_REQUEST.bytes));
    const error = await new Promise<unknown>((resolve) => parsers.get(limit)!(request, response, resolve));
    if ((error as { status?: number } | undefined)?.status === 413) {
      // A session that has run out is the likelier cause, and the one to mend.
      requireSignedIn(caller);
      throw new UserError(
        "BODY_TOO_LARGE",
        `This request is over the limit of ${limit / MB} MB. Send less at a time, and files through POST /files.`,
      );
    }
    // Apollo reads a missing body as a mistake of ours, where it is the client's.
    request.body ??= {};
    next(error);
  };
}

export function guardOperations(schema: GraphQLSchema, limiter: RateLimiter): ApolloServerPlugin<HttpContext> {
  return {
    requestDidStart: async () => ({
      async didResolveOperation({ document, operation, request, contextValue: { caller, response } }) {
        if (!operation) return;
        const size = measure(schema, document, operation, request.variables);
        Object.assign(factsOf(response), { rootFields: size.rootFields, cost: size.cost });
        const refusal = oversized(size);
        if (refusal) throw refusal;
        if (size.cost < A_REQUEST.cost) return;
        await limiter.spend(caller, response.req.ip, Math.floor(size.cost / A_REQUEST.cost)).catch((error: unknown) => {
          if (!(error instanceof RateLimited)) throw error;
          response.set("Retry-After", String(error.retrySeconds));
          throw new GraphQLError(error.message, { extensions: { code: error.code, http: { status: 429 } } });
        });
      },

      async willSendResponse({ response: { body }, contextValue: ctx }) {
        if (body.kind !== "single") return;
        const facts = factsOf(ctx.response);
        try {
          await recordReads(ctx, facts.rootFields?.includes("gradebookExport") ? "EXPORTED" : "VIEWED");
        } catch (error) {
          const { code, message } = publicError(error, ctx.log);
          body.singleResult = { errors: [{ message, extensions: { code } }] };
        }
        facts.code = body.singleResult.errors?.[0].extensions?.code as string | undefined;
      },
    }),
  };
}
