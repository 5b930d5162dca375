const PREFIX = `itemwise:${location.pathname}:`;

/** Browser storage, or memory where the browser refuses it, as it may in an LMS's frame. */
class Shelf {
  private readonly memory = new Map<string, string>();

  constructor(private readonly storage: () => Storage | null) {}

  get(key: string): string | null {
    return this.memory.get(key) ?? this.attempt((storage) => storage.getItem(PREFIX + key));
  }

  set(key: string, value: string): void {
    if (this.attempt((storage) => (storage.setItem(PREFIX + key, value), true))) this.memory.delete(key);
    else this.memory.set(key, value);
  }

  remove(key: string): void {
    this.memory.delete(key);
    this.attempt((storage) => storage.removeItem(PREFIX + key));
  }

  clear(): void {
    this.memory.clear();
    this.attempt((storage) => {
      for (const key of Object.keys(storage)) if (key.startsWith(PREFIX)) storage.removeItem(key);
    });
  }

  private attempt<Result>(action: (storage: Storage) => Result): Result | null {
    try {
      const storage = this.storage();
      return storage && action(storage);
    } catch {
      return null;
    }
  }
}

export const framed = window.self !== window.top;

/** Lasts as long as this tab. */
export const tabShelf = new Shelf(() => sessionStorage);
/** Shared between tabs, but never read in a frame, lest another site's page show the admin's session. */
export const browserShelf = new Shelf(() => (framed ? null : localStorage));
