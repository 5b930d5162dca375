import "reflect-metadata";
import {
  assertInterfaceType,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  lexicographicSortSchema,
  printSchema,
} from "graphql";
import { buildSchemaSync, type NonEmptyArray } from "type-graphql";
import { AccessError, requireSignedIn } from "../services/access.js";
import type { Context } from "../services/context.js";
import { asUserError } from "../services/validation.js";
import * as resolvers from "./index.js";
import { QuestionContentType } from "./question-content.js";
import { Node } from "./support/ids.js";

type Resolve = GraphQLFieldResolver<unknown, Context>;

/** The only root fields that need no token. */
export const PUBLIC_FIELDS = new Set(["sessionCreate"]);
/** A read-only token may still renew or revoke itself; the services refuse it any other token. */
const READ_ONLY_MUTATIONS = new Set(["tokenRenew", "tokenRevoke", ...PUBLIC_FIELDS]);

/** The rules that hold for every root field are applied here, so that no resolver can forget one. */
export function createSchema(): GraphQLSchema {
  const schema = buildSchemaSync({
    resolvers: Object.values(resolvers) as unknown as NonEmptyArray<new () => object>,
    // Subscriptions read the database, so that they work across processes, and need no broker.
    pubSub: { publish: unused, subscribe: unused },
  });
  for (const field of Object.values(schema.getQueryType()!.getFields())) field.resolve = signedIn(field.resolve!);
  for (const field of Object.values(schema.getSubscriptionType()!.getFields()))
    field.subscribe = signedIn(field.subscribe!);
  for (const field of Object.values(schema.getMutationType()!.getFields()))
    field.resolve = signedIn(mutation(field.resolve!));
  callDirectly(schema);
  return schema;
}

/** Before it calls a field's method, type-graphql copies the whole row. Every row of a long list has several of these. */
function callDirectly(schema: GraphQLSchema): void {
  const fieldsOfEach = (name: string) =>
    schema.getPossibleTypes(assertInterfaceType(schema.getType(name))).map((type) => type.getFields());
  for (const { id } of fieldsOfEach("Node")) id.resolve = (row, _args, _ctx, info) => Node.prototype.nodeId(row, info);
  for (const fields of fieldsOfEach("QuestionContent"))
    for (const name of ["type", "name", "text"] as const) fields[name].resolve = QuestionContentType.prototype[name];
}

export function schemaText(): string {
  return `${printSchema(lexicographicSortSchema(createSchema()))}\n`;
}

function signedIn(resolve: Resolve): Resolve {
  return (root, args, ctx, info) => {
    if (!PUBLIC_FIELDS.has(info.fieldName)) requireSignedIn(ctx.caller);
    return resolve(root, args, ctx, info);
  };
}

function mutation(resolve: Resolve): Resolve {
  return async (root, args, ctx, info) => {
    if (ctx.caller.token?.readOnly && !READ_ONLY_MUTATIONS.has(info.fieldName)) {
      throw new AccessError("FORBIDDEN", "This token is read-only.");
    }
    try {
      return { userErrors: [], ...((await resolve(root, args, ctx, info)) as object) };
    } catch (error) {
      const mistake = asUserError(error);
      if (!mistake) throw error;
      return { userErrors: [{ code: mistake.code, field: mistake.field, message: mistake.message }] };
    }
  };
}

function unused(): never {
  throw new Error("Give the subscription a `subscribe` function of its own.");
}
