import { AbilitySolver } from "./abilities.js";
import { blockStandardErrors, Information, MAX_INVERTED_STEPS } from "./information.js";
import { type Evaluation, minimize, type Minimum } from "./minimize.js";
import { fitPopulation } from "./mml.js";
import { type Items, MAX_STEPS } from "./model.js";
import { centred, ranAway, type RaschFit } from "./rasch-fit.js";
import { itemCount, topScore } from "./response-matrix.js";
import { countsOf, formSteps, formTopScore, type ScoreGroups, startingSteps, stepTotals } from "./score-groups.js";
import { dot, mean, sum } from "./statistics.js";
import { StepBlocks } from "./step-blocks.js";
import { SymmetricFunctions } from "./symmetric-functions.js";

/** Conditional maximum likelihood (Andersen 1970), which assumes nothing of the abilities. Null where it has no maximum. */
export function fitCml(groups: ScoreGroups): RaschFit | null {
  const { point, evaluation, converged } = maximiseConditional(groups, startingSteps(groups));
  if (!converged) return null;
  const { origin: _, ...items } = centred(groups.stepStart, point);
  const errors =
    point.length > MAX_INVERTED_STEPS
      ? blockStandardErrors(evaluation.blocks)
      : conditionalInformation(groups, items).standardErrors();
  if (!errors || ranAway(items.steps, errors.stepSe)) return null;
  const population = fitPopulation(groups, items.steps);
  return { ...items, se: errors.se, stepSe: errors.stepSe, population, logLikelihood: -evaluation.value };
}

export function maximiseConditional(
  groups: ScoreGroups,
  start: Float64Array,
): Minimum<Evaluation & { blocks: StepBlocks }> {
  const { stepStart } = groups;
  const totals = stepTotals(groups);
  const functions = new SymmetricFunctions(groups);
  const blocks = marginBlocks(groups);
  const evaluate = (steps: Float64Array): Evaluation & { blocks: StepBlocks } => {
    const passes = new Float64Array(steps.length);
    let value = dot(totals, steps);
    forEachBand(groups, { stepStart, steps }, functions, (first, end) => {
      for (let group = first; group < end; group++)
        value += groups.size[group] * functions.logGamma(groups.score[group]);
      functions.weigh(first, end);
      functions.addPasses(passes);
    });
    const gradient = totals.map((total, step) => total - passes[step]);
    return { value, gradient, blocks, precondition: (vector) => blocks.solve(vector) };
  };
  const origin = mean(start);
  return minimize(
    evaluate,
    start.map((step) => step - origin),
    groups.forms.length > 5000 ? 1e-5 : 1e-8,
  );
}

/** Roughly each item's information, from its score counts. Knowing the raw score takes about a fifth of their variance. */
function marginBlocks(groups: ScoreGroups): StepBlocks {
  const blocks = new StepBlocks(groups.stepStart);
  const passes = new Float64Array(groups.stepStart[itemCount(groups)]);
  const shares = new Float64Array(MAX_STEPS + 1);
  for (let item = 0; item < itemCount(groups); item++) {
    const counts = countsOf(groups, item);
    const responses = sum(counts);
    for (let score = 0; score <= topScore(groups, item); score++) shares[score] = counts[score] / responses;
    blocks.addResponses(item, shares, 0.8 * responses, passes);
  }
  return blocks;
}

/** Forms with a top score under this need no tilt. */
const SHORT_FORM = 60;

/**
 * Loads each form and visits its groups from `first` up to `end`. On a long form, no one ability keeps the chance of
 * every raw score from underflowing, so the scores are taken in bands, each at an ability of its own.
 */
function forEachBand(
  groups: ScoreGroups,
  items: Items,
  functions: SymmetricFunctions,
  visit: (first: number, end: number, form: Uint32Array) => void,
): void {
  const solver = new AbilitySolver(items);
  functions.use(items.steps);
  groups.forms.forEach((form, index) => {
    const last = groups.groupStart[index + 1];
    const short = formTopScore(groups, form) < SHORT_FORM;
    for (let first = groups.groupStart[index], end; first < last; first = end) {
      const ability = short ? 0 : solver.solve(form, groups.score[first], 0, true);
      functions.load(form, ability, groups.score[first], groups.score[last - 1]);
      for (end = first + 1; end < last && functions.chance(groups.score[end]) > 1e-200;) end++;
      visit(first, end, form);
    }
  });
}

/** The covariance, given each person's raw score, of passing the steps. */
function conditionalInformation(groups: ScoreGroups, items: Items): Information {
  const size = items.steps.length;
  const information = new Information(groups.stepStart, size);
  const functions = new SymmetricFunctions(groups);
  const places = new Uint32Array(size);
  const passes = new Float64Array(size);
  const gathered = new Float64Array(size);
  const none = new Float64Array(size);
  forEachBand(groups, items, functions, (first, end, form) => {
    functions.weigh(first, end);
    functions.addJointPasses(information);
    const count = formSteps(groups.stepStart, form, places);
    for (let group = first; group < end; group++) {
      if (end - first > 1) functions.weigh(group, group + 1);
      functions.addPasses(passes);
      for (let index = 0; index < count; index++) {
        gathered[index] = passes[places[index]];
        passes[places[index]] = 0;
      }
      information.subtractOuter(places, count, 1 / groups.size[group], gathered, none);
    }
  });
  // The likelihood is flat along a shift of all steps. Curvature there changes no contrast, and makes it invertible.
  const curvature = sum(groups.size) / size ** 2;
  for (let row = 0; row < size; row++)
    for (let column = 0; column <= row; column++) information.add(row, column, curvature);
  return information;
}
