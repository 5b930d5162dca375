/**
 * Greedy String Tiling (Wise 1996) on characters: cover one text with the longest runs that it shares with another,
 * longest first, using no character twice.
 *
 * The textbook form rescans every pair of positions for each tile length. This one finds each maximal match once,
 * through an index of n-grams, and files it by length; a match that a tile overlaps is cut up and filed again.
 */

/** Tiling is quadratic on repetitive text, so only this many characters of a text take part. */
export const MAX_TILED_LENGTH = 3000;
export const DEFAULT_MIN_MATCH = 3;

const POSITION_BITS = 12;
const POSITION_MASK = (1 << POSITION_BITS) - 1;

/** A text indexed once, to be tiled against many others that have the same `minMatch`. */
export interface TilingText {
  characters: Int32Array;
  minMatch: number;
  /** The hash of the n-gram at each position. */
  hashes: Int32Array;
  /** A chained hash table of positions, each stored plus one so that 0 ends a chain. */
  first: Uint16Array;
  next: Uint16Array;
}

/** Case, Unicode form and the amount of white space make no difference to a tiling. */
export function tilingText(text: string, minMatch: number = DEFAULT_MIN_MATCH): TilingText {
  // Ten times what is kept leaves room for any white space that folding removes.
  const start = text.slice(0, 10 * MAX_TILED_LENGTH);
  const folded = start.replace(/\s+/g, " ").trim().normalize("NFC").toLowerCase();
  const buffer = new Int32Array(Math.min(folded.length, MAX_TILED_LENGTH));
  let length = 0;
  for (let at = 0; at < folded.length && length < buffer.length; at++) {
    const character = folded.codePointAt(at)!;
    buffer[length++] = character;
    if (character > 0xffff) at++;
  }
  const characters = buffer.subarray(0, length);
  const hashes = new Int32Array(Math.max(0, length - minMatch + 1));
  const first = new Uint16Array(4 << (32 - Math.clz32(hashes.length)));
  const next = new Uint16Array(hashes.length);
  for (let at = hashes.length - 1; at >= 0; at--) {
    let hash = 0;
    for (let offset = 0; offset < minMatch; offset++) hash = Math.imul(hash + characters[at + offset], 0x9e3779b1);
    hashes[at] = hash ^= hash >>> 16;
    next[at] = first[hash & (first.length - 1)];
    first[hash & (first.length - 1)] = at + 1;
  }
  return { characters, minMatch, hashes, first, next };
}

/** The share of `text` that tiles from `other` cover, from 0 to 1. It is not symmetric. */
export function tilingCoverage(text: TilingText, other: TilingText): number {
  const { length } = text.characters;
  if (length === 0) return 0;
  // Answers such as "4" or "no" are too short to hold a tile, yet two of them can plainly be the same.
  if (length < text.minMatch) {
    return Number(length === other.characters.length && text.characters.every((c, at) => c === other.characters[at]));
  }
  return layTiles(text, other, fileMatches(text, other)) / length;
}

/** The mean of both directions. */
export function tilingSimilarity(a: TilingText, b: TilingText): number {
  return (tilingCoverage(a, b) + tilingCoverage(b, a)) / 2;
}

/** How many steps all tilings so far have taken: a clock that gives the same reading on every machine. */
export function tilingSteps(): number {
  return steps;
}

// Working memory, shared between calls because a course needs millions of them. Each length has a linked list of
// matches, and a match is its two start positions packed into a number that sorts in the textbook's scanning order.
let steps = 0;
let matchCount = 0;
let matchStart = new Int32Array(1024);
let matchNext = new Int32Array(1024);
let candidates = new Int32Array(1024);
const firstOfLength = new Int32Array(MAX_TILED_LENGTH + 1);
const tiledHere = new Uint8Array(MAX_TILED_LENGTH);
const tiledThere = new Uint8Array(MAX_TILED_LENGTH);

function file(start: number, length: number): void {
  if (++matchCount === matchStart.length) {
    matchStart = doubled(matchStart);
    matchNext = doubled(matchNext);
    candidates = doubled(candidates);
  }
  matchStart[matchCount] = start;
  matchNext[matchCount] = firstOfLength[length];
  firstOfLength[length] = matchCount;
}

function doubled(array: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(array.length * 2);
  larger.set(array);
  return larger;
}

/** Files every match that cannot be extended either way, and gives the length of the longest. */
function fileMatches({ characters: a, hashes, minMatch }: TilingText, other: TilingText): number {
  const { characters: b, first, next } = other;
  const mask = first.length - 1;
  let longest = 0;
  let visited = hashes.length;
  matchCount = 0;
  // Backwards, so that each list comes out nearly in scanning order.
  for (let here = hashes.length - 1; here >= 0; here--) {
    for (let there = first[hashes[here] & mask] - 1; there >= 0; there = next[there] - 1) {
      visited++;
      if (here > 0 && there > 0 && a[here - 1] === b[there - 1]) continue;
      const room = Math.min(a.length - here, b.length - there);
      let length = 0;
      while (length < room && a[here + length] === b[there + length]) length++;
      if (length < minMatch) continue;
      file((here << POSITION_BITS) | there, length);
      if (length > longest) longest = length;
    }
  }
  steps += visited + 4 * matchCount;
  return longest;
}

function layTiles(text: TilingText, other: TilingText, longest: number): number {
  const { minMatch } = text;
  tiledHere.fill(0, 0, text.characters.length);
  tiledThere.fill(0, 0, other.characters.length);
  let covered = 0;
  for (let length = longest; length >= minMatch; length--) {
    let count = 0;
    for (let match = firstOfLength[length]; match !== 0; match = matchNext[match]) {
      if (isFree(matchStart[match], length)) candidates[count++] = matchStart[match];
      else fileFreeParts(matchStart[match], length, minMatch);
    }
    firstOfLength[length] = 0;
    sortCandidates(count);
    for (let index = 0; index < count; index++) {
      const start = candidates[index];
      if (isFree(start, length)) {
        const here = start >> POSITION_BITS;
        const there = start & POSITION_MASK;
        for (let offset = 0; offset < length; offset++) tiledHere[here + offset] = tiledThere[there + offset] = 1;
        covered += length;
      } else fileFreeParts(start, length, minMatch);
    }
  }
  return covered;
}

/** No tile laid so far is shorter than this match, so one that overlaps it covers an end. */
function isFree(start: number, length: number): boolean {
  const here = start >> POSITION_BITS;
  const there = start & POSITION_MASK;
  return (tiledHere[here] | tiledThere[there] | tiledHere[here + length - 1] | tiledThere[there + length - 1]) === 0;
}

/** For the same reason, what is left of an overlapped match is one run. */
function fileFreeParts(start: number, length: number, minMatch: number): void {
  if (length === minMatch) return;
  const here = start >> POSITION_BITS;
  const there = start & POSITION_MASK;
  let from = 0;
  while (from < length && (tiledHere[here + from] | tiledThere[there + from]) !== 0) from++;
  let to = from;
  while (to < length && (tiledHere[here + to] | tiledThere[there + to]) === 0) to++;
  if (to - from >= minMatch) file(start + (from << POSITION_BITS) + from, to - from);
}

function sortCandidates(count: number): void {
  if (count > 64) {
    candidates.subarray(0, count).sort();
    return;
  }
  for (let index = 1; index < count; index++) {
    const start = candidates[index];
    let to = index;
    for (; to > 0 && candidates[to - 1] > start; to--) candidates[to] = candidates[to - 1];
    candidates[to] = start;
  }
}
