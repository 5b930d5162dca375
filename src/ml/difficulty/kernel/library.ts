import { GramIndex, type StoredGramIndex } from "../gram-index.js";
import { pack, unpack } from "../packed.js";
import { type Profile, VECTOR_COUNT, VECTOR_LENGTH } from "./profile.js";

/** How many ways two questions can be alike. Each is a kernel, and is at most about 1. */
export const TERM_COUNT = 23;

export interface StoredLibrary extends Record<"vectors" | "surface" | "tags", string> {
  grams: StoredGramIndex[];
}

/** Questions that others can be compared with. */
export class Library {
  readonly size: number;
  private readonly grams: GramIndex[];
  private readonly vectors: Int8Array;
  private readonly surface: Float32Array;
  private readonly tags: Int32Array;

  constructor(stored: StoredLibrary) {
    this.grams = stored.grams.map((index) => new GramIndex(index));
    this.vectors = unpack(Int8Array, stored.vectors);
    this.surface = unpack(Float32Array, stored.surface);
    this.tags = unpack(Int32Array, stored.tags);
    this.size = this.tags.length / 3;
  }

  static store(profiles: Profile[]): StoredLibrary {
    const join = (field: "vectors" | "surface" | "tags"): string =>
      pack(new Int8Array(Buffer.concat(profiles.map((profile) => new Uint8Array(profile[field].buffer)))));
    return {
      grams: profiles[0].grams.map((_, field) => GramIndex.store(profiles.map(({ grams }) => grams[field]))),
      vectors: join("vectors"),
      surface: join("surface"),
      tags: join("tags"),
    };
  }

  /** The profile's terms with each question from `from` up to `to`, question by question. */
  compare(profile: Profile, from = 0, to = this.size): Float32Array {
    const [stems, keys, distractors, wholes, notes, chapterParts] = this.grams.map((index, field) =>
      index.cosines(profile.grams[field]),
    );
    const meanings = this.meanings(profile.vectors, from, to);
    const encoded = Number(profile.vectors.length > 0);
    const { surface, tags } = this;
    const terms = new Float32Array((to - from) * TERM_COUNT);
    for (let row = from, at = 0, cosines = 0; row < to; row++, cosines += VECTOR_COUNT) {
      let product = 0;
      let distance = 0;
      for (let column = 0, own = row * profile.surface.length; column < profile.surface.length; column++, own++) {
        product += profile.surface[column] * surface[own];
        distance += (profile.surface[column] - surface[own]) ** 2;
      }
      const sameAnswer = Number(profile.tags[1] === tags[3 * row + 1]);
      const sameChapter = Number(profile.tags[2] === tags[3 * row + 2]);
      const stem = stems[row];
      // The cube is near zero except for near-duplicates.
      const twin = stem * stem * stem;
      terms[at++] = Number(profile.tags[0] === tags[3 * row]);
      terms[at++] = sameChapter;
      terms[at++] = chapterParts[row];
      terms[at++] = product;
      terms[at++] = Math.exp(-distance / 2);
      terms[at++] = stem;
      terms[at++] = twin;
      terms[at++] = keys[row];
      terms[at++] = distractors[row];
      terms[at++] = wholes[row];
      terms[at++] = notes[row];
      terms[at++] = stem * sameChapter;
      // What a statement says makes it hard in one way if it is true, and in another if it is false.
      terms[at++] = stem * sameAnswer;
      terms[at++] = twin * sameAnswer;
      terms[at++] = notes[row] * sameAnswer;
      terms[at++] = sameChapter * sameAnswer;
      terms[at++] = meanings[cosines] * sameAnswer;
      terms[at++] = encoded * Math.exp(meanings[cosines] + meanings[cosines + 1] + meanings[cosines + 2] - 3);
      for (let part = 0; part < VECTOR_COUNT; part++) terms[at++] = meanings[cosines + part];
    }
    return terms;
  }

  /** The cosine of each of the vectors with its counterpart, question by question. */
  private meanings(own: Int8Array, from: number, to: number): Float32Array {
    const { vectors } = this;
    const width = own.length / VECTOR_COUNT;
    const cosines = new Float32Array((to - from) * VECTOR_COUNT);
    for (let part = 0; part < VECTOR_COUNT; part++) {
      const vector = own.subarray(part * width, (part + 1) * width);
      if (vector.every((value) => value === 0)) continue;
      // Two rows at a time share the loads of `vector`. An odd row out is read twice.
      for (let row = from; row < to; row += 2) {
        const next = Math.min(row + 1, to - 1);
        const first = row * own.length + part * width;
        const second = next * own.length + part * width;
        let a = 0;
        let b = 0;
        for (let at = 0; at < width; at++) {
          const value = vector[at];
          a = (a + Math.imul(value, vectors[first + at])) | 0;
          b = (b + Math.imul(value, vectors[second + at])) | 0;
        }
        cosines[(row - from) * VECTOR_COUNT + part] = a / VECTOR_LENGTH ** 2;
        cosines[(next - from) * VECTOR_COUNT + part] = b / VECTOR_LENGTH ** 2;
      }
    }
    return cosines;
  }
}

/** Each question's covariance with the profile, from `Library.compare`'s terms and their weights. */
export function covariances(terms: Float32Array, weights: number[]): Float32Array {
  const sums = new Float32Array(terms.length / TERM_COUNT);
  for (let row = 0, at = 0; row < sums.length; row++) {
    let sum = 0;
    for (let term = 0; term < TERM_COUNT; term++) sum += weights[term] * terms[at++];
    sums[row] = sum;
  }
  return sums;
}
