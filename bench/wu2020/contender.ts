import { levelChances, medianLevel, ordinalCode } from "../../src/ml/training/ordinal.js";
import { type Network, type Schedule, Trainer } from "../../src/ml/training/trainer.js";
import { levelFigures, LEVELS } from "./figures.js";
import type { Split } from "./splits.js";

/** A row of the tables: it trains on a split, and gives a level for each of its test questions. */
export type Contender = (split: Split, seed: number) => Promise<number[]>;

/** The test levels from the epoch with the best validation F1. */
export function trainAndTest<Input>(
  network: Network<Input>,
  schedule: Schedule,
  inputs: Input[],
  levels: number[],
  { training, validation, test }: Split,
): Promise<number[]> {
  const ordinal = network.link === "Sigmoid";
  const lessons = training.map((at) => ({
    input: inputs[at],
    target: ordinal
      ? ordinalCode(levels[at], LEVELS)
      : Array.from({ length: LEVELS }, (_, level) => Number(level + 1 === levels[at])),
    weight: 1,
  }));
  const decode = (outputs: Float32Array): number =>
    ordinal ? medianLevel(levelChances(outputs, LEVELS)) : 1 + outputs.indexOf(Math.max(...outputs));

  return Trainer.with(network, schedule, async (trainer) => {
    const guess = async (rows: number[]): Promise<number[]> =>
      (await trainer.predict(rows.map((at) => inputs[at]))).map(decode);
    let best = { f1: -1, guesses: [] as number[] };
    for await (const { epochEnded } of trainer.fit(lessons)) {
      if (!epochEnded) continue;
      const { f1 } = levelFigures(
        validation.map((at) => levels[at]),
        await guess(validation),
      );
      if (f1 > best.f1) best = { f1, guesses: await guess(test) };
    }
    return best.guesses;
  });
}
