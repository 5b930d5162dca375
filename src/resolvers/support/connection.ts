import { ArgsType, type ClassType, Field, Int, ObjectType } from "type-graphql";
import type { ObjectLiteral } from "typeorm";
import type { Context } from "../../services/context.js";
import { counts, type Listing, MAX_PAGE_SIZE, type Page, pages } from "../../services/listing.js";
import { doc, optional } from "./describe.js";
import { batched } from "./loaders.js";

@ArgsType()
export class PageArgs {
  @Field(() => Int, { description: `How many to return, at most ${MAX_PAGE_SIZE}.`, defaultValue: 50 })
  first!: number;

  @Field(() => String, optional("The `endCursor` of the page before."))
  after?: string | null;
}

@ArgsType()
export class SearchArgs extends PageArgs {
  @Field(() => String, optional("Only those whose name holds this text, in any letter case."))
  search?: string | null;
}

@ObjectType(doc("Where a page lies in its list."))
class PageInfo {
  @Field(() => Boolean, doc("Whether more follow this page."))
  hasNextPage!: boolean;

  @Field(() => Boolean, doc("Whether this page was asked for with `after`."))
  hasPreviousPage!: boolean;

  @Field(() => String, optional("The first edge's cursor."))
  startCursor!: string | null;

  @Field(() => String, optional("The last edge's cursor."))
  endCursor!: string | null;
}

export interface Connection<Row> {
  readonly edges: Promise<Page<Row>["edges"]>;
  readonly nodes: Promise<Row[]>;
  readonly pageInfo: Promise<PageInfo>;
  readonly totalCount: Promise<number>;
}

/** Declares `<name>Connection` and `<name>Edge`. */
export function connectionType(name: string, node: () => ClassType): ClassType {
  @ObjectType(`${name}Edge`, doc(`One ${name} in a page.`))
  class Edge {
    @Field(() => String, doc("Pass it as `after` to continue from here."))
    cursor!: string;

    @Field(node, doc(`The ${name}.`))
    node!: unknown;
  }

  @ObjectType(`${name}Connection`, doc(`A page of ${name} objects.`))
  class ConnectionType {
    @Field(() => [Edge], doc("This page, with cursors."))
    edges!: unknown;

    @Field(() => [node()], doc("This page, without cursors."))
    nodes!: unknown;

    @Field(() => PageInfo, doc("How to get the next page."))
    pageInfo!: unknown;

    @Field(() => Int, doc("How many there are on all pages together."))
    totalCount!: unknown;
  }
  return ConnectionType;
}

/**
 * Resolves a connection field, named as `Type.field`. The page and the count are fetched only if selected, and in one
 * query each however many parents the request holds. A list at the root has the parent 0.
 */
export function connection<Row extends ObjectLiteral>(
  ctx: Context,
  field: string,
  parentId: number,
  args: PageArgs,
  listing: () => Listing<Row>,
): Connection<Row> {
  return connectionOf(args, ...fetchers(ctx, field, parentId, args, listing));
}

export function fetchers<Row extends ObjectLiteral>(
  ctx: Context,
  field: string,
  parentId: number,
  args: PageArgs,
  listing: () => Listing<Row>,
): [page: () => Promise<Page<Row>>, count: () => Promise<number>] {
  const name = `${field} ${JSON.stringify(args)}`;
  return [
    () => batched(ctx, [pages, name], parentId, async (ids) => pages(ctx, listing(), ids, args)),
    () => batched(ctx, [counts, name], parentId, async (ids) => counts(ctx, listing().rows, ids)),
  ];
}

/** For a list that is not a query's. */
export function connectionOf<Row>(
  args: PageArgs,
  fetch: () => Promise<Page<Row>>,
  count: () => Promise<number>,
): Connection<Row> {
  let fetched: Promise<Page<Row>> | undefined;
  const page = (): Promise<Page<Row>> => (fetched ??= fetch());
  return {
    get edges() {
      return page().then(({ edges }) => edges);
    },
    get nodes() {
      return page().then(({ edges }) => edges.map(({ node }) => node));
    },
    get pageInfo() {
      return page().then(({ edges, hasNextPage }) => ({
        hasNextPage,
        hasPreviousPage: Boolean(args.after),
        startCursor: edges.at(0)?.cursor ?? null,
        endCursor: edges.at(-1)?.cursor ?? null,
      }));
    },
    get totalCount() {
      return count();
    },
  };
}
