import type { Features } from "../features/paper.js";

export type Tree = { correct: boolean } | { feature: string; threshold: number; low: Tree; high: Tree };

const BINS = 32;
const SMALLEST_LEAF = 20;
const DEEPEST = 8;
/** C4.5's default confidence of 25%, as a normal deviate. */
const PRUNING_Z = 0.6745;

export function classify(tree: Tree, features: Features): boolean {
  while ("feature" in tree) tree = features[tree.feature] <= tree.threshold ? tree.low : tree.high;
  return tree.correct;
}

/**
 * Grows decision trees by information gain, with the pessimistic pruning of C4.5 (Quinlan 1993). Each feature is cut
 * into quantiles once, so that a tree for every left-out question is cheap.
 */
export class TreeLearner {
  private readonly columns = new Map<string, { thresholds: number[]; bins: Uint8Array }>();

  constructor(
    rows: Features[],
    private readonly outcomes: boolean[],
  ) {
    for (const name of Object.keys(rows[0])) {
      const sorted = Float64Array.from(rows, (row) => row[name]).sort();
      const thresholds = [
        ...new Set(Array.from({ length: BINS }, (_, bin) => sorted[Math.ceil(((bin + 1) * sorted.length) / BINS) - 1])),
      ];
      this.columns.set(name, {
        thresholds,
        bins: Uint8Array.from(rows, (row) => thresholds.findIndex((limit) => row[name] <= limit)),
      });
    }
  }

  fit(rows: number[], features: string[]): Tree {
    return this.grow(rows, features, 0).tree;
  }

  private grow(rows: number[], features: string[], depth: number): { tree: Tree; errors: number } {
    const positives = rows.reduce((sum, row) => sum + Number(this.outcomes[row]), 0);
    const leaf = {
      tree: { correct: 2 * positives > rows.length },
      errors: pessimisticErrors(Math.min(positives, rows.length - positives), rows.length),
    };
    const split = depth < DEEPEST ? this.bestSplit(rows, features, positives) : null;
    if (!split) return leaf;
    const { thresholds, bins } = this.columns.get(split.feature)!;
    const [low, high] = [true, false].map((side) =>
      this.grow(
        rows.filter((row) => bins[row] <= split.bin === side),
        features,
        depth + 1,
      ),
    );
    const errors = low.errors + high.errors;
    if (errors >= leaf.errors) return leaf;
    return {
      tree: { feature: split.feature, threshold: thresholds[split.bin], low: low.tree, high: high.tree },
      errors,
    };
  }

  private bestSplit(rows: number[], features: string[], positives: number): { feature: string; bin: number } | null {
    let [best, least]: [{ feature: string; bin: number } | null, number] = [
      null,
      entropy(positives, rows.length) - 1e-9,
    ];
    const counts = new Uint32Array(2 * BINS);
    for (const feature of features) {
      const { bins } = this.columns.get(feature)!;
      counts.fill(0);
      for (let at = 0; at < rows.length; at++) counts[2 * bins[rows[at]] + (this.outcomes[rows[at]] ? 1 : 0)]++;
      for (let bin = 0, size = 0, hits = 0; bin < BINS; bin++) {
        size += counts[2 * bin] + counts[2 * bin + 1];
        hits += counts[2 * bin + 1];
        if (size < SMALLEST_LEAF || rows.length - size < SMALLEST_LEAF) continue;
        const left = entropy(hits, size) + entropy(positives - hits, rows.length - size);
        if (left < least) [best, least] = [{ feature, bin }, left];
      }
    }
    return best;
  }
}

/** Times the size. */
function entropy(positives: number, size: number): number {
  const term = (count: number): number => (count > 0 ? -count * Math.log(count / size) : 0);
  return term(positives) + term(size - positives);
}

function pessimisticErrors(errors: number, size: number): number {
  const square = PRUNING_Z ** 2;
  const seen = Math.min(size, errors + 0.5);
  return (size * (seen + square / 2 + PRUNING_Z * Math.sqrt(seen * (1 - seen / size) + square / 4))) / (size + square);
}
