import type { ApolloServerPlugin } from "@apollo/server";
import { BREAK, type DocumentNode, type GraphQLSchema, visit } from "graphql";
import { type CompiledQuery, compileQuery, isCompiledQuery } from "graphql-jit";
import { LRUCache } from "lru-cache";
import type { HttpContext } from "./graphql-guards.js";
import { factsOf } from "./log.js";

/** Compiling takes as long as about this many runs save. */
export const RUNS_BEFORE_COMPILING = 5;
/** The code grows with the query, its fragments spelt out, and the cost bounds that. */
const MAX_COST = 5000;
const MAX_KEPT = 200;

/**
 * Runs a query that keeps coming as compiled code, through the same resolvers and after the same guards. Apollo still
 * runs every mutation, and runs again any query that fails here, so errors have one source.
 */
export function compileFrequentQueries(schema: GraphQLSchema): ApolloServerPlugin<HttpContext> {
  const known = new LRUCache<string, { runs: number; compiled?: CompiledQuery | null }>({ max: MAX_KEPT });
  return {
    requestDidStart: async () => ({
      async responseForOperation({ document, operation, queryHash, request, response, contextValue: ctx }) {
        const { cost = Infinity } = factsOf(ctx.response);
        if (operation?.operation !== "query" || ctx.caller.kind === "ANONYMOUS" || cost > MAX_COST) return null;
        const name = operation.name?.value;
        const key = `${queryHash} ${name}`;
        let entry = known.get(key);
        if (!entry) known.set(key, (entry = { runs: 0 }));
        if (++entry.runs <= RUNS_BEFORE_COMPILING) return null;
        if (entry.compiled === undefined) {
          const compiled = holdsOnlyNames(document) ? compileQuery(schema, document, name) : null;
          entry.compiled = compiled && isCompiledQuery(compiled) ? compiled : null;
        }
        const result = await entry.compiled?.query(undefined, ctx, request.variables);
        if (!result || result.errors) return null;
        return { http: response.http, body: { kind: "single", singleResult: { data: result.data } } };
      },
    }),
  };
}

/** A client's own text must never become code, nor an alias a property that every object has. */
function holdsOnlyNames(document: DocumentNode): boolean {
  let plain = true;
  const refuse = (): typeof BREAK => ((plain = false), BREAK);
  visit(document, { StringValue: refuse, Name: ({ value }) => (value in Object.prototype ? refuse() : undefined) });
  return plain;
}
