import { expect, it } from "vitest";
import { figuresOf, judgePairs } from "../../bench/context/index.js";

it("finds answers in slides with a precision of 0.9 and a recall of 0.7 on the development pairs", () => {
  const { precision, recall } = figuresOf(judgePairs("development"));
  expect(precision).toBeGreaterThanOrEqual(0.9);
  expect(recall).toBeGreaterThanOrEqual(0.7);
}, 120_000);
