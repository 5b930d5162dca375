import { dot, sum } from "../../psychometrics/statistics.js";

const STEPS = 10;
/** The shares of ridge, the neighbours and ORMS-BERT that usually do best, and how much evidence it takes to leave them. */
const USUAL = [0.15, 0.7, 0.15];
const INERTIA = 20;
/** Held-out fits are each made on fewer questions, and may be a little too timid as well as too bold. */
const MOST_IN_ALL = 1.1;

export interface BlendCase {
  /** Each member's held-out deviation from the scale's mean. */
  guesses: number[];
  deviation: number;
  weight: number;
}

/** The members' shares, in tenths, with the least held-out error. A member that does not help gets none. */
export function chooseShares(cases: BlendCase[]): number[] {
  const count = cases[0].guesses.length;
  const lossOf = (shares: number[]): number =>
    sum(cases.map(({ guesses, deviation, weight }) => weight * (dot(shares, guesses) - deviation) ** 2));
  const usual = USUAL.slice(0, count).map((share, _, all) => share / sum(all));
  const unit = lossOf(usual) / cases.length;

  let choices: number[][] = [[]];
  for (let member = 0; member < count; member++) {
    choices = choices
      .flatMap((shares) => Array.from({ length: STEPS + 1 }, (_, step) => [...shares, step / STEPS]))
      .filter((shares) => sum(shares) < MOST_IN_ALL + 1e-9);
  }
  const losses = choices.map(
    (shares) => lossOf(shares) + INERTIA * unit * sum(shares.map((share, at) => (share - usual[at]) ** 2)),
  );
  return choices[losses.indexOf(Math.min(...losses))];
}
