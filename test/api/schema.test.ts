import { readFileSync } from "node:fs";
import { getNamedType, type GraphQLObjectType, isEnumType, isScalarType, isUnionType } from "graphql";
import { expect, it } from "vitest";
import { createSchema, schemaText } from "../../src/resolvers/schema.js";

it("is committed as it is built; `npm run schema` updates it", () => {
  expect(readFileSync(new URL("../../schema/schema.graphql", import.meta.url), "utf8")).toBe(schemaText());
});

it("describes every type, field and enum value", () => {
  const undescribed = Object.values(createSchema().getTypeMap())
    .filter(({ name }) => !name.startsWith("__"))
    .flatMap((type) => {
      const parts =
        isScalarType(type) || isUnionType(type)
          ? []
          : isEnumType(type)
            ? type.getValues()
            : Object.values(type.getFields());
      const own = type.description || /^(Query|Mutation|Subscription)$/.test(type.name) ? [] : [type.name];
      return [...own, ...parts.filter((part) => !part.description).map((part) => `${type.name}.${part.name}`)];
    });
  expect(undescribed).toEqual([]);
});

it("gives every mutation at most one input, and a payload with userErrors", () => {
  for (const { name, args, type } of Object.values(createSchema().getMutationType()!.getFields())) {
    expect(
      args.map((arg) => arg.name),
      name,
    ).toEqual(args.length > 0 ? ["input"] : []);
    expect(Object.keys((getNamedType(type) as GraphQLObjectType).getFields()), name).toContain("userErrors");
  }
});
