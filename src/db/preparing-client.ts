import { LRUCache } from "lru-cache";
import pg from "pg";

const RUNS_BEFORE_PREPARING = 10;
const MAX_STATEMENTS = 500;
/** The best plan for a long list depends on its length, and finding it is a small part of the work. */
const MAX_LIST = 100;

const statements = new LRUCache<string, { runs: number; name: string }>({ max: MAX_STATEMENTS });
let named = 0;

/**
 * Prepares the statements that keep coming, since the server takes longer to plan most of ours than to run them. A
 * prepared plan outlives the size of table that it was made for, so give the pool's connections a short life.
 */
export class PreparingClient extends pg.Client {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any, @typescript-eslint/explicit-module-boundary-types -- it stands for all of the driver's overloads
  override query(text: any, values?: any, callback?: any): any {
    const name = typeof text === "string" && Array.isArray(values) ? nameOf(text, values) : null;
    return super.query(name ? { name, text } : text, values, callback);
  }
}

function nameOf(text: string, values: unknown[]): string | null {
  // Without parameters it may be a script of several statements.
  if (values.length === 0 || values.some((value) => Array.isArray(value) && value.length > MAX_LIST)) return null;
  let statement = statements.get(text);
  if (!statement) statements.set(text, (statement = { runs: 0, name: `itemwise${++named}` }));
  return ++statement.runs > RUNS_BEFORE_PREPARING ? statement.name : null;
}
