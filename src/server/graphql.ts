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
import express, { type RequestHandler } from "express";
import { GraphQLError } from "graphql";
import { useServer } from "graphql-ws/use/ws";
import { WebSocketServer } from "ws";
import { createSchema } from "../resolvers/schema.js";
import { contextOf } from "../services/authentication.js";
import type { App, Context } from "../services/context.js";
import { formatGraphqlError } from "./errors.js";
import { oversized } from "./query-size.js";

const MAX_REQUEST_BYTES = 20 * 1024 * 1024;
const MAX_SUBSCRIPTION_BYTES = 16 * 1024;
const MAX_QUERY_TOKENS = 20_000;

/** Serves the API over WebSocket on `server`, and returns the handlers that serve it over HTTP. */
export async function serveGraphql(
  app: App,
  server: Server,
): Promise<{ handlers: RequestHandler[]; closeSockets(): Promise<void> }> {
  const schema = createSchema();
  const apollo = new ApolloServer<Context>({
    schema,
    introspection: true,
    parseOptions: { maxTokens: MAX_QUERY_TOKENS },
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    logger: app.log,
    formatError: (formatted, error) => formatGraphqlError(formatted, error, app.log),
    // The landing page loads from another host, and the reporters send to one.
    plugins: [
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginCacheControlDisabled(),
      {
        requestDidStart: async () => ({
          didResolveOperation: async ({ document, operation, request }) => {
            const refusal = operation && oversized(schema, document, operation, request.variables);
            if (refusal) throw refusal;
          },
        }),
      },
    ],
  });
  await apollo.start();

  const format = (error: GraphQLError): ReturnType<typeof formatGraphqlError> =>
    formatGraphqlError(error.toJSON(), error, app.log);
  const sockets = useServer<{ authorization?: unknown }>(
    {
      schema,
      context: ({ connectionParams }) => contextOf(app, String(connectionParams?.authorization ?? "")),
      execute: () => ({
        errors: [new GraphQLError("Send queries and mutations by POST.", { extensions: { code: "BAD_REQUEST" } })],
      }),
      onNext: (_socket, _id, _payload, _args, result) => ({ ...result, errors: result.errors?.map(format) }),
      onError: (_socket, _id, _payload, errors) => errors.map(format),
    },
    new WebSocketServer({ server, maxPayload: MAX_SUBSCRIPTION_BYTES }),
  );

  const handlers: RequestHandler[] = [
    (_request, response, next) => {
      response.set("Cache-Control", "no-store");
      next();
    },
    express.json({ limit: MAX_REQUEST_BYTES }),
    (request, _response, next) => {
      // Apollo reads a missing body as a mistake of ours, where it is the client's.
      request.body ??= {};
      next();
    },
    expressMiddleware(apollo, { context: ({ req }) => contextOf(app, req.headers.authorization) }),
  ];
  return { handlers, closeSockets: async () => sockets.dispose() };
}
