import type { GraphQLResolveInfo } from "graphql";
import { Field, ID, Info, InterfaceType, Root } from "type-graphql";
import type { ResponseKey } from "../../services/responses.js";
import { notFound } from "../../services/scope.js";

const MAX_ROW_ID = 2 ** 31 - 1;

@InterfaceType({
  description: "An object that `node(id:)` can fetch.",
  resolveType: ({ __typename }: { __typename: string }) => __typename,
})
export abstract class Node {
  // A row's own property hides a method of the same name, so the method has another.
  @Field(() => ID, { name: "id", description: "Opaque, and unique across all types." })
  nodeId(@Root() row: { id: number } | ResponseKey, @Info() { parentType }: GraphQLResolveInfo): string {
    return "id" in row ? globalId(parentType.name, row.id) : responseId(row);
  }
}

export function globalId(type: string, ...key: number[]): string {
  return Buffer.from([type, ...key].join(":")).toString("base64url");
}

export function responseId({ attemptId, questionId }: ResponseKey): string {
  return globalId("Response", attemptId, questionId);
}

export function parseId(id: string): { type: string; key: number[] } | null {
  const [type, ...parts] = Buffer.from(id, "base64url").toString().split(":");
  const key = parts.map(Number);
  const fits =
    key.length === (type === "Response" ? 2 : 1) && key.every((n) => Number.isInteger(n) && n > 0 && n <= MAX_ROW_ID);
  return fits && globalId(type, ...key) === id ? { type, key } : null;
}

function keyOf(type: string, id: string, field: string): number[] {
  const parsed = parseId(id);
  if (parsed?.type !== type) throw notFound(type, field);
  return parsed.key;
}

export function localId(type: string, id: string, field = "id"): number {
  return keyOf(type, id, field)[0];
}

export function optionalId(type: string, id: string | null | undefined, field = "id"): number | null {
  return id === null || id === undefined ? null : localId(type, id, field);
}

export function responseKey(id: string, field = "id"): ResponseKey {
  const [attemptId, questionId] = keyOf("Response", id, field);
  return { attemptId, questionId };
}
