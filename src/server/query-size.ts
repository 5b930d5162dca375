import {
  type DocumentNode,
  type FieldNode,
  getNamedType,
  GraphQLError,
  type GraphQLNamedType,
  type GraphQLObjectType,
  type GraphQLSchema,
  Kind,
  type OperationDefinitionNode,
  type SelectionNode,
  valueFromASTUntyped,
} from "graphql";
import { cached } from "../domain/collections.js";
import { MAX_PAGE_SIZE } from "../services/listing.js";

export const MAX_DEPTH = 20;
export const MAX_FIELDS = 1_000_000;

interface Size {
  depth: number;
  /** How many fields the reply would hold if every page were full. */
  fields: number;
}

/** The refusal of a valid operation whose nested pages could multiply beyond what a server should hold; else null. */
export function oversized(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
  given: Record<string, unknown> = {},
): GraphQLError | null {
  const defaults = (operation.variableDefinitions ?? []).map(({ variable, defaultValue }) => [
    variable.name.value,
    defaultValue && valueFromASTUntyped(defaultValue),
  ]);
  const variables = { ...Object.fromEntries(defaults), ...given };
  const fragments = new Map(
    document.definitions
      .filter((each) => each.kind === Kind.FRAGMENT_DEFINITION)
      .map((each) => [each.name.value, each]),
  );
  // Fragments that spread each other twice over would otherwise take exponential time to measure.
  const fragmentSizes = new Map<string, Size>();

  function sizeOf(selections: readonly SelectionNode[], type: GraphQLNamedType): Size {
    const sizes = selections.map((selection): Size => {
      if (selection.kind === Kind.FIELD) return fieldSize(selection, type);
      if (selection.kind === Kind.INLINE_FRAGMENT) {
        return sizeOf(
          selection.selectionSet.selections,
          schema.getType(selection.typeCondition?.name.value ?? type.name)!,
        );
      }
      const { selectionSet, typeCondition } = fragments.get(selection.name.value)!;
      return cached(fragmentSizes, selection.name.value, () =>
        sizeOf(selectionSet.selections, schema.getType(typeCondition.name.value)!),
      );
    });
    return {
      depth: Math.max(...sizes.map(({ depth }) => depth)),
      fields: sizes.reduce((sum, { fields }) => sum + fields, 0),
    };
  }

  function fieldSize({ name, arguments: args, selectionSet }: FieldNode, parent: GraphQLNamedType): Size {
    // graphql itself limits the depth of introspection.
    if (!selectionSet || name.value.startsWith("__")) return { depth: 1, fields: 1 };
    const field = (parent as GraphQLObjectType).getFields()[name.value];
    const asked = args?.find((arg) => arg.name.value === "first")?.value;
    const first =
      (asked && valueFromASTUntyped(asked, variables)) ?? field.args.find((arg) => arg.name === "first")?.defaultValue;
    const { depth, fields } = sizeOf(selectionSet.selections, getNamedType(field.type));
    return { depth: depth + 1, fields: 1 + fields * Math.min(Math.max(Number(first) || 1, 1), MAX_PAGE_SIZE) };
  }

  const { depth, fields } = sizeOf(operation.selectionSet.selections, schema.getRootType(operation.operation)!);
  if (depth <= MAX_DEPTH && fields <= MAX_FIELDS) return null;
  const message =
    depth > MAX_DEPTH
      ? `This query nests ${depth} fields deep, and the limit is ${MAX_DEPTH}.`
      : `This query could return over ${MAX_FIELDS.toLocaleString("en")} fields. Ask for smaller pages with \`first\`.`;
  return new GraphQLError(message, { extensions: { code: "QUERY_TOO_LARGE", http: { status: 400 } } });
}
