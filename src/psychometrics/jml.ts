import { AbilitySolver } from "./abilities.js";
import { blockStandardErrors } from "./information.js";
import { type Evaluation, minimize } from "./minimize.js";
import { fitPopulation } from "./mml.js";
import { MAX_STEPS, scoreProbabilities } from "./model.js";
import { centred, ranAway, type RaschFit } from "./rasch-fit.js";
import { formTopScore, type ScoreGroups, startingSteps, stepTotals } from "./score-groups.js";
import { dot } from "./statistics.js";
import { StepBlocks } from "./step-blocks.js";

/**
 * Joint maximum likelihood (Wright and Panchapakesan 1969), without zero and full scores and with no correction for its
 * bias. Errors take the abilities as known. Null where there is no maximum.
 */
export function fitJml(groups: ScoreGroups): RaschFit | null {
  const { stepStart, forms, groupStart, score, size } = groups;
  const totals = stepTotals(groups);
  const tops = forms.map((form) => formTopScore(groups, form));
  const abilities = new Float64Array(score.length);
  const probabilities = new Float64Array(MAX_STEPS + 1);

  // With each ability at its maximum, the likelihood is a function of the steps alone.
  const evaluate = (steps: Float64Array): Evaluation & { blocks: StepBlocks } => {
    const solver = new AbilitySolver({ stepStart, steps });
    const blocks = new StepBlocks(stepStart);
    const passes = new Float64Array(steps.length);
    let value = dot(totals, steps);
    forms.forEach((form, index) => {
      for (let group = groupStart[index]; group < groupStart[index + 1]; group++) {
        if (score[group] === 0) continue;
        if (score[group] === tops[index]) {
          for (const item of form) {
            for (let step = stepStart[item]; step < stepStart[item + 1]; step++) {
              passes[step] += size[group];
              value -= size[group] * steps[step];
            }
          }
          continue;
        }
        const ability = (abilities[group] = solver.solve(form, score[group], abilities[group], false));
        value -= size[group] * score[group] * ability;
        for (const item of form) {
          value +=
            size[group] * scoreProbabilities(ability, steps, stepStart[item], stepStart[item + 1], probabilities);
          blocks.addResponses(item, probabilities, size[group], passes);
        }
      }
    });
    const gradient = totals.map((total, step) => total - passes[step]);
    return { value, gradient, blocks, precondition: (vector) => blocks.solve(vector) };
  };

  const { point, evaluation, converged } = minimize(evaluate, startingSteps(groups), forms.length > 5000 ? 1e-5 : 1e-7);
  const { stepSe } = blockStandardErrors(evaluation.blocks);
  const { origin: _, ...items } = centred(stepStart, point);
  const se = items.difficulties.map((_, item) => 1 / Math.sqrt(evaluation.blocks.total(item)));
  if (!converged || ranAway(items.steps, stepSe)) return null;
  return { ...items, se, stepSe, population: fitPopulation(groups, items.steps), logLikelihood: -evaluation.value };
}
