import { cached } from "../domain/collections.js";

/** Runs at most `width` pieces of work for each key at a time, in the order of asking. */
export class Turns<Key> {
  private readonly lines = new Map<Key, { running: number; waiting: (() => void)[] }>();

  constructor(private readonly width: number) {}

  async take<Result>(key: Key, work: () => Promise<Result>): Promise<Result> {
    const line = cached(this.lines, key, () => ({ running: 0, waiting: [] }));
    if (line.running < this.width) line.running++;
    else await new Promise<void>((resolve) => line.waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = line.waiting.shift();
      if (next) next();
      else if (--line.running === 0) this.lines.delete(key);
    }
  }
}
