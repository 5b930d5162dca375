import { hashText, tokens } from "./ngrams.js";
import { dot, normalize } from "./vectors.js";

const WORD_DIMENSIONS = 512;
const ROUNDS = 60;

/** Vectors from words alone, for when there is no encoder. A word counts for more the fewer texts hold it. */
export function wordVectors(texts: string[]): Float32Array[] {
  const words = texts.map((text) => new Set(tokens(text)));
  const holders = new Map<string, number>();
  for (const own of words) for (const word of own) holders.set(word, (holders.get(word) ?? 0) + 1);
  return words.map((own) => {
    const vector = new Float32Array(WORD_DIMENSIONS);
    for (const word of own) {
      const hash = hashText(word);
      vector[(hash >>> 1) % WORD_DIMENSIONS] += (hash & 1 ? 1 : -1) * Math.log(texts.length / holders.get(word)!);
    }
    normalize(vector);
    return vector;
  });
}

/** Each vector's place on the first two principal components (Wu et al. 2020, figure 3b), by power iteration. */
export function projectToPlane(vectors: Float32Array[]): [x: number, y: number][] {
  if (vectors.length === 0) return [];
  const mean = new Float32Array(vectors[0].length);
  for (const vector of vectors) addScaled(mean, vector, 1 / vectors.length);
  const rest = vectors.map((vector) => vector.map((value, at) => value - mean[at]));

  const [x, y] = [0, 1].map(() => {
    let axis = mean.map((_, at) => Math.sin(at + 1));
    for (let round = 0; round < ROUNDS; round++) {
      const next = new Float32Array(axis.length);
      for (const vector of rest) addScaled(next, vector, dot(vector, axis));
      normalize(next);
      axis = next;
    }
    return rest.map((vector) => {
      const place = dot(vector, axis);
      addScaled(vector, axis, -place);
      return place;
    });
  });
  return x.map((place, at) => [place, y[at]]);
}

function addScaled(sum: Float32Array, vector: Float32Array, factor: number): void {
  for (let at = 0; at < sum.length; at++) sum[at] += factor * vector[at];
}
