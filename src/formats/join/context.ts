import type { Dataset } from "../../domain/dataset.js";
import type { Notice } from "../../domain/errors.js";
import type { QuestionPool } from "./pool.js";

export interface JoinOptions {
  /** The two sides were given together, so they are likelier to be about one quiz, and neither is the later. */
  together: boolean;
  /** The base's quiz that the user says the incoming one is. */
  quiz?: number;
}

/** One of the two datasets, and where its parts are in the join. */
export interface Side {
  data: Dataset;
  /** Added to a question's index to find it in the pool. */
  offset: number;
  /** By this side's student: the joined one. */
  students: number[];
}

export interface JoinContext {
  base: Side;
  incoming: Side;
  pool: QuestionPool;
  options: JoinOptions;
  warnings: Notice[];
}
