import { expect, it } from "vitest";
import { agreementOf, type Agreement } from "../../../src/analysis/marking/agreement.js";

function afterChecks(checks: number, misses: number): Agreement {
  return agreementOf(
    Array.from({ length: checks }, (_, at) => ({ suggested: 1, confidence: 0.95, given: Number(at >= misses) })),
  );
}

it("lets the agreement be as high as one miss allows", () => {
  expect(afterChecks(15, 1).high).toBeCloseTo(0.975 ** (1 / 15), 5);
  expect(afterChecks(15, 0)).toMatchObject({ low: expect.closeTo(0.7961, 4), high: 1 });
});

it.each([10, 15, 30])("holds any agreement from 90% up at least 95 times in 100, with %i spot checks", (checks) => {
  const intervals = Array.from({ length: checks + 1 }, (_, misses) => afterChecks(checks, misses));
  for (let thousandths = 900; thousandths < 1000; thousandths++) {
    const real = thousandths / 1000;
    let [chance, held] = [real ** checks, 0];
    intervals.forEach(({ low, high }, misses) => {
      if (low <= real && real <= high) held += chance;
      chance *= ((checks - misses) / (misses + 1)) * ((1 - real) / real);
    });
    expect(held, `at ${real}`).toBeGreaterThanOrEqual(0.95);
  }
});
