import { LRUCache } from "lru-cache";
import type { Course } from "../entities/index.js";
import { type Caller, requirePermission } from "./access.js";

/** `stamp` changes with every write to the course's row, questions, versions, estimates or quiz items. */
export type StampedCourse = Course & { stamp?: string };

const MAX_BYTES = 48 * 2 ** 20;
/** So that a deleted course does not linger in memory. */
const KEEP_MS = 5 * 60_000;
const ENTRY_BYTES = 1000;

/**
 * What has been read of courses' banks. A request finds an entry only by the stamp that it has just read with the
 * course, within its own reach, so no process serves what another has changed, and nothing needs to be told.
 */
export class BankCache {
  private readonly entries = new LRUCache<string, { value: unknown }>({
    maxSize: MAX_BYTES,
    ttl: KEEP_MS,
    ttlAutopurge: true,
  });

  /** `fetch` may read only the stamped tables, which all who may read questions see alike. Never change its result. */
  async read<Value>(
    caller: Caller,
    { id, stamp }: Pick<StampedCourse, "id" | "stamp">,
    name: string,
    fetch: () => Promise<Value>,
    bytesOf: (value: Value) => number = () => 0,
  ): Promise<Value> {
    requirePermission(caller, "QUESTIONS_READ");
    if (stamp === undefined) return fetch();
    const key = `${id} ${stamp} ${name}`;
    const held = this.entries.get(key);
    if (held) return held.value as Value;
    const value = await fetch();
    this.entries.set(key, { value }, { size: ENTRY_BYTES + 2 * key.length + bytesOf(value) });
    return value;
  }
}
