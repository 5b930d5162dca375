/**
 * How much evidence each flag needs. Together they share an allowance of 2% of sound questions, which
 * `npm run bench -- rasch flags` checks. A Bayes factor is how many times likelier the responses are with the fault than
 * without it.
 */
export const THRESHOLDS = {
  /** With fewer responses, no flag is raised. */
  responses: 10,
  miskeyBayesFactor: 10,
  discriminationBayesFactor: 15,
  /** A curve that turns back: chi-square on one degree of freedom, and how far the chance of success falls. */
  bendChiSquare: 11,
  bendFall: 0.15,
  /** A mean square from here up is more noise than signal. */
  meanSquare: 2,
  meanSquareZ: 4,
  /** Between sections or sittings: ETS's "large" difference of 1.5 delta, and the chance of a false alarm per question. */
  groupLogits: 0.64,
  groupP: 0.004,
  anchorZ: 3,
  /** Over the mean of all pairs; and the chance of a false alarm per question. */
  q3: 0.25,
  dependenceP: 0.004,
} as const;
