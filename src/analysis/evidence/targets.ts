import { groupBy } from "../../domain/collections.js";
import type { CoursePrior } from "../../domain/evidence.js";
import { mean, sum } from "../../psychometrics/statistics.js";

/** A difficulty that was estimated with no help from text, Bloom levels or variation. */
export interface KnownDifficulty {
  scale: string;
  logit: number;
  se: number;
  /** Whether the estimator has drawn it towards its scale's mean, as the Bayesian one does. */
  shrunk: boolean;
}

/** What a question's responses say with no prior at all: their likelihood, taken as normal. */
export interface Target {
  logit: number;
  se: number;
  scale: CoursePrior["scales"][number];
}

/** The spread of difficulties in a typical course, and how many questions that belief is worth. */
const USUAL_SPREAD = { sd: 1.2, questions: 3 };

/** Takes the estimator's own prior out again, so that another can take its place and no model learns from shrunk values. */
export function targetsOf(difficulties: (KnownDifficulty | null)[]): (Target | null)[] {
  const known = difficulties.filter((difficulty) => difficulty !== null);
  const scales = new Map([...groupBy(known, ({ scale }) => scale)].map(([id, members]) => [id, spreadOf(id, members)]));
  return difficulties.map((difficulty) => {
    if (!difficulty) return null;
    const scale = scales.get(difficulty.scale)!;
    const total = 1 / Math.max(difficulty.se, 1e-3) ** 2;
    // The error of an estimate that rests on very little can pass the prior's own spread.
    const precision = difficulty.shrunk ? Math.max(total - 1 / scale.sd ** 2, total / 10) : total;
    return {
      logit: scale.mean + ((difficulty.logit - scale.mean) * total) / precision,
      se: 1 / Math.sqrt(precision),
      scale,
    };
  });
}

/** Shrunk estimates spread less than the true difficulties by their own error, and plain ones more. */
function spreadOf(id: string, members: KnownDifficulty[]): Target["scale"] {
  const centre = mean(members.map(({ logit }) => logit));
  const squares = members.map(({ logit, se, shrunk }) => (logit - centre) ** 2 + (shrunk ? se ** 2 : -(se ** 2)));
  const { sd, questions } = USUAL_SPREAD;
  const variance = (questions * sd ** 2 + Math.max(0, sum(squares))) / (questions + members.length);
  return { id, mean: centre, sd: Math.sqrt(variance) };
}
