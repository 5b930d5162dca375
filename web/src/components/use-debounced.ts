import { useEffect, useState } from "react";

/** The value as it was when it last stood still. Objects are compared by their content. */
export function useDebounced<Value>(value: Value, delayMs = 200): Value {
  const json = JSON.stringify(value);
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(JSON.parse(json)), delayMs);
    return () => clearTimeout(timer);
  }, [json, delayMs]);
  return settled;
}
