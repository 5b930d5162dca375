/** Runs the work of each key one piece at a time, in the order of asking. */
export class Turns<Key> {
  private readonly last = new Map<Key, Promise<unknown>>();

  take<Result>(key: Key, work: () => Promise<Result>): Promise<Result> {
    const result = this.last.get(key)?.then(work) ?? work();
    const ended = result
      .catch(() => undefined)
      .then(() => {
        if (this.last.get(key) === ended) this.last.delete(key);
      });
    this.last.set(key, ended);
    return result;
  }
}
