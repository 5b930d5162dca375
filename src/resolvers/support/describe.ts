import { registerEnumType } from "type-graphql";

export function doc(description: string): { description: string } {
  return { description };
}

export function optional(description: string): { description: string; nullable: true } {
  return { description, nullable: true };
}

/** Declares a GraphQL enum over a union of strings, so that the compiler asks for a description of each new value. */
export function describeEnum<Value extends string>(
  name: string,
  description: string,
  values: Record<Value, string>,
): Record<Value, Value> {
  const entries = Object.entries<string>(values);
  const members = Object.fromEntries(entries.map(([value]) => [value, value]));
  const valuesConfig = Object.fromEntries(entries.map(([value, description]) => [value, { description }]));
  registerEnumType(members, { name, description, valuesConfig });
  return members as Record<Value, Value>;
}
