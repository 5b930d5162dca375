import type { Server } from "node:http";
import { GraphQLError, type GraphQLFormattedError, type GraphQLSchema, parse, validate } from "graphql";
import { useServer } from "graphql-ws/use/ws";
import { WebSocketServer } from "ws";
import { requireSignedIn } from "../services/access.js";
import { contextOf } from "../services/authentication.js";
import type { App } from "../services/context.js";
import { formatGraphqlError, publicError } from "./errors.js";
import type { RateLimiter } from "./rate-limit.js";

const MAX_MESSAGE_BYTES = 16 * 1024;
/** Each one polls the database. */
const MAX_SUBSCRIPTIONS = 50;

/** Serves subscriptions over WebSocket on `server`, and returns the function that closes the sockets. */
export function serveSubscriptions(
  app: App,
  schema: GraphQLSchema,
  server: Server,
  limiter: RateLimiter,
): () => Promise<void> {
  const format = (error: GraphQLError): GraphQLFormattedError => formatGraphqlError(error.toJSON(), error, app.log);
  const refusal = (code: string, message: string): GraphQLError => new GraphQLError(message, { extensions: { code } });
  const sockets = useServer<{ authorization?: unknown }>(
    {
      // graphql-ws would print whatever is thrown here, so nothing is.
      async onSubscribe({ connectionParams, subscriptions }, _id, { query, variables, operationName }) {
        if (Object.keys(subscriptions).length > MAX_SUBSCRIPTIONS) {
          return [refusal("TOO_MANY_SUBSCRIPTIONS", `A connection may hold ${MAX_SUBSCRIPTIONS} subscriptions.`)];
        }
        try {
          const contextValue = await contextOf(app, String(connectionParams?.authorization ?? ""));
          requireSignedIn(contextValue.caller);
          await limiter.spend(contextValue.caller, undefined);
          const document = parse(query);
          const errors = validate(schema, document);
          return errors.length > 0
            ? errors
            : { schema, document, operationName, variableValues: variables, contextValue };
        } catch (error) {
          if (error instanceof GraphQLError) return [error];
          const { code, message } = publicError(error, app.log);
          return [refusal(code, message)];
        }
      },
      execute: () => ({ errors: [refusal("BAD_REQUEST", "Send queries and mutations by POST.")] }),
      onNext: (_socket, _id, _payload, _args, result) => ({ ...result, errors: result.errors?.map(format) }),
      onError: (_socket, _id, _payload, errors) => errors.map(format),
    },
    new WebSocketServer({ server, maxPayload: MAX_MESSAGE_BYTES }),
  );
  return async () => sockets.dispose();
}
