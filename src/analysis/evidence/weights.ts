import { readFileSync } from "node:fs";
import type { PriorSource } from "../../domain/evidence.js";

/** What other courses have taught. A course starts from here, and its own marks take over. */
export interface EvidenceWeights {
  /** Logits for each unit of a feature's logarithm, where its source is taken alone. */
  slopes: { similarity: number; referenceCoverage: number; referenceLength: number };
  /** What each source's estimate is multiplied by where they are joined. */
  sources: Record<PriorSource, number>;
  /** The logarithm of answer similarity: its mean, its fall for each logit, and its spread within and between courses. */
  similarity: { mean: number; fall: number; sd: number; courseSd: number };
}

export const EVIDENCE_WEIGHTS_FILE = new URL("../../../models/evidence/weights.json", import.meta.url);

let shipped: EvidenceWeights | undefined;

export function shippedWeights(): EvidenceWeights {
  return (shipped ??= JSON.parse(readFileSync(EVIDENCE_WEIGHTS_FILE, "utf8")) as EvidenceWeights);
}
