import {
  getNamedType,
  getNullableType,
  type GraphQLArgument,
  type GraphQLField,
  type GraphQLInputField,
  type GraphQLInputType,
  type GraphQLInterfaceType,
  type GraphQLNamedType,
  isAbstractType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isNonNullType,
  isObjectType,
} from "graphql";
import { createSchema } from "../../src/resolvers/schema.js";
import { parseId } from "../../src/resolvers/support/ids.js";
import type { Client } from "./server.js";

export type Field = GraphQLField<unknown, unknown>;
type Input = GraphQLArgument | GraphQLInputField;
/** An id for the argument at this path, or nothing to leave it out. */
export type ChooseId = (path: string, required: boolean) => string | undefined;

export const schema = createSchema();
export const nodeTypes = schema.getPossibleTypes(schema.getType("Node") as GraphQLInterfaceType);

const SCALARS: Record<string, string> = {
  String: '"x"',
  Int: "1",
  Float: "1",
  Boolean: "false",
  DateTimeISO: '"2030-01-01T00:00:00Z"',
};

/** The field with made-up arguments, selecting all that lies beneath it up to the next `Node`. */
export function call(field: Field, choose: ChooseId, above: GraphQLNamedType[] = []): string {
  const args = literals(field.args, "", choose);
  return `${field.name}${args && `(${args})`} ${selection(getNamedType(field.type), above)}`;
}

/** The path of each ID among a field's arguments. */
export function idPaths(inputs: readonly Input[], prefix = ""): string[] {
  return inputs.flatMap(({ name, type }) => {
    const named = getNamedType(type);
    if (isInputObjectType(named)) return idPaths(Object.values(named.getFields()), `${prefix}${name}.`);
    return named.name === "ID" ? [prefix + name] : [];
  });
}

export function idsIn(reply: unknown): string[] {
  return (JSON.stringify(reply).match(/[\w-]{6,}/g) ?? []).filter((word) => parseId(word));
}

/**
 * Reads every field of a few objects of each type that can be reached from `start`, and returns the replies. A field
 * has a request to itself, since one refusal would otherwise null the fields beside it.
 */
export async function crawl(client: Client, start: unknown[], samples = 2): Promise<unknown[]> {
  const replies = [...start];
  const visited = new Map<string, Set<string>>(nodeTypes.map(({ name }) => [name, new Set()]));
  for (const reply of replies) {
    for (const id of idsIn(reply)) {
      const type = nodeTypes.find(({ name }) => name === parseId(id)!.type);
      const seen = visited.get(type?.name ?? "");
      if (!type || !seen || seen.has(id) || seen.size >= samples) continue;
      seen.add(id);
      const fields = Object.values(type.getFields()).filter((field) => !needsId(field));
      const [plain, nested] = [true, false].map((leaf) =>
        fields.filter((field) => isLeafType(getNamedType(field.type)) === leaf),
      );
      for (const group of [plain, ...nested.map((field) => [field])]) {
        const calls = group.map((field) => call(field, () => undefined));
        replies.push(await client.send(`{ node(id: "${id}") { ... on ${type.name} { ${calls.join(" ")} } } }`));
      }
    }
  }
  return replies;
}

export function needsId(field: Field): boolean {
  let needed = false;
  literals(field.args, "", (_path, required) => void (needed ||= required));
  return needed;
}

function selection(type: GraphQLNamedType, above: GraphQLNamedType[]): string {
  if (isAbstractType(type)) {
    return `{ ${schema
      .getPossibleTypes(type)
      .map((each) => `... on ${each.name} ${selection(each, above)}`)
      .join(" ")} }`;
  }
  if (!isObjectType(type)) return "";
  if (nodeTypes.includes(type)) return "{ id }";
  const fields = Object.values(type.getFields()).filter(
    (field) => field.name !== "edges" && !needsId(field) && ![type, ...above].includes(getNamedType(field.type)),
  );
  return `{ __typename ${fields.map((field) => call(field, () => undefined, [type, ...above])).join(" ")} }`;
}

function literals(inputs: readonly Input[], prefix: string, choose: ChooseId, wanted = true): string {
  return inputs
    .flatMap(({ name, type, defaultValue }) => {
      const value = literal(type, prefix + name, choose, wanted && isNonNullType(type) && defaultValue === undefined);
      return value === undefined ? [] : [`${name}: ${value}`];
    })
    .join(", ");
}

function literal(wrapped: GraphQLInputType, path: string, choose: ChooseId, required: boolean): string | undefined {
  const type = getNullableType(wrapped);
  if (isListType(type)) {
    const item = literal(type.ofType, path, choose, required);
    return item && `[${item}]`;
  }
  if (isInputObjectType(type)) {
    const fields = Object.values(type.getFields());
    // An optional object is given only to carry an id.
    return required || literals(fields, `${path}.`, choose, false)
      ? `{ ${literals(fields, `${path}.`, choose)} }`
      : undefined;
  }
  if (type.name === "ID") return JSON.stringify(choose(path, required));
  if (!required) return undefined;
  return isEnumType(type) ? type.getValues()[0].name : SCALARS[type.name];
}
