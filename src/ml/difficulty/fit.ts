import type { Normal } from "../../domain/difficulty.js";
import type { QuestionContent } from "../../domain/question.js";
import { type Case, contentHash, type DifficultyTarget, foldsOf, originsOf, trainingCases } from "./cases.js";
import { CrossValidator, FOLD_COUNT, interceptsOf } from "./cross-validation.js";
import { columnLookup, learnScaling, rowOf, type Scaling, type View } from "./design.js";
import type { QuestionEncodings } from "./encodings.js";
import { heldOutFigures } from "./figures.js";
import { GramIndex } from "./gram-index.js";
import { type DifficultyModel, MODEL_VERSION, type Predictor } from "./model.js";
import { PENALTIES, type Regression } from "./ridge.js";
import { predictionSd } from "./spread.js";
import { storeRegression } from "./stored-regression.js";

/** Copies count once. */
export const MIN_TRAINING_QUESTIONS = 10;
const EXCERPT_LENGTH = 120;
/** An n-gram that more questions share does not make two of them similar. */
const COMMONEST_NGRAM = 300;

/**
 * Null when too few questions have both a text and a target. `heldOut` has a prediction for each of those, from a fit
 * and a choice of penalties that saw the targets of neither it nor its copies. `ids` are what its reasons call the questions.
 */
export function fitDifficultyModel(
  questions: QuestionContent[],
  encodings: QuestionEncodings | null,
  targets: (DifficultyTarget | null)[],
  ids = questions.map((_, at) => String(at)),
): { model: DifficultyModel; heldOut: (Normal | null)[] } | null {
  const cases = trainingCases(questions, encodings, targets);
  const copyKeys = cases.map((each) => each.copyKey);
  if (new Set(copyKeys).size < MIN_TRAINING_QUESTIONS) return null;

  const trainer = new Trainer(cases, encodings ? ["words", "meaning"] : ["words"], foldsOf(cases));
  const withoutEncoder = trainer.predictor("ridge-words", 1);
  const withEncoder = encodings && trainer.predictor("ridge-encoder", 2);
  const best = withEncoder ?? withoutEncoder;

  const heldOut: (Normal | null)[] = questions.map(() => null);
  cases.forEach(({ question }, row) => (heldOut[question] = best.heldOut[row]));
  const origins = originsOf(cases);
  const model: DifficultyModel = {
    name: best.predictor.name,
    version: MODEL_VERSION,
    encoder: encodings?.encoder ?? null,
    sampleSize: cases.length,
    crossValidation: best.predictor.crossValidation,
    scales: trainer.scales.map((id) => ({ id, ...origins.get(id)! })),
    withoutEncoder: withoutEncoder.predictor,
    withEncoder: withEncoder?.predictor ?? null,
    ensemble: null,
    known: cases.map(({ content, question, copyKey, logit, se, scale }, row) => ({
      id: ids[question],
      text: [...content.text.slice(0, 2 * EXCERPT_LENGTH)].slice(0, EXCERPT_LENGTH).join(""),
      logit,
      se,
      scale,
      copies: copyKey.slice(0, 16),
      content: contentHash(content),
      heldOut: best.heldOut[row],
    })),
    index: GramIndex.store(
      cases.map(({ ngrams }) => ngrams),
      COMMONEST_NGRAM,
    ),
  };
  return { model, heldOut };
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
    const crossValidation = heldOutFigures(this.cases, this.validator.folds, heldOut);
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
      return { mean, sd: predictionSd(sd, scaleSizes[groups[row]]) };
    });
  }
}
