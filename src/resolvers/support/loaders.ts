import DataLoader from "dataloader";
import type { ObjectLiteral } from "typeorm";
import { cached, groupBy } from "../../domain/collections.js";
import type { Context } from "../../services/context.js";
import { ofResponses, type ResponseKey } from "../../services/responses.js";
import type { Source } from "../../services/scope.js";
import { parseId } from "./ids.js";

const loadersOf = new WeakMap<object, Map<unknown, Map<string, unknown>>>();

/**
 * Gathers the keys that one request asks for under one name into a single fetch. Nothing is cached, so a read after a
 * mutation, or late in a subscription, is never stale.
 */
export function batched<Key, Value>(
  ctx: Context,
  [owner, name]: [unknown, string],
  key: Key,
  fetch: (keys: readonly Key[]) => Promise<Value[]>,
): Promise<Value> {
  const loaders = cached(
    cached(loadersOf, ctx, () => new Map()),
    owner,
    () => new Map(),
  );
  return (cached(loaders, name, () => new DataLoader(fetch, { cache: false })) as DataLoader<Key, Value>).load(key);
}

/** The rows of a source whose `column` holds `value`, oldest first. */
export function many<Row extends ObjectLiteral>(
  ctx: Context,
  source: Source<Row>,
  column: keyof Row & string,
  value: number,
): Promise<Row[]> {
  return batched(ctx, [source, column], value, async (values) => {
    const rows = source(ctx).andWhere(`it."${column}" = ANY(:values)`, { values: [...new Set(values)] });
    const groups = groupBy(byId(await rows.getRawMany<Row>()), (row) => row[column] as number);
    return values.map((each) => groups.get(each) ?? []);
  });
}

export async function one<Row extends ObjectLiteral>(
  ctx: Context,
  source: Source<Row>,
  value: number | null,
  column: keyof Row & string = "id",
): Promise<Row | null> {
  return value === null ? null : ((await many(ctx, source, column, value))[0] ?? null);
}

/** Null for an id of another type, as for a row that is out of reach. */
export function byGlobalId<Row extends ObjectLiteral>(
  ctx: Context,
  source: Source<Row>,
  type: string,
  id: string,
): Promise<Row | null> {
  const parsed = parseId(id);
  return one(ctx, source, parsed?.type === type ? parsed.key[0] : null);
}

/** The rows of a source that belong to one response, oldest first. */
export function ofResponse<Row extends ResponseKey>(
  ctx: Context,
  source: Source<Row>,
  key: ResponseKey,
): Promise<Row[]> {
  const join = ({ attemptId, questionId }: ResponseKey): string => `${attemptId} ${questionId}`;
  return batched(ctx, [source, "response"], key, async (keys) => {
    const groups = groupBy(byId(await ofResponses(source(ctx), keys).getRawMany<Row>()), join);
    return keys.map((each) => groups.get(join(each)) ?? []);
  });
}

function byId<Row extends ObjectLiteral>(rows: Row[]): Row[] {
  return rows.sort((a, b) => (a.id ?? 0) - (b.id ?? 0));
}
