import { useState } from "react";
import { tabShelf } from "./storage";

/**
 * Like `useState`, but the value outlives the page: a reload, or a new launch after the sign-in expired, finds it
 * again. Call `discard` once it is saved. `key` must not change while the component is mounted.
 */
export function useDraft<Value>(
  key: string,
  initial: Value,
): [value: Value, setValue: (value: Value) => void, discard: () => void] {
  const shelfKey = `draft:${key}`;
  const [draft, setDraft] = useState<Value | null>(() => JSON.parse(tabShelf.get(shelfKey) ?? "null"));
  return [
    draft ?? initial,
    (value) => {
      tabShelf.set(shelfKey, JSON.stringify(value));
      setDraft(value);
    },
    () => {
      tabShelf.remove(shelfKey);
      setDraft(null);
    },
  ];
}
