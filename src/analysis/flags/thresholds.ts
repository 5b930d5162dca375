/**
 * How much evidence each flag needs. Together they share an allowance of 2% of sound questions, which
 * `npm run bench -- rasch flags` checks. A Bayes factor is how many times likelier the responses are with the fault than
 * without it.
 */
export const THRESHOLDS = {
  /** With fewer responses, no flag is raised. */
  responses: 10,
  miskeyBayesFactor: 6,
  /** By the number of responses. A large class seldom makes a sound question look flat, so less is asked of it. */
  discriminationBayesFactor: (responses: number): number => Math.max(5, Math.min(20, 2000 / responses)),
  /** A curve that turns back: chi-square on one degree of freedom, and how far the chance of success falls each way. */
  bendChiSquare: 9,
  bendOverMiskeyChiSquare: 13,
  bendFall: 0.05,
  bendResponses: 50,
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
  /** Standard deviations below the similarity that a question's level predicts. */
  variationZ: 3,
  /** Standard deviations above the predicted difficulty, for a question that is also very hard. */
  surpriseZ: 3.25,
  hardErrorRate: 0.65,
  /** The share of students who skip a question, and the chance that so many would skip a sound one. */
  skippedShare: 0.3,
  skippedP: 0.001,
} as const;
