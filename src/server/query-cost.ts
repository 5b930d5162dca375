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
export const MAX_COST = 1_000_000;

/** An object's field may be a query of its own, but just one for all the rows of a page. */
const LOOKUP_COST = 50;
const MUTATION_COST = 2000;
const HEAVY_COST = 20_000;
/** Root fields that run a model or a search, or call an LMS, however little they return. */
export const HEAVY_FIELDS = new Set([
  "canvasQuizzes",
  "difficultyPredictions",
  "gradebookExport",
  "marking",
  "markingNext",
  "markingSubmit",
  "markingUndo",
  "materialCreate",
  "questionMap",
  "suggestionsApprove",
  "testAssembly",
]);

/** Fields that run a model for each row that they are asked of. */
const ROW_COST = 200;
const ROW_FIELDS = new Set(["Question.predictionReasons"]);

interface Size {
  depth: number;
  /** How many fields the reply would hold if every page were full. */
  fields: number;
  /** The cost that does not grow with a page. */
  work: number;
}

export interface Measure {
  depth: number;
  cost: number;
  /** The schema's names, which unlike an alias or the operation's name are not the client's own text. */
  rootFields: string[];
}

/** Measures a valid operation without running it. */
export function measure(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
  given: Record<string, unknown> = {},
): Measure {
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
  const root = schema.getRootType(operation.operation)!;
  const rootFields = new Set<string>();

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
      work: sizes.reduce((sum, { work }) => sum + work, 0),
    };
  }

  function fieldSize({ name, arguments: args, selectionSet }: FieldNode, parent: GraphQLNamedType): Size {
    if (parent === root) rootFields.add(name.value);
    if (!selectionSet) return { depth: 1, fields: 1, work: 0 };
    // graphql itself limits the depth of introspection, but not how often the whole schema is asked for.
    if (name.value.startsWith("__")) return { depth: 1, fields: 1, work: HEAVY_COST };
    const field = (parent as GraphQLObjectType).getFields()[name.value];
    const asked = args?.find((arg) => arg.name.value === "first")?.value;
    const first =
      (asked && valueFromASTUntyped(asked, variables)) ?? field.args.find((arg) => arg.name === "first")?.defaultValue;
    const { depth, fields, work } = sizeOf(selectionSet.selections, getNamedType(field.type));
    return {
      depth: depth + 1,
      fields:
        (ROW_FIELDS.has(`${parent.name}.${name.value}`) ? ROW_COST : 1) +
        fields * Math.min(Math.max(Number(first) || 1, 1), MAX_PAGE_SIZE),
      work: work + ownCost(name.value, parent),
    };
  }

  function ownCost(name: string, parent: GraphQLNamedType): number {
    if (parent === root && HEAVY_FIELDS.has(name)) return HEAVY_COST;
    return parent === schema.getMutationType() ? MUTATION_COST : LOOKUP_COST;
  }

  const { depth, fields, work } = sizeOf(operation.selectionSet.selections, root);
  return { depth, cost: fields + work, rootFields: [...rootFields] };
}

/** The refusal of an operation that is more than a server should take on at once; else null. */
export function oversized({ depth, cost }: Measure): GraphQLError | null {
  if (depth <= MAX_DEPTH && cost <= MAX_COST) return null;
  const [code, message] =
    depth > MAX_DEPTH
      ? ["QUERY_TOO_DEEP", `This query nests ${depth} fields deep, and the limit is ${MAX_DEPTH}.`]
      : [
          "QUERY_TOO_LARGE",
          `This query costs ${cost.toLocaleString("en")}, and the limit is ${MAX_COST.toLocaleString("en")}. ` +
            "Ask for smaller pages with `first`, or split it into several requests.",
        ];
  return new GraphQLError(message, { extensions: { code, http: { status: 400 } } });
}
