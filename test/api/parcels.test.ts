import { expect, it } from "vitest";
import { pack, unpack } from "../../src/services/parcels.js";

it("brings a value across whole, with its long lists in parcels", async () => {
  const rows = Array.from({ length: 450 }, (_, id) => (id % 7 ? { id, steps: Float64Array.of(id, NaN) } : null));
  const value = { deep: { rows, few: [1, 2] }, marks: new Uint8Array(300), byId: new Map([[1, "a"]]), none: null };
  const sent = structuredClone(await pack(value)) as { deep: { rows: { $parcels: unknown[] } } };
  expect(sent.deep.rows.$parcels).toHaveLength(3);
  expect(await unpack(sent)).toEqual(value);
});
