import { setImmediate } from "node:timers/promises";
import { deserialize, serialize } from "node:v8";

const ITEMS_A_PARCEL = 200;
const TURN_MS = 10;

interface Parcelled {
  $parcels: Uint8Array[];
}

/**
 * A message to or from a thread is copied in one go, which for a large course holds up every request for a third of a
 * second. This cuts the long lists in `value` into parcels, between which requests get turns. Objects that a list's
 * items share arrive as copies.
 */
export function pack(value: unknown): Promise<unknown> {
  const turn = turns();
  return rebuilt(value, async (list) => {
    if (!Array.isArray(list) || list.length <= ITEMS_A_PARCEL) return undefined;
    const $parcels: Uint8Array[] = [];
    for (let from = 0; from < list.length; from += ITEMS_A_PARCEL) {
      $parcels.push(serialize(list.slice(from, from + ITEMS_A_PARCEL)));
      await turn();
    }
    return { $parcels };
  });
}

export function unpack(value: unknown): Promise<unknown> {
  const turn = turns();
  return rebuilt(value, async (part) => {
    if (!isPlain(part) || !("$parcels" in part)) return undefined;
    const list: unknown[] = [];
    for (const parcel of (part as unknown as Parcelled).$parcels) {
      list.push(...(deserialize(parcel) as unknown[]));
      await turn();
    }
    return list;
  });
}

/** `value`, with each part that `replace` has something for replaced. It looks into plain objects, and not into lists. */
async function rebuilt(value: unknown, replace: (part: unknown) => Promise<unknown>): Promise<unknown> {
  const replaced = await replace(value);
  if (replaced !== undefined || !isPlain(value)) return replaced ?? value;
  const entries = [];
  for (const [name, part] of Object.entries(value)) entries.push([name, await rebuilt(part, replace)]);
  return Object.fromEntries(entries);
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

function turns(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < TURN_MS) return;
    await setImmediate();
    since = performance.now();
  };
}
