import type { Plan } from "./devices.js";
import type { Priority } from "./settings.js";

interface Sequence {
  ids: number[];
}

interface Taken<Item> {
  items: Item[];
  rows: number;
  columns: number;
  /** How many are computed, padding included. */
  tokens: number;
}

/** Sequences that wait for a runner, from all requests, grouped by the length at which they will run, if it matters. */
export class BatchQueue<Item extends Sequence> {
  private readonly lanes: Record<Priority, Map<number, Map<Item, number>>> = {
    interactive: new Map(),
    bulk: new Map(),
  };
  private arrivals = 0;

  constructor(
    private readonly plan: Pick<Plan, "padded" | "wasm">,
    private readonly maxTokens: number,
  ) {}

  add(item: Item, priority: Priority): void {
    const lane = this.lanes[priority];
    const columns = this.columnsFor(item);
    if (!lane.has(columns)) lane.set(columns, new Map());
    lane.get(columns)!.set(item, this.arrivals++);
  }

  /** Moves an item to the interactive lane, if it still waits in the bulk one. */
  promote(item: Item): void {
    if (this.lanes.bulk.get(this.columnsFor(item))?.delete(item)) this.add(item, "interactive");
  }

  /** The item that has waited longest, interactive before bulk, with as many of its group as the budget allows. */
  take(budget: number, idleRunners: number): Taken<Item> | null {
    const next = oldest(this.lanes.interactive) ?? oldest(this.lanes.bulk);
    if (!next) return null;
    const [columns, group] = next;
    const { padded, wasm } = this.plan;
    const sizeOf = ({ ids }: Item): number => (wasm ? ids.length : columns);
    // What is too little to fill a batch for each idle runner is shared among them, which is sooner done.
    const shared = padded ? Infinity : sumUpTo(group.keys(), sizeOf, budget * idleRunners) / idleRunners;
    const items: Item[] = [];
    let tokens = 0;
    for (const item of group.keys()) {
      if (items.length > 0 && (tokens + sizeOf(item) > budget || tokens + sizeOf(item) / 2 > shared)) break;
      group.delete(item);
      items.push(item);
      tokens += sizeOf(item);
    }
    if (!padded) return { items, rows: items.length, columns: Math.max(...items.map(sizeOf)), tokens };
    const rows = Math.max(1, Math.floor(budget / columns));
    return { items, rows, columns, tokens: rows * columns };
  }

  /** Whether no interactive item waits, and bulk ones of at least this many tokens do. */
  hasOnlyBulk(tokens: number): boolean {
    let sum = 0;
    for (const group of this.lanes.bulk.values()) {
      if (sum < tokens) sum += sumUpTo(group.keys(), ({ ids }) => ids.length, tokens - sum);
    }
    return sum >= tokens && !oldest(this.lanes.interactive);
  }

  private columnsFor({ ids: { length } }: Item): number {
    if (this.plan.wasm) return 0;
    if (!this.plan.padded) return length;
    // 8, 16, 24, 32, 48, 64, 96, 128…: few shapes, and little padding.
    const step = Math.max(8, 2 ** (Math.ceil(Math.log2(length)) - 2));
    return Math.min(Math.ceil(length / step) * step, this.maxTokens);
  }
}

function oldest<Item>(lane: Map<number, Map<Item, number>>): [number, Map<Item, number>] | null {
  let found: [number, Map<Item, number>] | null = null;
  let earliest = Infinity;
  for (const entry of lane) {
    const arrival = entry[1].values().next().value ?? Infinity;
    if (arrival < earliest) [found, earliest] = [entry, arrival];
  }
  return found;
}

function sumUpTo<Item>(items: Iterable<Item>, sizeOf: (item: Item) => number, enough: number): number {
  let sum = 0;
  for (const item of items) if ((sum += sizeOf(item)) >= enough) break;
  return sum;
}
