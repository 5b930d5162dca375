import type { Plan } from "./devices.js";
import type { Priority } from "./settings.js";

interface Sequence {
  ids: number[];
}

/** Sequences that wait for a runner, from all requests, grouped by the length at which they will run. */
export class BatchQueue<Item extends Sequence> {
  private readonly lanes: Record<Priority, Map<number, Map<Item, number>>> = {
    interactive: new Map(),
    bulk: new Map(),
  };
  private arrivals = 0;

  constructor(
    private readonly plan: Pick<Plan, "padded">,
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

  /** The item that has waited longest, interactive before bulk, with as many of its length as the budget allows. */
  take(budget: number): { items: Item[]; rows: number; columns: number } | null {
    const next = oldest(this.lanes.interactive) ?? oldest(this.lanes.bulk);
    if (!next) return null;
    const [columns, group] = next;
    const capacity = Math.max(1, Math.floor(budget / columns));
    const items: Item[] = [];
    for (const item of group.keys()) {
      group.delete(item);
      if (items.push(item) === capacity) break;
    }
    return { items, rows: this.plan.padded ? capacity : items.length, columns };
  }

  private columnsFor({ ids: { length } }: Item): number {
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
