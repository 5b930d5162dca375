import { dot, normalize } from "../text/vectors.js";
import type { ExtractedAnswer } from "./features/extract.js";
import { sparseDot, type SparseVector } from "./features/reading.js";

/** What the marks on one answer carry to another by. */
export interface Likeness {
  /** The prior's log odds that it is correct. */
  logit: number;
  characters: SparseVector;
  embedding: Float32Array | null;
  /** How it differs from the class's mean: in the reference's words, the class's words, meaning and entailment. */
  profile: Float32Array;
  negations: number;
  /** Its negations and numbers. Answers that differ in these are not alike, however close their wording. */
  crux: string;
}

/** Variances on the probit scale, fitted by marginal likelihood to the corpora's training splits. */
const VARIANCES = {
  withEncoder: { cutOff: 16, wording: 1, closeMeaning: 16, points: 30, vocabulary: 4, meaning: 7, entailment: 3.3 },
  withoutEncoder: { cutOff: 18, wording: 15, closeMeaning: 0, points: 26, vocabulary: 6, meaning: 0, entailment: 0 },
};
const PRIOR_SCALE = 3.8;
/** For what no other answer shares. */
export const OWN_VARIANCE = 1;
const VOCABULARY = 256;

export function priorMean({ logit }: Likeness): number {
  return PRIOR_SCALE * logit;
}

export function wordingSimilarity(a: Likeness, b: Likeness): number {
  return sparseDot(a.characters, b.characters);
}

export function covariance(a: Likeness, b: Likeness, wording: number): number {
  const variances = a.embedding ? VARIANCES.withEncoder : VARIANCES.withoutEncoder;
  const closeness = a.embedding ? Math.exp(4 * (dot(a.embedding, b.embedding!) - 1)) : 0;
  return (
    variances.cutOff + variances.wording * wording + variances.closeMeaning * closeness + dot(a.profile, b.profile)
  );
}

export function likenessOf(answers: ExtractedAnswer[], logits: number[]): Likeness[] {
  const variances = answers[0]?.embedding ? VARIANCES.withEncoder : VARIANCES.withoutEncoder;
  const blocks = Object.entries(profileBlocks(answers)) as [keyof typeof variances, Float32Array[]][];
  return answers.map(({ characters, embedding, reading }, at) => {
    const profile = new Float32Array(blocks.reduce((width, [, rows]) => width + rows[at].length, 0));
    let next = 0;
    for (const [name, rows] of blocks)
      for (const value of rows[at]) profile[next++] = Math.sqrt(variances[name]) * value;
    const crux = [reading.negations, ...reading.words.filter((word) => /^[\d\p{Sm}]/u.test(word))].join(" ");
    return { logit: logits[at], characters, embedding, profile, negations: reading.negations, crux };
  });
}

export function profileBlocks(answers: ExtractedAnswer[]): Record<string, Float32Array[]> {
  const uses = new Map<string, number>();
  for (const { reading } of answers) for (const stem of reading.content) uses.set(stem, (uses.get(stem) ?? 0) + 1);
  const common = [...uses]
    .filter(([, count]) => count > 1)
    .sort((a, b) => b[1] - a[1])
    .slice(0, VOCABULARY);
  // Each word of a long answer says less.
  const wordWeight = Math.sqrt(
    (5 * answers.length) /
      Math.max(
        5 * answers.length,
        common.reduce((sum, [, count]) => sum + count, 0),
      ),
  );
  const direction = (rows: (Float32Array | null)[]): Float32Array[] =>
    centred(rows.map((row) => row ?? new Float32Array(0))).map((row) => (normalize(row), row));
  return {
    points: centred(answers.map(({ points }) => points)),
    vocabulary: centred(
      answers.map(({ reading }) => Float32Array.from(common, ([stem]) => (reading.content.has(stem) ? wordWeight : 0))),
    ),
    meaning: direction(answers.map(({ embedding }) => embedding)),
    entailment: direction(answers.map(({ entailmentState }) => entailmentState)),
  };
}

function centred(rows: Float32Array[]): Float32Array[] {
  const mean = new Float64Array(rows[0]?.length ?? 0);
  for (const row of rows) for (let at = 0; at < row.length; at++) mean[at] += row[at] / rows.length;
  return rows.map((row) => {
    const difference = new Float32Array(row.length);
    for (let at = 0; at < row.length; at++) difference[at] = row[at] - mean[at];
    return difference;
  });
}
