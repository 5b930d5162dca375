import { mean, variance } from "../../../psychometrics/statistics.js";
import { dot } from "../../text/vectors.js";
import type { ExtractedAnswer } from "./extract.js";
import type { Features } from "./paper.js";
import { sparseDot } from "./reading.js";

/** Every feature is also given as a standard score within the class, under its name with this ending. */
export const IN_CLASS = "InClass";
/** A larger class is represented by this many of its answers, so that the work grows only in step with it. */
const LANDMARKS = 200;
/** How alike two answers usually are. It counts as one more classmate, so that a lone answer is not taken for an odd one. */
const USUAL = { wording: 0.15, meaning: 0.5 };
/** These are also given as the mean over an answer's neighbours. */
const SHARED = [
  "length",
  "tellingCoverage",
  "popularCoverage",
  "tilingRecall",
  "cosine",
  "meaning",
  "entailment",
  "contradiction",
];

/** What the class's other answers say, with none of them marked. Right answers resemble each other more than wrong ones do. */
export function classmateFeatures(answers: ExtractedAnswer[]): Features[] {
  const stride = Math.max(1, answers.length / LANDMARKS);
  const landmarks = answers.filter((_, at) => Math.floor(at / stride) !== Math.floor((at - 1) / stride));
  const shared = SHARED.filter((name) => name in (answers[0]?.features ?? {}));
  const standing = landmarks.map(({ features }) => features.tellingCoverage ?? features.length / 4);

  const rows = answers.map((answer): Features => {
    const wording = landmarks.map((other) => sparseDot(answer.characters, other.characters));
    const meaning = answer.embedding && landmarks.map((other) => dot(answer.embedding!, other.embedding!));
    const others = (weigh: (at: number) => number): number[] =>
      landmarks.map((other, at) => (other === answer ? 0 : weigh(at)));
    const [evenly, byStanding] = [others(() => 1), others((at) => Math.exp(6 * standing[at]))];
    const near = landmarks.map(
      (_, at) => Math.max(0, meaning ? (wording[at] + meaning[at] ** 2) / 2 : wording[at]) ** 4,
    );
    const features: Features = {
      typicalWording: weightedMean([...wording, USUAL.wording], [...evenly, 1]),
      goodWording: weightedMean(wording, byStanding) - weightedMean(wording, evenly),
      ...(meaning && {
        typicalMeaning: weightedMean([...meaning, USUAL.meaning], [...evenly, 1]),
        goodMeaning: weightedMean(meaning, byStanding) - weightedMean(meaning, evenly),
      }),
    };
    const neighbours = near.map((weight, at) => (landmarks[at] === answer ? 0.02 : weight));
    for (const name of shared) {
      features[`${name}Nearby`] = weightedMean(
        landmarks.map((other) => other.features[name]),
        neighbours,
      );
    }
    return features;
  });

  const own = answers.map(({ features }, at) => ({ ...features, ...rows[at] }));
  // A handful of answers says little about where one of them stands.
  const trust = answers.length / (answers.length + 2);
  for (const name of Object.keys(own[0] ?? {}).filter((each) => each !== "referenceLength")) {
    const values = own.map((features) => features[name]);
    const [centre, spread, relative] = [mean(values), Math.sqrt(variance(values)), name + IN_CLASS];
    rows.forEach((row, at) => (row[relative] = (trust * (values[at] - centre)) / (spread + 0.02)));
  }
  return rows;
}

function weightedMean(values: number[], weights: number[]): number {
  let [sum, total] = [0, 1e-12];
  for (let at = 0; at < values.length; at++) {
    sum += weights[at] * values[at];
    total += weights[at];
  }
  return sum / total;
}
