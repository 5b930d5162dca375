import { dot, normalize } from "../text/vectors.js";
import { IN_CLASS } from "./features/classmates.js";
import type { ExtractedAnswer } from "./features/extract.js";
import { sparseDot, usesOf, type SparseVector } from "./features/reading.js";

/** What the marks on one answer carry to another by. */
export interface Likeness {
  /** The prior's log odds that it is correct. */
  logit: number;
  characters: SparseVector;
  embedding: Float32Array | null;
  /** How it differs from the class's mean: in the references' words, the class's words, meaning and entailment. */
  points: Float32Array;
  vocabulary: Float32Array;
  meaning: Float32Array;
  entailment: Float32Array;
  /** Its standard scores within the class. */
  standing: Float32Array;
  negations: number;
  /** Its negations and numbers. Answers that differ in these are not alike, however close their wording. */
  crux: string;
}

/**
 * Variances on the probit scale, fitted by marginal likelihood to the corpora's training splits. The columns are: a
 * reference and the encoder; a reference alone; the encoder alone; neither.
 */
const VARIANCES = {
  cutOff: [1.4, 0.6, 5.9, 0.4],
  wording: [0, 11.2, 0, 9.5],
  vocabulary: [1.9, 2.5, 1.5, 2.7],
  meaning: [7.6, 0, 11.5, 0],
  closeVocabulary: [6.5, 14.6, 10.7, 19],
  closePoints: [8.7, 5, 0, 0],
  closeStanding: [8.4, 11.4, 0.2, 5.6],
  closeEntailment: [11.6, 0, 2.9, 0],
  // These three hold only between answers that are both negated, or neither.
  polarity: [3.3, 4.3, 1.9, 3.1],
  points: [12.7, 31.2, 0, 0],
  closeMeaning: [2, 0, 5.1, 0],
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
  const set = (a.points.length > 0 ? 0 : 2) + (a.embedding ? 0 : 1);
  const apart = a.embedding ? 1 - dot(a.embedding, b.embedding!) : 0;
  const entailmentApart = a.entailment.length > 0 ? squaredDistance(a.entailment, b.entailment) / 2 : 0;
  const always =
    VARIANCES.cutOff[set] +
    VARIANCES.wording[set] * wording +
    VARIANCES.vocabulary[set] * dot(a.vocabulary, b.vocabulary) +
    VARIANCES.meaning[set] * dot(a.meaning, b.meaning) +
    VARIANCES.closeVocabulary[set] * Math.exp(-0.15 * squaredDistance(a.vocabulary, b.vocabulary)) +
    VARIANCES.closePoints[set] * Math.exp(-2 * squaredDistance(a.points, b.points)) +
    VARIANCES.closeStanding[set] * Math.exp((-0.5 * squaredDistance(a.standing, b.standing)) / a.standing.length) +
    VARIANCES.closeEntailment[set] * Math.exp(-entailmentApart - 3 * apart);
  if (a.negations > 0 !== b.negations > 0) return always;
  return (
    always +
    VARIANCES.polarity[set] +
    VARIANCES.points[set] * dot(a.points, b.points) +
    VARIANCES.closeMeaning[set] * Math.exp(-4 * apart)
  );
}

export function likenessOf(answers: ExtractedAnswer[], logits: number[]): Likeness[] {
  const direction = (rows: (Float32Array | null)[]): Float32Array[] =>
    centred(rows.map((row) => row ?? new Float32Array(0))).map((row) => (normalize(row), row));
  const points = centred(answers.map((answer) => answer.points));
  const vocabulary = centred(commonWords(answers));
  const meaning = direction(answers.map(({ embedding }) => embedding));
  const entailment = direction(answers.map(({ entailmentState }) => entailmentState));
  const standings = Object.keys(answers[0]?.features ?? {}).filter((name) => name.endsWith(IN_CLASS));
  return answers.map(({ characters, embedding, reading, features }, at) => ({
    logit: logits[at],
    characters,
    embedding,
    points: points[at],
    vocabulary: vocabulary[at],
    meaning: meaning[at],
    entailment: entailment[at],
    standing: Float32Array.from(standings, (name) => features[name]),
    negations: reading.negations,
    crux: [reading.negations, ...reading.words.filter((word) => /^[\d\p{Sm}]/u.test(word))].join(" "),
  }));
}

/** Which of the class's commonest words each answer holds. */
function commonWords(answers: ExtractedAnswer[]): Float32Array[] {
  const common = [...usesOf(answers.map(({ reading }) => reading.content))]
    .filter(([, count]) => count > 1)
    .sort((a, b) => b[1] - a[1])
    .slice(0, VOCABULARY);
  // Each word of a long answer says less.
  const wordsEach = common.reduce((sum, [, count]) => sum + count, 0) / answers.length;
  const weight = Math.sqrt(5 / Math.max(5, wordsEach));
  return answers.map(({ reading }) => Float32Array.from(common, ([stem]) => (reading.content.has(stem) ? weight : 0)));
}

function squaredDistance(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] - b[at]) * (a[at] - b[at]);
  return sum;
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
