import { unwrapResolverError } from "@apollo/server/errors";
import { GraphQLError, type GraphQLFormattedError } from "graphql";
import type { Logger } from "pino";
import { outageOf } from "../db/outage.js";
import { AccessError } from "../services/access.js";
import { asUserError } from "../services/validation.js";

export interface PublicError {
  code: string;
  message: string;
}

/** What a client may be told of an error. A fault of ours is logged instead. */
export function publicError(error: unknown, log: Logger): PublicError {
  const known = error instanceof AccessError ? error : asUserError(error);
  if (known) return { code: known.code, message: known.message };
  log.error({ err: error }, "A request failed");
  return (
    outageOf(error) ?? {
      code: "INTERNAL_SERVER_ERROR",
      message: "Something went wrong on the server. Its log has the cause.",
    }
  );
}

export function formatGraphqlError(
  formatted: GraphQLFormattedError,
  error: unknown,
  log: Logger,
): GraphQLFormattedError {
  const cause = unwrapResolverError(error);
  // GraphQL's own complaints about a request are fit to show as they are.
  if (cause instanceof GraphQLError && !formatted.path) return formatted;
  const { code, message } = publicError(cause, log);
  return { ...formatted, message, extensions: { code } };
}
