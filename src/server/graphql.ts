import type { Server } from "node:http";
import { ApolloServer } from "@apollo/server";
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from "@apollo/server/plugin/disabled";
import { expressMiddleware } from "@as-integrations/express5";
import type { RequestHandler } from "express";
import { createSchema } from "../resolvers/schema.js";
import { watched } from "../services/access-log.js";
import type { App } from "../services/context.js";
import { compileFrequentQueries } from "./compiled-queries.js";
import { formatGraphqlError } from "./errors.js";
import { admitRequest, guardOperations, type HttpContext, MAX_QUERY_TOKENS } from "./graphql-guards.js";
import { factsOf, withoutValues } from "./log.js";
import type { RateLimiter } from "./rate-limit.js";
import { serveSubscriptions } from "./subscriptions.js";

/** Serves the API over WebSocket on `server`, and returns the handlers that serve it over HTTP. */
export async function serveGraphql(
  app: App,
  server: Server,
  limiter: RateLimiter,
): Promise<{ handlers: RequestHandler[]; closeSockets(): Promise<void> }> {
  const schema = createSchema();
  const logAt = (level: "debug" | "info" | "warn" | "error") => (message: unknown) =>
    app.log[level](withoutValues(String(message)));
  const apollo = new ApolloServer<HttpContext>({
    schema,
    introspection: true,
    parseOptions: { maxTokens: MAX_QUERY_TOKENS },
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    logger: { debug: logAt("debug"), info: logAt("info"), warn: logAt("warn"), error: logAt("error") },
    formatError: (formatted, error) => formatGraphqlError(formatted, error, app.log),
    // The landing page loads from another host, and the reporters send to one.
    plugins: [
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginCacheControlDisabled(),
      guardOperations(schema, limiter),
      compileFrequentQueries(schema),
    ],
  });
  await apollo.start();

  const handlers = [
    admitRequest(app, limiter),
    expressMiddleware(apollo, { context: async ({ res }) => watched({ ...factsOf(res).ctx!, response: res }) }),
  ];
  return { handlers, closeSockets: serveSubscriptions(app, schema, server, limiter) };
}
