import { Cumulants, type Items, MAX_STEPS, scoreProbabilities } from "./model.js";
import type { Posteriors } from "./posteriors.js";
import type { ScoreGroups } from "./score-groups.js";
import { dot, sum } from "./statistics.js";

/** By score group, in logits. */
export interface AbilityEstimates {
  ability: Float64Array;
  se: Float64Array;
}

/** Finds the ability that a raw score on a form implies. */
export class AbilitySolver {
  /** Of the raw score, at the last ability tried. */
  readonly total = new Cumulants();
  private readonly hardness: Float64Array;
  private readonly probabilities = new Float64Array(MAX_STEPS + 1);

  constructor(private readonly items: Items) {
    this.hardness = items.steps.map(Math.exp);
  }

  /** Maximum likelihood, which needs a score that is neither zero nor full; or, if `weighted`, Warm's (1989) estimate. */
  solve(form: Uint32Array, score: number, start: number, weighted: boolean): number {
    let ability = start;
    let low = -Infinity;
    let high = Infinity;
    for (let round = 0; round < 100; round++) {
      const { mean, variance, third, fourth } = this.cumulate(form, ability);
      const excess = score - mean + (weighted ? third / (2 * variance) : 0);
      const slope = variance - (weighted ? (fourth * variance - third * third) / (2 * variance * variance) : 0);
      const move = Math.max(-2, Math.min(2, excess / Math.max(slope, variance / 4)));
      // Newton's error squares with each move, so this last one leaves about 1e-10.
      if (Math.abs(move) < 1e-5) return ability + move;
      if (excess > 0) low = ability;
      else high = ability;
      ability = ability + move > low && ability + move < high ? ability + move : (low + high) / 2;
    }
    return ability;
  }

  private cumulate(form: Uint32Array, ability: number): Cumulants {
    const { hardness, probabilities } = this;
    const { stepStart, steps } = this.items;
    const total = this.total.clear();
    const odds = Math.exp(ability);
    let mean = 0, variance = 0, third = 0, fourth = 0; // prettier-ignore
    for (let index = 0; index < form.length; index++) {
      const first = stepStart[form[index]];
      const end = stepStart[form[index] + 1];
      if (end - first === 1) {
        const right = odds / (odds + hardness[first]);
        const spread = right * (1 - right);
        mean += right;
        variance += spread;
        third += spread * (1 - 2 * right);
        fourth += spread * (1 - 6 * spread);
      } else {
        scoreProbabilities(ability, steps, first, end, probabilities);
        total.add(probabilities, end - first);
      }
    }
    total.mean += mean;
    total.variance += variance;
    total.third += third;
    total.fourth += fourth;
    return total;
  }
}

/** Posterior means and standard deviations. */
export function eapAbilities(posteriors: Posteriors): AbilityEstimates {
  const ability = new Float64Array(posteriors.groups.score.length);
  const se = new Float64Array(ability.length);
  for (let group = 0; group < ability.length; group++)
    ({ mean: ability[group], sd: se[group] } = posteriors.moments(group));
  return { ability, se };
}

/** Warm's weighted likelihood estimates, which are finite for zero and full scores. `start` is a guess for each group. */
export function wleAbilities(groups: ScoreGroups, items: Items, start: Float64Array): AbilityEstimates {
  const solver = new AbilitySolver(items);
  const ability = new Float64Array(groups.score.length);
  const se = new Float64Array(ability.length);
  groups.forms.forEach((form, index) => {
    for (let group = groups.groupStart[index]; group < groups.groupStart[index + 1]; group++) {
      ability[group] = solver.solve(form, groups.score[group], start[group], true);
      se[group] = 1 / Math.sqrt(solver.total.variance);
    }
  });
  return { ability, se };
}

function spreadAndError({ size }: ScoreGroups, { ability, se }: AbilityEstimates): [number, number, number] {
  const persons = sum(size);
  const centre = dot(size, ability) / persons;
  const squares = ability.map((value) => (value - centre) ** 2);
  const errors = se.map((value) => value * value);
  return [dot(size, squares) / persons, dot(size, errors) / persons, persons];
}

/** The share of the variance in ability that the posterior means capture. Null where all students are alike. */
export function eapReliability(groups: ScoreGroups, eap: AbilityEstimates): number | null {
  const [spread, error] = spreadAndError(groups, eap);
  return spread > 1e-12 ? spread / (spread + error) : null;
}

/** Person separation reliability. Negative where the errors outweigh the spread. */
export function wleReliability(groups: ScoreGroups, wle: AbilityEstimates): number | null {
  const [spread, error, persons] = spreadAndError(groups, wle);
  return spread > 1e-12 ? 1 - (error * (persons - 1)) / (spread * persons) : null;
}
