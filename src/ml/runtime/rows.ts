/** Rows of any lengths in one buffer, which can be moved between threads. Each ends at its place in `ends`. */
export interface Rows {
  values: Float32Array;
  ends: number[];
}

export function joinRows(rows: Float32Array[]): Rows {
  let end = 0;
  const ends = rows.map((row) => (end += row.length));
  const values = new Float32Array(end);
  rows.forEach((row, at) => values.set(row, ends[at] - row.length));
  return { values, ends };
}

export function splitRows({ values, ends }: Rows): Float32Array[] {
  return ends.map((end, at) => values.subarray(ends[at - 1] ?? 0, end));
}
