import type { BloomLevels } from "../../../domain/bloom.js";
import type { Features } from "../features/paper.js";
import { fitLogistic } from "../logistic.js";
import { logitOf } from "../prior.js";

/** What Padó (2017, §5.4 and §5.5) chooses a question's features by. */
export interface Predictors {
  /** In logits. */
  difficulty: number;
  bloom: BloomLevels | null;
  /** The mean similarity of its answers to each other. */
  similarity: number;
}

/** For each question, whether it wants deep features. `deepWins` is null where both kinds do as well. */
export type Selector = (questions: Predictors[], deepWins: (boolean | null)[]) => boolean[];

export function isRecallOfFacts(bloom: BloomLevels | null): boolean {
  return bloom?.process === "REMEMBER" && bloom.knowledge === "FACTUAL";
}

function allButTheLowestFifth(values: number[]): boolean[] {
  const limit = values.toSorted((a, b) => a - b)[Math.round(values.length / 5)];
  return values.map((value) => value >= limit);
}

/** Each question is judged by a model of the others. */
function logistic(featuresOf: (question: Predictors) => Features): Selector {
  return (questions, deepWins) => {
    const own = questions.map(featuresOf);
    const names = [...new Set(own.flatMap(Object.keys))];
    const rows = own.map((features) => Object.fromEntries(names.map((name) => [name, features[name] ?? 0])));
    return rows.map((row, left) => {
      const examples = rows.flatMap((features, at) =>
        at === left || deepWins[at] === null ? [] : [{ features, outcome: Number(deepWins[at]), weight: 1 }],
      );
      return examples.length === 0 || logitOf(fitLogistic(examples, names, 0.1), row) >= 0;
    });
  };
}

/** The rows of Table 8. */
export const SELECTORS: Record<string, Selector> = {
  "Logistic: difficulty": logistic(({ difficulty }) => ({ difficulty })),
  "Logistic: Bloom levels": logistic(({ bloom }) => ({
    [`process ${bloom?.process}`]: 1,
    [`knowledge ${bloom?.knowledge}`]: 1,
  })),
  "Logistic: answer variation": logistic(({ similarity }) => ({ similarity })),
  "Heuristic: difficulty": (questions) => allButTheLowestFifth(questions.map(({ difficulty }) => difficulty)),
  "Heuristic: Bloom levels": (questions) => questions.map(({ bloom }) => !isRecallOfFacts(bloom)),
  "Heuristic: answer variation": (questions) => allButTheLowestFifth(questions.map(({ similarity }) => -similarity)),
};
