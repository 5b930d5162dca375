import type { Normal } from "../../domain/difficulty.js";
import type { QuestionContent } from "../../domain/question.js";
import { dot } from "../../psychometrics/statistics.js";
import { chooseShares } from "./blend.js";
import { type DifficultyTarget, foldsOf, originsWithout, trainingCases } from "./cases.js";
import { FOLD_COUNT } from "./cross-validation.js";
import type { QuestionEncodings } from "./encodings.js";
import { heldOutFigures, rootMeanSquare } from "./figures.js";
import { fitNeighbours } from "./kernel/neighbours.js";
import { type DifficultyModel, type Ensemble, MEMBERS } from "./model.js";
import { fitNetwork } from "./orms/fit.js";
import type { QuestionReading, QuestionReadings } from "./read-questions.js";
import { noveltyFactor, precisionOf, predictionSd, residualSd } from "./spread.js";

export interface TrainingData {
  /** What `fitDifficultyModel` made of these same questions, encodings and targets. */
  model: DifficultyModel;
  questions: QuestionContent[];
  encodings: QuestionEncodings | null;
  targets: (DifficultyTarget | null)[];
  /** By question, for those with a target. Null to go without ORMS-BERT. */
  readings: (Omit<QuestionReadings, "questions"> & { questions: (QuestionReading | null)[] }) | null;
}

/**
 * Adds the neighbours and ORMS-BERT to the regressions, each with the share that cross-validation gives it. A fold's
 * figures use shares that were chosen on the other folds.
 */
export async function trainEnsemble(
  { model, questions, encodings, targets, readings }: TrainingData,
  onProgress: (done: number, step: string) => void,
): Promise<DifficultyModel> {
  const cases = trainingCases(questions, encodings, targets);
  const folds = foldsOf(cases);
  const origins = originsWithout(cases, folds);
  const runs = origins.map((originOf, fold) =>
    cases.map(({ logit, scale }, row) => (folds[row] === fold ? null : logit - originOf(scale).mean)),
  );
  const part = readings ? 0.35 : 1;
  const neighbours = fitNeighbours(cases, runs, (done) => onProgress(part * done, "Comparing the questions"));
  const network =
    readings &&
    (await fitNetwork(
      cases,
      { ...readings, questions: cases.map(({ question }) => readings.questions[question]!) },
      runs,
      (done) => onProgress(part + (1 - part) * done, "Training ORMS-BERT"),
    ));

  const rows = cases.map(({ logit, se, scale }, row) => {
    const origin = origins[folds[row]](scale);
    const { deviation, novelty } = neighbours.heldOut[row];
    const guesses = [
      model.known[row].heldOut.mean - origin.mean,
      deviation,
      ...(network ? [network.heldOut[row]] : []),
    ];
    return { guesses, deviation: logit - origin.mean, weight: precisionOf(se), se, origin, novelty };
  });
  const blends = origins.map((_, fold) => {
    const others = rows.filter((_, row) => folds[row] !== fold);
    const shares = chooseShares(others);
    const factors = others.map(({ novelty }) => spreadFactor(shares, novelty));
    const sd = residualSd(
      others.map(({ guesses, deviation }, at) => (dot(shares, guesses) - deviation) / factors[at]),
      others.map(({ se }, at) => se / factors[at]),
      others.map(({ weight }) => weight),
    );
    return { shares, sd };
  });
  const heldOut = rows.map(({ guesses, origin, novelty }, row): Normal => {
    const { shares, sd } = blends[folds[row]];
    const own = sd * spreadFactor(shares, novelty);
    return { mean: origin.mean + dot(shares, guesses), sd: predictionSd(own, origin.sampleSize) };
  });

  const { shares, sd } = blends[FOLD_COUNT];
  const errorOf = (member: number): number =>
    rootMeanSquare(rows.map(({ guesses, deviation }) => guesses[member] - deviation));
  const ensemble: Ensemble = {
    shares: { ridge: shares[0], neighbours: shares[1], "orms-bert": shares[2] ?? 0 },
    neighbours: shares[1] > 0 ? neighbours.stored : null,
    network: shares[2] > 0 ? network!.stored : null,
    sd,
    tried: Object.fromEntries(shares.map((_, member) => [MEMBERS[member], errorOf(member)])),
  };
  const used = [model.name, ...MEMBERS.slice(1)].filter((_, member) => shares[member] > 0);
  return {
    ...model,
    name: used.join("+") || "mean",
    crossValidation: heldOutFigures(cases, folds, heldOut),
    ensemble,
    known: model.known.map((each, row) => ({ ...each, heldOut: heldOut[row] })),
  };
}

/** Neighbours that have no share are not stored, so no question then counts as familiar. */
function spreadFactor(shares: number[], novelty: number): number {
  return noveltyFactor(shares[MEMBERS.indexOf("neighbours")] > 0 ? novelty : 1);
}
