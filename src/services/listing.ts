import type { ObjectLiteral } from "typeorm";
import { UserError } from "../domain/errors.js";
import type { Context } from "./context.js";
import { noteCourses, onlyCounted, type Rows } from "./scope.js";
import { sqlState } from "./validation.js";

export const MAX_PAGE_SIZE = 500;

/** The rows that belong to a parent, which their SQL calls `parent.id`. One query serves any number of parents. */
export interface Listing<Row extends ObjectLiteral> {
  rows: Rows<Row>;
  /** SQL expressions, never null, that together identify a row. By default its id. */
  order?: string[];
  descending?: boolean;
}

export interface PageRequest {
  first: number;
  after?: string | null;
}

export interface Page<Row> {
  edges: { cursor: string; node: Row }[];
  hasNextPage: boolean;
}

/** Pages continue after a row's sort key, not at an offset, so a write between two pages skips and repeats nothing. */
export async function pages<Row extends ObjectLiteral>(
  ctx: Context,
  { rows, order = ["it.id"], descending = false }: Listing<Row>,
  parentIds: readonly number[],
  { first, after }: PageRequest,
): Promise<Page<Row>[]> {
  checkPageSize(first);
  rows.addSelect(`json_build_array(${order})::text`, "sortKey").limit(first + 1);
  for (const key of order) rows.addOrderBy(`(${key})`, descending ? "DESC" : "ASC");
  if (after) {
    const values = readCursor(after, order.length);
    rows.andWhere(
      `(${order}) ${descending ? "<" : ">"} (${order.map((_, index) => `:after${index}`)})`,
      Object.fromEntries(values.map((value, index) => [`after${index}`, value])),
    );
  }
  const found = await forEachParent<Row & { sortKey: string }>(ctx, rows, parentIds).catch((error: unknown) => {
    // A cursor from another order can hold a word where this one has a number.
    throw after && ["22P02", "22003"].includes(sqlState(error)) ? foreignCursor() : error;
  });
  return found.map((own) => ({
    edges: own.slice(0, first).map((node) => ({ cursor: Buffer.from(node.sortKey).toString("base64url"), node })),
    hasNextPage: own.length > first,
  }));
}

/** The same for rows in memory, in rising order of a key that identifies them. */
export function pageOf<Row>(
  rows: Row[],
  keyOf: (row: Row) => [number, number],
  { first, after }: PageRequest,
): Page<Row> {
  checkPageSize(first);
  const compare = (a: number[], b: number[]): number => a[0] - b[0] || a[1] - b[1];
  const last = after ? (readCursor(after, 2) as number[]) : null;
  if (last && !last.every(Number.isFinite)) throw foreignCursor();
  const rest = rows.filter((row) => !last || compare(keyOf(row), last) > 0).sort((a, b) => compare(keyOf(a), keyOf(b)));
  const edges = rest
    .slice(0, first)
    .map((node) => ({ cursor: Buffer.from(JSON.stringify(keyOf(node))).toString("base64url"), node }));
  return { edges, hasNextPage: rest.length > first };
}

function checkPageSize(first: number): void {
  if (!(first >= 0 && first <= MAX_PAGE_SIZE)) {
    throw new UserError("BAD_USER_INPUT", `Ask for 0 to ${MAX_PAGE_SIZE} rows a page.`, "first");
  }
}

export async function counts(ctx: Context, rows: Rows<ObjectLiteral>, parentIds: readonly number[]): Promise<number[]> {
  const found = await forEachParent<{ count: number }>(
    ctx,
    onlyCounted(ctx, rows).select("count(*)::int", "count"),
    parentIds,
  );
  return found.map(([{ count }]) => count);
}

export async function forEachParent<Row>(
  ctx: Context,
  rows: Rows<ObjectLiteral>,
  parentIds: readonly number[],
): Promise<Row[][]> {
  const [sql, parameters] = rows.getQueryAndParameters();
  const byParent = new Map<number, Row[]>(parentIds.map((id) => [id, []]));
  const found = await ctx.db.query<Row & { listedUnder: number }>(
    `SELECT parent.id AS "listedUnder", own.*
     FROM unnest($${parameters.length + 1}::int[]) AS parent(id), LATERAL (${sql}) AS own`,
    [...parameters, [...byParent.keys()]],
  );
  for (const row of noteCourses(ctx, rows, found)) byParent.get(row.listedUnder)!.push(row);
  return parentIds.map((id) => byParent.get(id)!);
}

/** A pattern for ILIKE in which the user's `%` and `_` are only text. */
export function containing(text: string): string {
  return `%${text.replace(/[\\%_]/g, "\\$&")}%`;
}

function readCursor(cursor: string, length: number): unknown[] {
  try {
    const values: unknown = JSON.parse(Buffer.from(cursor, "base64url").toString());
    if (Array.isArray(values) && values.length === length) return values;
  } catch {
    // Refused below, like any other cursor that is not ours.
  }
  throw foreignCursor();
}

function foreignCursor(): UserError {
  return new UserError("BAD_USER_INPUT", "That cursor is not from this list, in this order.", "after");
}
