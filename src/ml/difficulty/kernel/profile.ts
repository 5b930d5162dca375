import type { QuestionContent } from "../../../domain/question.js";
import { mean, variance } from "../../../psychometrics/statistics.js";
import { addNgrams, hashText } from "../../text/ngrams.js";
import { dot, normalize } from "../../text/vectors.js";
import type { Example } from "../design.js";
import { vectorsIn } from "../encodings.js";
import { wordsOf } from "../features.js";
import { pack, unpack } from "../packed.js";
import { answerKind, notesOf, questionParts } from "../question-parts.js";
import { principalAxes } from "./principal-axes.js";

const AXES = 128;
/** How many questions the axes are found from. */
const AXES_SAMPLE = 800;
/** A unit vector is stored as whole numbers of this length. Hardly a component is above a half. */
export const VECTOR_LENGTH = 254;
/** The stem, the keys, the distractors, the notes, and what sets the keys apart from the distractors. */
export const VECTOR_COUNT = 5;

/** All that the kernel compares of a question. */
export interface Profile {
  /** The stem's, the keys', the distractors', those three together, the notes', and the chapter's parts. */
  grams: Int32Array[];
  /** End to end. Empty with no encoder, and zero for a part that the question lacks. */
  vectors: Int8Array;
  surface: Float32Array;
  /** Hashes of its type, its kind of answer and its chapter. */
  tags: Int32Array;
}

/** Packed: what turns a question into a profile. */
export type StoredProfiler = Record<"surfaceCentres" | "surfaceSds" | "centres" | "axes", string>;

export class Profiler {
  private readonly surfaceCentres: Float32Array;
  private readonly surfaceSds: Float32Array;
  private readonly centres: Float32Array[];
  private readonly axes: Float32Array[];

  constructor(stored: StoredProfiler) {
    this.surfaceCentres = unpack(Float32Array, stored.surfaceCentres);
    this.surfaceSds = unpack(Float32Array, stored.surfaceSds);
    const centres = unpack(Float32Array, stored.centres);
    const width = centres.length / (VECTOR_COUNT - 1);
    const rows = (values: Float32Array): Float32Array[] =>
      Array.from({ length: values.length / width || 0 }, (_, at) => values.subarray(at * width, (at + 1) * width));
    this.centres = rows(centres);
    this.axes = rows(unpack(Float32Array, stored.axes));
  }

  /** It reads no target. */
  static store(examples: Example[]): StoredProfiler {
    const columns = examples[0].surface.map((_, at) => examples.map(({ surface }) => surface[at]));
    const stride = Math.ceil(examples.length / AXES_SAMPLE);
    const sample = examples.flatMap(({ encoding }, at) => (encoding && at % stride === 0 ? [vectorsIn(encoding)] : []));
    const parts = (sample[0] ?? []).map((first, part) => {
      const present = sample.map((vectors) => vectors[part]).filter(isPresent);
      const centre = first.map((_, at) => (present.length > 0 ? mean(present.map((vector) => vector[at])) : 0));
      return { centre, centred: present.map((vector) => vector.map((value, at) => value - centre[at])) };
    });
    const width = parts[0]?.centre.length ?? 0;
    const all = parts.flatMap(({ centred }) => centred);
    const join = (rows: Float32Array[]): string => pack(Float32Array.from(rows.flatMap((row) => [...row])));
    return {
      surfaceCentres: pack(Float32Array.from(columns, mean)),
      surfaceSds: pack(Float32Array.from(columns, (column) => Math.sqrt(variance(column) + 1e-4))),
      centres: join(parts.map(({ centre }) => centre)),
      axes: join(principalAxes(all, width, Math.min(AXES, width))),
    };
  }

  profile(content: QuestionContent, { surface, encoding }: Example): Profile {
    const { stem, keys, distractors } = questionParts(content);
    const gramsOf = (texts: string[]): Set<number> => {
      const buckets = new Set<number>();
      for (const text of texts) addNgrams(wordsOf(text), "", buckets);
      return buckets;
    };
    const shown = [[stem], keys, distractors].map(gramsOf);
    const together = new Set(shown.flatMap((set) => [...set]));
    const rest = [[notesOf(content)], content.chapter?.split(/[/,>]/) ?? []].map(gramsOf);
    const scaled = (value: number, at: number): number =>
      Math.max(-3, Math.min(3, (value - this.surfaceCentres[at]) / this.surfaceSds[at])) / Math.sqrt(surface.length);
    return {
      grams: [...shown, together, ...rest].map((set) => Int32Array.from(set)),
      vectors: encoding && this.axes.length > 0 ? this.project(encoding) : new Int8Array(),
      surface: Float32Array.from(surface, scaled),
      tags: Int32Array.from([content.type, answerKind(content), content.chapter ?? ""], (tag) => hashText(tag)),
    };
  }

  private project(encoding: Float32Array): Int8Array {
    const vectors = vectorsIn(encoding).map((vector, part) => {
      const centred = isPresent(vector) ? vector.map((value, at) => value - this.centres[part][at]) : vector;
      const projected = Float32Array.from(this.axes, (axis) => dot(axis, centred));
      normalize(projected);
      return projected;
    });
    const contrast = vectors[1].map((value, at) => value - vectors[2][at]);
    normalize(contrast);
    const levels = [...vectors, contrast].flatMap((vector) => [...vector]);
    return Int8Array.from(levels, (value) => Math.max(-127, Math.min(127, Math.round(value * VECTOR_LENGTH))));
  }
}

function isPresent(vector: Float32Array): boolean {
  return vector.some((value) => value !== 0);
}
