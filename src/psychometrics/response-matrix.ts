/** Scores of persons on items, stored by person. What was not answered is simply absent. */
export interface ResponseMatrix {
  /** Item `i` is scored from 0 to `stepStart[i + 1] - stepStart[i]`. */
  stepStart: Uint32Array;
  /** Person `p` owns the entries from `start[p]` up to `start[p + 1]`, in rising order of item. */
  start: Uint32Array;
  item: Uint32Array;
  score: Uint8Array;
  /** A number of the caller's for each entry, which selections and columns carry along. */
  origin: Uint32Array | null;
}

/** The same entries by item: item `i` owns those from `start[i]` up to `start[i + 1]`. */
export interface Columns {
  start: Uint32Array;
  person: Uint32Array;
  score: Uint8Array;
  origin: Uint32Array | null;
}

export const itemCount = (matrix: { stepStart: Uint32Array }): number => matrix.stepStart.length - 1;
export const personCount = (matrix: ResponseMatrix): number => matrix.start.length - 1;
export const topScore = ({ stepStart }: { stepStart: Uint32Array }, item: number): number =>
  stepStart[item + 1] - stepStart[item];

export function indices(count: number): number[] {
  const all = new Array<number>(count);
  for (let index = 0; index < count; index++) all[index] = index;
  return all;
}

/** Where each run begins when runs of these lengths are laid end to end, and then where the last one ends. */
export function offsets(lengths: ArrayLike<number>): Uint32Array {
  const start = new Uint32Array(lengths.length + 1);
  for (let index = 0; index < lengths.length; index++) start[index + 1] = start[index] + lengths[index];
  return start;
}

/** The positions of `keys`, ordered by key: those with key `k` lie from `start[k]` up to `start[k + 1]`. */
export function bucketed(keys: ArrayLike<number>, keyCount: number): { start: Uint32Array; order: Uint32Array } {
  const sizes = new Uint32Array(keyCount);
  for (let index = 0; index < keys.length; index++) if (keys[index] >= 0) sizes[keys[index]]++;
  const start = offsets(sizes);
  const next = start.slice();
  const order = new Uint32Array(start[keyCount]);
  for (let index = 0; index < keys.length; index++) if (keys[index] >= 0) order[next[keys[index]]++] = index;
  return { start, order };
}

/** An item to keep, with the new score for each of its old ones. */
export interface KeptItem {
  item: number;
  scores: readonly number[];
}

export function unchanged(matrix: ResponseMatrix, item: number): KeptItem {
  return { item, scores: indices(topScore(matrix, item) + 1) };
}

/** The matrix of these persons and items alone, both in rising order, numbered afresh. */
export function select(matrix: ResponseMatrix, persons: ArrayLike<number>, kept: readonly KeptItem[]): ResponseMatrix {
  const same = kept.every(({ scores }) => scores.every((score, old) => score === old));
  if (same && kept.length === itemCount(matrix) && persons.length === personCount(matrix)) return matrix;

  const position = new Int32Array(itemCount(matrix)).fill(-1);
  kept.forEach(({ item }, index) => (position[item] = index));
  let room = 0;
  for (let row = 0; row < persons.length; row++) room += matrix.start[persons[row] + 1] - matrix.start[persons[row]];
  const start = new Uint32Array(persons.length + 1);
  const item = new Uint32Array(room);
  const score = new Uint8Array(room);
  const origin = matrix.origin && new Uint32Array(room);
  let size = 0;
  for (let row = 0; row < persons.length; row++) {
    for (let entry = matrix.start[persons[row]], end = matrix.start[persons[row] + 1]; entry < end; entry++) {
      const index = position[matrix.item[entry]];
      if (index < 0) continue;
      item[size] = index;
      score[size] = same ? matrix.score[entry] : kept[index].scores[matrix.score[entry]];
      if (origin) origin[size] = matrix.origin![entry];
      size++;
    }
    start[row + 1] = size;
  }
  return {
    stepStart: offsets(kept.map(({ scores }) => Math.max(...scores))),
    start,
    item: item.subarray(0, size),
    score: score.subarray(0, size),
    origin: origin && origin.subarray(0, size),
  };
}

export function columnsOf(matrix: ResponseMatrix): Columns {
  const { item } = matrix;
  const sizes = new Uint32Array(itemCount(matrix));
  for (let entry = 0; entry < item.length; entry++) sizes[item[entry]]++;
  const start = offsets(sizes);
  const next = start.slice();
  const person = new Uint32Array(item.length);
  const score = new Uint8Array(item.length);
  const origin = matrix.origin && new Uint32Array(item.length);
  for (let row = 0; row < personCount(matrix); row++) {
    for (let entry = matrix.start[row], end = matrix.start[row + 1]; entry < end; entry++) {
      const place = next[item[entry]]++;
      person[place] = row;
      score[place] = matrix.score[entry];
      if (origin) origin[place] = matrix.origin![entry];
    }
  }
  return { start, person, score, origin };
}
