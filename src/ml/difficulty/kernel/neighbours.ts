// A Gaussian process over many kinds of likeness, so that each calibrated question informs those that resemble it.
import type { QuestionContent } from "../../../domain/question.js";
import { dot, mean } from "../../../psychometrics/statistics.js";
import type { Example } from "../design.js";
import { opened, pack, unpack } from "../packed.js";
import { covariances, Library, type StoredLibrary, TERM_COUNT } from "./library.js";
import { Profiler, type StoredProfiler } from "./profile.js";
import { solve } from "./symmetric.js";
import { type KernelWeights, learnWeights, type Patch } from "./weights.js";

/** The cost is quadratic within a shelf, so a larger bank has several. They are cut in the order of the stems. */
const SHELF_SIZE = 3000;
const PATCH_SIZE = 300;
const MAX_PATCHES = 8;
const SORT_KEY_LENGTH = 40;

export interface StoredNeighbours extends KernelWeights {
  profiler: StoredProfiler;
  shelves: { first: string; library: StoredLibrary; pulls: string; variances: string }[];
}

export interface NeighbourGuess {
  /** From the scale's mean. */
  deviation: number;
  /** The share, from 0 to 1, of its variance that even the most telling question leaves. */
  novelty: number;
}

export interface NeighbourCase extends Example {
  content: QuestionContent;
  se: number;
}

/** A training run that leaves some cases out, and has the others' deviations. */
export type Deviations = (number | null)[];

function sortKey({ text }: QuestionContent): string {
  return text.trim().toLowerCase().slice(0, SORT_KEY_LENGTH);
}

/** Splits into the fewest equal parts of at most that size. */
function partsOf<Item>(items: Item[], size: number): Item[][] {
  const count = Math.ceil(items.length / size);
  const edge = (at: number): number => Math.floor((at * items.length) / count);
  return Array.from({ length: count }, (_, at) => items.slice(edge(at), edge(at + 1)));
}

/** Each run guesses the cases that it leaves out, with weights learned from the others. The last is the one stored. */
export function fitNeighbours(
  cases: NeighbourCase[],
  runs: Deviations[],
  onProgress: (done: number) => void,
): { stored: StoredNeighbours; heldOut: NeighbourGuess[] } {
  const storedProfiler = Profiler.store(cases);
  const profiler = new Profiler(storedProfiler);
  const keys = cases.map(({ content }) => sortKey(content));
  const order = [...cases.keys()].sort((a, b) => Number(keys[a] > keys[b]) - Number(keys[a] < keys[b]));
  const shelves = partsOf(order, SHELF_SIZE).map((rows) => {
    const profiles = rows.map((row) => profiler.profile(cases[row].content, cases[row]));
    const stored = Library.store(profiles);
    return { rows, profiles, stored, library: new Library(stored) };
  });

  const spans = shelves.flatMap((shelf) =>
    partsOf([...shelf.rows.keys()], PATCH_SIZE).map((span) => ({ shelf, span })),
  );
  const patches = partsOf(spans, Math.ceil(spans.length / MAX_PATCHES)).map(([{ shelf, span }]) => ({
    rows: span.map((at) => shelf.rows[at]),
    terms: span.map((at) => shelf.library.compare(shelf.profiles[at], span[0], at + 1)),
  }));
  const weights = runs.map((deviations, run) => {
    onProgress((0.3 * run) / runs.length);
    const known = deviations.filter((deviation) => deviation !== null);
    const used = patches.map(({ rows, terms }) => patchOf(rows, terms, cases, deviations));
    return learnWeights(used, mean(known.map((deviation) => deviation ** 2)));
  });

  const heldOut = new Array<NeighbourGuess>(cases.length);
  const stored = shelves.map(({ rows, profiles, library, stored }, shelf) => {
    const matrices = runs.map((): Float32Array[] => []);
    profiles.forEach((profile, at) => {
      const terms = library.compare(profile, 0, at + 1);
      matrices.forEach((matrix, run) => matrix.push(covariances(terms, weights[run].terms)));
    });
    const fits = matrices.map((matrix, run) => {
      onProgress(0.3 + (0.7 * (shelf + (run + 2) / (runs.length + 2))) / shelves.length);
      const deviations = rows.map((row) => runs[run][row]);
      const noises = Float64Array.from(rows, (row, at) =>
        deviations[at] === null ? Infinity : weights[run].nugget + cases[row].se ** 2,
      );
      const pulls = solve(matrix, noises, Float64Array.from(deviations, Number));
      const variances = Float32Array.from(noises, (noise, at) => noise + matrix[at][at]);
      rows.forEach((row, at) => {
        if (deviations[at] !== null) return;
        const column = variances.map((_, other) => (other <= at ? matrix[at][other] : matrix[other][at]));
        heldOut[row] = guess(column, pulls, variances);
      });
      return { pulls: pack(Float32Array.from(pulls)), variances: pack(variances) };
    });
    return { first: keys[rows[0]], library: stored, ...fits.at(-1)! };
  });
  return { stored: { ...weights.at(-1)!, profiler: storedProfiler, shelves: stored }, heldOut };
}

function patchOf(rows: number[], terms: Float32Array[], cases: NeighbourCase[], deviations: Deviations): Patch {
  const kept = [...rows.keys()].filter((at) => deviations[rows[at]] !== null);
  return {
    terms: kept.map((row, place) => {
      const values = new Float32Array((place + 1) * TERM_COUNT);
      for (let at = 0; at < values.length; at++) {
        values[at] = terms[row][kept[(at / TERM_COUNT) | 0] * TERM_COUNT + (at % TERM_COUNT)];
      }
      return values;
    }),
    deviations: Float64Array.from(kept, (at) => deviations[rows[at]]!),
    noises: Float64Array.from(kept, (at) => cases[rows[at]].se ** 2),
  };
}

function guess(column: Float32Array, pulls: ArrayLike<number>, variances: Float32Array): NeighbourGuess {
  let closest = 0;
  for (let at = 0; at < column.length; at++) closest = Math.max(closest, column[at] / variances[at]);
  return { deviation: dot(column, pulls), novelty: 1 - Math.min(1, closest) ** 2 };
}

export function guessFromNeighbours(
  stored: StoredNeighbours,
  content: QuestionContent,
  example: Example,
): NeighbourGuess {
  const key = sortKey(content);
  const shelf = stored.shelves.findLast(({ first }) => first <= key) ?? stored.shelves[0];
  const profiler = opened(stored.profiler, () => new Profiler(stored.profiler));
  const { library, pulls, variances } = opened(shelf, () => ({
    library: new Library(shelf.library),
    pulls: unpack(Float32Array, shelf.pulls),
    variances: unpack(Float32Array, shelf.variances),
  }));
  return guess(covariances(library.compare(profiler.profile(content, example)), stored.terms), pulls, variances);
}
