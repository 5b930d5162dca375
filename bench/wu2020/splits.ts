import { Random } from "../../src/psychometrics/random.js";

/** Indices into the questions. */
export type Split = Record<"training" | "validation" | "test", number[]>;

/** Ten 8:1:1 splits, in which each question is tested once. Questions of one group stay on one side. */
export function rotatedSplits(groups: number[]): Split[] {
  const tenths = new Map(new Random(2020).shuffled([...new Set(groups)]).map((group, at) => [group, at % 10]));
  return Array.from({ length: 10 }, (_, turn) => {
    const where = (test: (tenth: number) => boolean): number[] =>
      [...groups.keys()].filter((at) => test((tenths.get(groups[at])! + 10 - turn) % 10));
    return {
      test: where((tenth) => tenth === 0),
      validation: where((tenth) => tenth === 1),
      training: where((tenth) => tenth > 1),
    };
  });
}
