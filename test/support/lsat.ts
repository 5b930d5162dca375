import type { ScoreRows } from "./score-datasets.js";

/**
 * Section 7 of the Law School Admission Test: how many of 1,000 people gave each pattern, from 00000 to 11111, as
 * published by Bock and Lieberman (1970), Psychometrika 35, 179-197.
 */
const FREQUENCIES = [
  12, 19, 1, 7, 3, 19, 3, 17, 10, 5, 3, 7, 7, 23, 8, 28, 7, 39, 11, 34, 14, 51, 15, 90, 6, 25, 7, 35, 18, 136, 32, 308,
];

export const LSAT7: ScoreRows = FREQUENCIES.flatMap((count, pattern) =>
  Array.from({ length: count }, () => [...pattern.toString(2).padStart(5, "0")].map(Number)),
);

/** Centred difficulties by conditional likelihood, as the R package psychotools gives them. */
export const LSAT7_CML = [-0.5415, 0.5365, -0.1336, 0.8052, -0.6667];
