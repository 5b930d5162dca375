import { expect } from "vitest";

/** Expects two results to be the same but for rounding, and every number in them to be finite. */
export function expectSameFigures(actual: unknown, expected: unknown, tolerance = 1e-5, path = "result"): void {
  if (typeof actual === "number" && typeof expected === "number") {
    if (!(Math.abs(actual - expected) <= tolerance * Math.max(1, Math.abs(expected))))
      expect.fail(`${path} is ${actual}, not ${expected}`);
  } else if (actual && expected && typeof actual === "object" && typeof expected === "object") {
    if (Object.keys(actual).length !== Object.keys(expected).length) expect(actual, path).toEqual(expected);
    for (const [key, value] of Object.entries(expected)) {
      expectSameFigures((actual as Record<string, unknown>)[key], value, tolerance, `${path}.${key}`);
    }
  } else if (actual !== expected) expect(actual, path).toEqual(expected);
}
