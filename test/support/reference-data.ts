import { join } from "node:path";

/** A path in the folder of outside data that the reference tests and benchmarks check against. */
export function referenceData(...path: string[]): string {
  const folder = process.env.ITEMWISE_REFERENCE_DATA;
  if (!folder) throw new Error("Set ITEMWISE_REFERENCE_DATA to the folder that holds the reference data.");
  return join(folder, ...path);
}
