import { hash } from "node:crypto";
import type { Normal } from "../../domain/difficulty.js";
import type { QuestionContent } from "../../domain/question.js";
import { spearman } from "../../psychometrics/rank-correlation.js";
import { CrossValidator, FOLD_COUNT, interceptsOf } from "./cross-validation.js";
import { columnLookup, learnScaling, rowOf, type Example, type Scaling, type View } from "./design.js";
import type { QuestionEncodings } from "./encodings.js";
import { coverage, rootMeanSquare } from "./figures.js";
import { copyKey, dealFolds } from "./folds.js";
import { type CrossValidation, type DifficultyModel, MODEL_VERSION, type Predictor } from "./model.js";
import { exampleOf } from "./predict.js";
import { groupMeans, PENALTIES, type Regression } from "./ridge.js";
import { predictionSd } from "./spread.js";
import { storeRegression } from "./stored-regression.js";

/** Copies count once. */
export const MIN_TRAINING_QUESTIONS = 10;

/** A difficulty that was estimated without any help from the question's text. */
export interface DifficultyTarget {
  logit: number;
  se: number;
  scale: string;
}

interface Case extends DifficultyTarget, Example {
  question: number;
  copyKey: string;
}

/**
 * Null when too few questions have both a text and a target. `heldOut` has a prediction for each of those, from a fit
 * and a choice of penalties that saw the targets of neither it nor its copies.
 */
export function fitDifficultyModel(
  questions: QuestionContent[],
  encodings: QuestionEncodings | null,
  targets: (DifficultyTarget | null)[],
): { model: DifficultyModel; heldOut: (Normal | null)[] } | null {
  const cases = trainingCases(questions, encodings, targets);
  const copyKeys = cases.map((each) => each.copyKey);
  if (new Set(copyKeys).size < MIN_TRAINING_QUESTIONS) return null;

  const trainer = new Trainer(cases, encodings ? ["words", "meaning"] : ["words"], dealFolds(copyKeys, FOLD_COUNT));
  const withoutEncoder = trainer.predictor("ridge-words", 1);
  const withEncoder = encodings && trainer.predictor("ridge-encoder", 2);
  const best = withEncoder ?? withoutEncoder;

  const heldOut: (Normal | null)[] = questions.map(() => null);
  cases.forEach(({ question }, row) => (heldOut[question] = best.heldOut[row]));
  const model: DifficultyModel = {
    name: best.predictor.name,
    version: MODEL_VERSION,
    encoder: encodings?.encoder ?? null,
    sampleSize: cases.length,
    crossValidation: best.predictor.crossValidation,
    scales: trainer.scales.map((id) => ({ id, sampleSize: cases.filter(({ scale }) => scale === id).length })),
    targetSd: best.predictor.crossValidation.baselineRmse,
    withoutEncoder: withoutEncoder.predictor,
    withEncoder: withEncoder?.predictor ?? null,
  };
  return { model, heldOut };
}

/** In an order that follows from their content, so that even rounding does not depend on the order given. */
function trainingCases(
  questions: QuestionContent[],
  encodings: QuestionEncodings | null,
  targets: (DifficultyTarget | null)[],
): Case[] {
  const cases = questions.flatMap((content, question) => {
    const target = targets[question];
    if (!target || !Number.isFinite(target.logit + target.se) || content.text.trim() === "") return [];
    const { logit, se, scale } = target;
    const order = hash("sha256", JSON.stringify([content, logit, se, scale]));
    return [
      { logit, se, scale, ...exampleOf(content, encodings, question), question, copyKey: copyKey(content), order },
    ];
  });
  return cases.sort((a, b) => Number(a.order > b.order) - Number(a.order < b.order));
}

class Trainer {
  readonly scales: string[];
  private readonly scalings: Scaling[];
  private readonly regressions: Regression[];
  private readonly validator: CrossValidator;

  constructor(
    private readonly cases: Case[],
    views: View[],
    folds: number[],
  ) {
    this.scales = [...new Set(cases.map(({ scale }) => scale))].sort();
    const groups = Int32Array.from(cases, ({ scale }) => this.scales.indexOf(scale));
    const targets = Float64Array.from(cases, ({ logit }) => logit);
    this.scalings = views.map((view) => learnScaling(view, cases));
    this.regressions = this.scalings.map((scaling, at) => {
      const columnOf = columnLookup(scaling.buckets);
      const rows = cases.map((each) => rowOf(views[at], each, scaling, columnOf, cases.length));
      const columnCount = scaling.buckets.length + scaling.centres.length;
      return { rows, columnCount, targets, groups, groupCount: this.scales.length };
    });
    const standardErrors = cases.map(({ se }) => se);
    this.validator = new CrossValidator(this.regressions, standardErrors, folds);
  }

  predictor(name: string, viewCount: number): { predictor: Predictor; heldOut: Normal[] } {
    const { penalties, shares, sd } = this.validator.choose(viewCount);
    const { fits, weights } = this.validator.without();
    const chosen = penalties.map((penalty, view) => fits[view][penalty]);
    const [words, meaning = null] = chosen.map((fit, view) => {
      const coefficients = fit.coefficients().map((value) => value * shares[view]);
      return storeRegression(this.scalings[view], coefficients, PENALTIES[penalties[view]]);
    });
    const scores = weights.map((_, row) => chosen.reduce((sum, fit, view) => sum + shares[view] * fit.scores[row], 0));
    const { intercepts, intercept } = interceptsOf(this.regressions[0], weights, scores);
    const heldOut = this.heldOut(viewCount);
    const crossValidation = this.figures(heldOut);
    return {
      predictor: { name, words, meaning, intercepts: intercepts as number[], intercept, sd, crossValidation },
      heldOut,
    };
  }

  private heldOut(viewCount: number): Normal[] {
    const { folds } = this.validator;
    const { groups, groupCount } = this.regressions[0];
    const byFold = Array.from({ length: FOLD_COUNT }, (_, fold) => {
      const scaleSizes = new Uint32Array(groupCount);
      groups.forEach((group, row) => (scaleSizes[group] += Number(folds[row] !== fold)));
      return { ...this.validator.choose(viewCount, fold), ...this.validator.without(fold), scaleSizes };
    });
    return folds.map((fold, row) => {
      const { penalties, shares, sd, predictions, scaleSizes } = byFold[fold];
      const mean = shares.reduce((sum, share, view) => sum + share * predictions[view][penalties[view]][row], 0);
      return { mean, sd: predictionSd(sd, sd, scaleSizes[groups[row]]) };
    });
  }

  private figures(heldOut: Normal[]): CrossValidation {
    const { cases, validator } = this;
    const [regression] = this.regressions;
    // Ranks are taken within scales, whose origins would otherwise pass for skill.
    const origins = groupMeans(regression, validator.without().weights, regression.targets);
    const centred = (value: number, row: number): number => value - origins[regression.groups[row]]!;
    const intercepts = (row: number): number => validator.without(validator.folds[row]).predictions[0][0][row];
    return {
      spearman: spearman(
        heldOut.map(({ mean }, row) => centred(mean, row)),
        cases.map(({ logit }, row) => centred(logit, row)),
      ),
      rmse: rootMeanSquare(cases.map(({ logit }, row) => logit - heldOut[row].mean)),
      baselineRmse: rootMeanSquare(cases.map(({ logit }, row) => logit - intercepts(row))),
      coverage: coverage(heldOut, cases),
    };
  }
}
